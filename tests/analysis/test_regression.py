import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, stats
from statsmodels.stats.multitest import multipletests

from sketchstudio.analysis import regression
from sketchstudio.analysis.regression import fit, group_columns, holm, number_column


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_balanced_pairs_get_the_paired_t_test(random):
    values = random.normal(size=(9, 2)) + random.normal(size=(9, 1))
    person, turn = np.indices(values.shape).reshape(2, -1)
    paired = stats.ttest_rel(values[:, 1], values[:, 0])
    for held in ([], [group_columns(person)]):
        found = fit(values.reshape(-1, 1), group_columns(turn), held, person)
        assert np.ravel(found.interval) == pytest.approx(paired.confidence_interval())
        assert found.p.item() == pytest.approx(paired.pvalue)


def test_independent_sketches_get_hc2_errors(random):
    x, kind = random.uniform(3, 10, 40), random.integers(3, size=40)
    values = x * random.normal(size=40)
    found = fit(values[:, None], number_column(x + 1e9), [group_columns(kind)], np.arange(40))
    theirs = sm.OLS(values, np.c_[x, np.eye(3)[kind]]).fit(cov_type="HC2")
    assert found.estimate.item() == pytest.approx(theirs.params[0], rel=1e-5)
    assert found.error.item() == pytest.approx(theirs.bse[0], rel=1e-5)


def test_the_errors_are_cr2_as_it_is_defined(random):
    person = random.permutation(np.repeat(np.arange(12), random.geometric(1 / 8, 12)))
    arm, x = person % 3, random.normal(size=len(person))
    values = random.normal(size=12)[person] + random.normal(size=len(person))
    design = np.c_[arm == 1, arm == 2, np.ones(len(x)), x]
    weights = linalg.pinv(design)
    shrinking = np.eye(len(x)) - design @ weights
    shifts = [
        weights[:2, own]
        @ linalg.inv(linalg.sqrtm(shrinking[own][:, own]))
        @ shrinking[own]
        @ values
        for own in (person == each for each in range(12))
    ]
    found = fit(values[:, None], group_columns(arm), [number_column(x)], person)
    assert found.error[:, 0] == pytest.approx(np.linalg.norm(shifts, axis=0))


def test_the_short_cuts_for_many_units_change_next_to_nothing(random, monkeypatch):
    person = np.repeat(np.arange(300), random.geometric(1 / 5, 300))
    values = (random.normal(size=300)[person] + random.normal(size=len(person)))[:, None]
    question = values, group_columns((person < 4) * 1), [number_column(person % 7 * 1.0)], person
    exact = fit(*question)
    monkeypatch.setattr(regression, "_MOST_CORRECTED", 20)
    monkeypatch.setattr(regression, "_MOST_COUPLED", 20)
    assert np.ravel(fit(*question).interval) == pytest.approx(np.ravel(exact.interval), rel=0.01)


@pytest.mark.parametrize("is_within", [False, True])
def test_ten_unequal_participants_are_covered(random, is_within):
    covered = []
    for _ in range(15):
        person = np.repeat(np.arange(10), random.geometric(1 / 8, 10) + 1)
        group = (np.arange(len(person)) if is_within else person) % 2
        values = random.normal(size=(10, 300))[person] + random.normal(size=(len(person), 300))
        low, high = fit(values, group_columns(group), [], person).interval
        covered.append((low <= 0) & (high >= 0))
    assert 0.93 <= np.mean(covered) <= 0.97


def test_many_independent_answers_get_the_chi_squared_test():
    table = np.array([[12, 388], [290, 3_710]])
    group, answer = (np.repeat(each, table.ravel()) for each in ([0, 0, 1, 1], [1.0, 0, 1, 0]))
    found = fit(answer[:, None], group_columns(group), [], np.arange(len(group)))
    expected = stats.chi2_contingency(table, correction=False).statistic ** 0.5
    assert stats.t.isf(found.p / 2, found.freedom).item() == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("sizes", "share"), [((5, 5), 0.5), ((3, 3), 0.5), ((5, 40), 0.07)])
def test_yes_or_no_from_a_small_group_is_seldom_a_false_positive(random, sizes, share):
    person = np.arange(sum(sizes)).repeat(8)
    chances = random.beta(3 * share, 3 * (1 - share), (sum(sizes), 4_000))[person]
    answers = 1.0 * (random.random(chances.shape) < chances)
    found = fit(answers, group_columns(1 * (person < sizes[0])), [], person)
    low, high = found.interval
    assert np.mean(found.p < 0.05) < 0.06
    assert np.array_equal(found.p < 0.05, (low > 0) | (high < 0))


@pytest.mark.parametrize("each", [1, 5])
def test_what_cannot_be_told_is_nan(random, each):
    person = np.arange(9).repeat(each)
    arm, values = np.array([0, 0, 0, 0, 1, 1, 1, 1, 2])[person], random.normal(size=(9 * each, 1))
    lone = fit(values, group_columns(arm), [], person)
    assert np.isfinite(lone.estimate).all()
    assert np.isnan(lone.p[:, 0]).tolist() == [False, True]
    confounded = fit(values, group_columns(arm), [number_column(1.0 * (arm == 2))], person)
    assert np.isnan(confounded.estimate[:, 0]).tolist() == [False, True]
    assert np.isnan(fit(0.1 * arm[:, None], group_columns(arm), [], person).error).all()


def test_holm_passes_over_what_was_not_tested():
    p = np.array([0.04, np.nan, 0.001, 0.03, 0.6])
    assert np.delete(holm(p), 1) == pytest.approx(multipletests(np.delete(p, 1), method="holm")[1])
    assert np.isnan(holm(p)[1])

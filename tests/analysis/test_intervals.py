import numpy as np
import pytest
from scipy import sparse, stats

from sketchstudio.analysis import intervals

STUDIES = 1_500


def simulated(participants, *, equal, seed=0):
    """Each of many studies is one group. Returns each sketch's study, participant and ability."""
    random = np.random.default_rng(seed)
    people = STUDIES * participants
    sizes = np.full(people, 10) if equal else random.geometric(1 / 8, people)
    person = np.repeat(np.arange(people), sizes)
    return person // participants, person, random.normal(size=people)[person], random


def coverage(found, truth):
    return np.mean((found.low <= truth) & (truth <= found.high))


@pytest.mark.parametrize("equal", [True, False])
@pytest.mark.parametrize("participants", [3, 5, 30])
def test_intervals_cover_the_true_mean(participants, equal):
    study, person, ability, random = simulated(participants, equal=equal)
    values = ability + random.normal(size=len(study))
    assert 0.92 <= coverage(intervals.means(values, study, person, STUDIES), 0) <= 0.98


def test_without_the_unit_they_would_not():
    study, _, ability, random = simulated(30, equal=True)
    values = ability + random.normal(size=len(study))
    assert coverage(intervals.means(values, study, np.arange(len(study)), STUDIES), 0) < 0.7


@pytest.mark.parametrize("equal", [True, False])
@pytest.mark.parametrize("participants", [10, 30])
def test_intervals_cover_the_true_share(participants, equal):
    study, person, ability, random = simulated(participants, equal=equal)
    has = sparse.csr_array((ability + random.normal(size=len(study)) > 0)[:, None].astype(float))
    assert 0.92 <= coverage(intervals.shares(has, study, person, STUDIES), 0.5) <= 0.98


def test_independent_sketches_get_the_textbook_intervals():
    values, group, each = np.array([1.0, 2, 3, 5, 7, 8, 9]) + 1e9, np.zeros(7, int), np.arange(7)
    found = intervals.means(values, group, each, 1)
    student = stats.ttest_1samp(values, 0).confidence_interval()
    assert [found.low.item(), found.high.item()] == pytest.approx(student, abs=1e-5)
    found = intervals.shares(sparse.csr_array(np.eye(7)[:, :1]), group, each, 1)
    wilson = stats.binomtest(1, 7).proportion_ci(method="wilson")
    assert [found.low.item(), found.high.item()] == pytest.approx(wilson)


def test_one_unit_has_no_interval_and_no_sketches_have_no_mean():
    group, unit, values = (
        np.array([0, 0, 0, 2, 2]),
        np.array([0, 0, 0, 0, 1]),
        np.array([0.0, 1, 0, 0, 1]),
    )
    for found in (
        intervals.means(values, group, unit, 3),
        intervals.shares(sparse.csr_array(values[:, None]), group, unit, 3),
    ):
        assert np.isnan([found.low, found.high])[..., 0].tolist() == [[True, True, False]] * 2
        np.testing.assert_allclose(found.mean[:, 0], [1 / 3, np.nan, 0.5])


def test_a_share_of_none_is_not_certain():
    person = np.repeat(np.arange(6), 20)
    found = intervals.shares(sparse.csr_array((120, 1)), person * 0, person, 1)
    assert found.low == 0
    assert found.high > 0.3

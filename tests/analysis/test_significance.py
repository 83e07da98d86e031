import numpy as np
import pytest
from scipy.stats import binomtest

from sketchstudio.analysis.significance import paired_difference, share_interval


@pytest.mark.parametrize("right", [0, 130, 200])
def test_independent_sketches_get_wilsons_interval(right):
    expected = binomtest(right, 200).proportion_ci(method="wilson")
    found = share_interval(np.arange(200) < right, np.arange(200))
    assert found == pytest.approx(tuple(expected), abs=0.002)


def test_intervals_and_the_paired_test_hold_when_participants_differ():
    rng, groups, covered, alarms = np.random.default_rng(0), np.arange(300) // 10, [], []
    for _ in range(600):
        first, second = rng.random((2, 300)) < rng.beta(3, 2, (2, 30))[:, groups]
        low, high = share_interval(first, groups)
        covered.append(low <= 0.6 <= high)
        alarms.append(paired_difference(first, second, groups)[3] < 0.05)
    assert 0.92 <= np.mean(covered) <= 0.98
    assert 0.02 <= np.mean(alarms) <= 0.08


@pytest.mark.parametrize("size", [1, 2, 8])
def test_the_paired_interval_leaves_out_zero_exactly_when_p_is_small(size):
    rng, groups, covered = np.random.default_rng(size), np.arange(64) // size, []
    for _ in range(200):
        first, second = rng.random((2, 64)) < [[0.95], [0.82]]
        difference, low, high, p_value = paired_difference(first, second, groups)
        assert low < difference < high
        assert (p_value < 0.05) == (not low <= 0 <= high)
        covered.append(low <= 0.13 <= high)
    assert np.mean(covered) >= 0.88  # 0.94 or more in a long run


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (0, 20), (10, 10)])
def test_the_paired_test_is_mcnemars_at_the_extremes(wins, losses):
    rows = np.arange(20)
    _, low, high, p_value = paired_difference(rows < wins, rows >= 20 - losses, rows)
    assert p_value == pytest.approx(binomtest(wins, wins + losses).pvalue if wins + losses else 1)
    assert low < high
    assert (p_value < 0.05) == (not low <= 0 <= high)

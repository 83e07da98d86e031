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

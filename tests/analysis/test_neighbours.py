import numpy as np
import pytest
from scipy.spatial.distance import cdist

from sketchstudio.analysis.neighbours import NeighbourIndex


@pytest.fixture(scope="module")
def points():
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 2, (30, 16))
    return (centres[rng.integers(30, size=2500)] + rng.normal(size=(2500, 16))).astype(np.float32)


@pytest.mark.parametrize(("exact_up_to", "share"), [(10_000, 0.999), (100, 0.97)])
def test_neighbours_are_the_nearest_and_never_the_point_itself(points, exact_up_to, share):
    index, distances = NeighbourIndex(points, exact_up_to=exact_up_to), cdist(points, points)
    assert np.mean(index.search(points, 1).rows[:, 0] == np.arange(2500)) == 1
    np.fill_diagonal(distances, np.inf)
    found = index.among_themselves(5)
    assert np.mean(found.rows == np.argsort(distances, axis=1)[:, :5]) > share
    assert np.allclose(found.distances, np.take_along_axis(distances, found.rows, 1), atol=1e-3)
    distances[np.triu_indices(2500)] = np.inf
    earlier = index.nearest_earlier()
    assert np.isinf(earlier.distances[0, 0])
    assert np.mean(earlier.rows[100:, 0] == distances[100:].argmin(axis=1)) > share


@pytest.mark.parametrize("exact_up_to", [0, 1000])
@pytest.mark.parametrize("count", [1, 2, 60])
@pytest.mark.parametrize("spread", [0, 1])
def test_there_are_k_different_neighbours_if_there_are_enough(points, exact_up_to, count, spread):
    rows = NeighbourIndex(spread * points[:count], exact_up_to=exact_up_to).among_themselves(50)[0]
    assert all(len(set(row) - {own}) == min(50, count - 1) for own, row in enumerate(rows))

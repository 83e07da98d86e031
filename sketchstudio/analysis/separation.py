"""Whether clusters are separate, or stretches of one range: is there a valley between them?"""

from itertools import combinations

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from sketchstudio.arrays import Floats, Ints

CLEAR_VALLEY = 2.2
"""Standard errors. Uniform data, the flattest that has one peak, seldom dips this far."""
_PLACES = 21


def valley_depth(points: Floats, cluster_of: Ints) -> float:
    """The deepest valley between neighbouring clusters, less an allowance for trying many."""
    clusters = [points[cluster_of == each] for each in np.unique(cluster_of)]
    clusters = [members for members in clusters if len(members) > 2]
    if len(clusters) < 2:
        return 0
    squared = euclidean_distances([each.mean(axis=0) for each in clusters], squared=True)
    depths = [
        _valley(clusters[i], clusters[j])
        for i, j in combinations(range(len(clusters)), 2)
        if (squared[i] + squared[j] >= 0.999 * squared[i, j]).all()  # no third lies between
    ]
    allowance = np.sqrt(CLEAR_VALLEY**2 + 2 * np.log(len(depths))) - CLEAR_VALLEY
    return float(max(depths) - allowance)


def _valley(first: Floats, second: Floats) -> float:
    """Counts in a window that slides from one cluster's middle to the other's."""
    left, right = -_along(first, second), _along(second, first)
    start, end = np.median(left), np.median(right)
    gaps = np.abs(np.concatenate([left, right])[:, None] - np.linspace(start, end, _PLACES))
    counts = (gaps < (end - start) / 4).sum(axis=0)
    rims = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return float(((rims - counts) / np.sqrt(np.maximum(rims + counts, 1))).max())


def _along(own: Floats, other: Floats) -> Floats:
    """How far each point lies from the midpoint of the two centres, towards its own.

    Its own centre is taken without it. In many dimensions a point would otherwise pull the line
    towards itself, and open a valley in any cloud.
    """
    centres, far = (own.sum(axis=0) - own) / (len(own) - 1), other.mean(axis=0)
    lengths = np.linalg.norm(centres - far, axis=1).clip(1e-12)
    return np.asarray(((own - (centres + far) / 2) * (centres - far)).sum(axis=1) / lengths)

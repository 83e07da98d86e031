"""A whole collection laid out in two dimensions, with like near like."""

import numpy as np
from sklearn.manifold import TSNE

from sketchstudio.arrays import Floats

_FEWEST_FOR_TSNE = 10


def lay_out(points: Floats) -> Floats:
    """(n, 2) positions about a unit across, by t-SNE, from (n, d) principal components."""
    positions = np.pad(points, ((0, 0), (0, 2)))[:, :2]
    if len(points) >= _FEWEST_FOR_TSNE and np.ptp(points, axis=0).any():
        perplexity = min(20, (len(points) - 1) / 3)
        tsne = TSNE(perplexity=perplexity, max_iter=600, angle=0.8, random_state=0)
        positions = tsne.fit_transform(points)
    return np.asarray(positions / (np.ptp(positions, axis=0).max() or 1), np.float32)

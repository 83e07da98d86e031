"""Labels for many sketches from a few, learned from the unlabelled too, and clusters to name."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from sketchstudio.analysis.neighbours import NeighbourIndex
from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.models.calibration import best_inverse_temperature, probabilities
from sketchstudio.progress import SILENT, Progress

_NEIGHBOURS, _ONWARD, _STEPS = 10, 0.9, 30
_GUESSED_WEIGHT, _RIDGE = 0.2, 1.5
_FOLDS, _FEWEST_HELD_OUT, _ENOUGH_HELD_OUT, _USUAL_INVERSE_TEMPERATURE = 3, 8, 100, 6.0
_MOST_CLUSTERS = 24
_BACKGROUND = 0.5


class Spread(NamedTuple):
    """A linear model, so that it serves any number of sketches beyond those it learned from."""

    mean: Floats
    weights: Floats
    inverse_temperature: float
    belonging: tuple[Floats, float]
    """Weights and intercept for the chance that a sketch is of any of the categories."""

    def probabilities(self, vectors: Floats) -> Floats:
        """What a row lacks of 1 is the chance of a category that has no labels yet."""
        points, (weights, intercept) = normalize(vectors - self.mean), self.belonging
        belongs = (points @ weights + intercept).clip(0.01, 1)
        among_known = probabilities(points @ self.weights, self.inverse_temperature)
        return np.asarray(among_known * belongs[:, None])


def spread_labels(
    vectors: Floats, targets: Ints, trust: Floats, progress: Progress = SILENT
) -> Spread:
    """`targets` number the categories from 0, with -1 for no label. `trust` weighs each label."""
    mean = vectors.mean(axis=0)
    points = normalize(vectors - mean)
    graph, classes = _graph(points), int(targets.max()) + 1
    scores, truth = [], []
    for held_out in progress.track(_hold_outs(targets), "Learning from the labels"):
        weights = _learn(points, graph, np.where(held_out, -1, targets), trust, classes)
        scores.append(points[held_out] @ weights)
        truth.append(targets[held_out])
    inverse_temperature = _USUAL_INVERSE_TEMPERATURE
    if sum(map(len, truth)) >= _FEWEST_HELD_OUT:
        inverse_temperature = best_inverse_temperature(np.vstack(scores), np.concatenate(truth))
    weights = _learn(points, graph, targets, trust, classes)
    return Spread(mean, weights, inverse_temperature, _belonging(points, graph, targets, classes))


def clusters(vectors: Floats) -> list[Ints]:
    """The rows of each cluster's inner half, the most typical first. The largest comes first."""
    points = normalize(vectors - vectors.mean(axis=0))
    wanted = min(round(np.sqrt(len(points) / 3)), _MOST_CLUSTERS, len(np.unique(points, axis=0)))
    if wanted < 2:
        return []
    graph = _graph(points)
    smooth = normalize(graph @ (graph @ points) + 0.1 * points)
    found = KMeans(wanted, n_init=3, random_state=0).fit(smooth)
    typical = (points * normalize(found.cluster_centers_)[found.labels_]).sum(axis=1)
    order = np.argsort(-typical, kind="stable")
    groups = (order[found.labels_[order] == cluster] for cluster in range(wanted))
    return sorted((rows[: (len(rows) + 1) // 2] for rows in groups if len(rows)), key=len)[::-1]


def _graph(points: Floats) -> sparse.csr_matrix:
    """Each sketch is tied to its nearest, with weights normalised by both ends' totals."""
    nearest, distances = NeighbourIndex(points).among_themselves(_NEIGHBOURS)
    weights = (1 - distances**2 / 2).clip(0.01) ** 3  # from distance to cosine
    starts = np.arange(len(points) + 1) * nearest.shape[1]
    ties = sparse.csr_matrix((weights.ravel(), nearest.ravel(), starts), (len(points),) * 2)
    ties = ties + ties.T
    scale = sparse.diags(np.asarray(ties.sum(axis=1)).ravel() ** -0.5)
    return (scale @ ties @ scale).astype(np.float32).tocsr()


def _learn(
    points: Floats, graph: sparse.csr_matrix, targets: Ints, trust: Floats, classes: int
) -> Floats:
    """(d, classes) weights, fitted to the labels and, more lightly, to where they spread."""
    known = np.flatnonzero(targets >= 0)
    seeds = np.zeros((len(points), classes), np.float32)
    seeds[known, targets[known]] = trust[known]
    shares = normalize(_reach(graph, seeds) + 1e-12, "l1")
    wanted = normalize(shares**2, "l1")
    weight = _GUESSED_WEIGHT * wanted.max(axis=1)
    wanted[known], weight[known] = seeds[known] > 0, trust[known]
    weight /= np.sqrt(weight @ wanted)[wanted.argmax(axis=1)]
    weighted = points.T * (weight / weight.mean())
    gram = weighted @ points + _RIDGE * np.eye(points.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, weighted @ (wanted - 1 / classes))


def _belonging(
    points: Floats, graph: sparse.csr_matrix, targets: Ints, classes: int
) -> tuple[Floats, float]:
    """The category that reaches a sketch best competes with a label that starts everywhere."""
    seeds = np.column_stack([targets[:, None] == np.arange(classes), np.ones(len(points), bool)])
    reached = (graph @ _reach(graph, seeds.astype(np.float32))) ** 2
    best, background = reached[:, :-1].max(axis=1), _BACKGROUND**2 * reached[:, -1]
    fitted = Ridge(_RIDGE).fit(points, np.where(targets >= 0, 1, best / (best + background)))
    return fitted.coef_, float(fitted.intercept_)


def _reach(graph: sparse.csr_matrix, seeds: Floats) -> Floats:
    """Every column gets the same total, so having more labels does not make it spread further."""
    reached = seeds = seeds / seeds.sum(axis=0)
    for _ in range(_STEPS):
        reached = _ONWARD * (graph @ reached) + seeds
    return np.asarray(reached / reached.sum(axis=0))


def _hold_outs(targets: Ints) -> list[Mask]:
    """Labels to hide in turn, to see how sure the model may be. Each category keeps some."""
    folds = np.full(len(targets), -1)
    rng = np.random.default_rng(0)
    for category in np.flatnonzero(np.bincount(targets[targets >= 0]) > 1):
        members = rng.permutation(np.flatnonzero(targets == category))
        folds[members] = np.arange(len(members)) % _FOLDS
    masks = [mask for fold in range(_FOLDS) if (mask := folds == fold).any()]
    return masks[:1] if masks and masks[0].sum() >= _ENOUGH_HELD_OUT else masks

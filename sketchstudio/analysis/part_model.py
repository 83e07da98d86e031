"""Naming the pieces of a drawing from a few drawings whose parts are known.

A first pass guesses each piece alone. A second also sees the guesses for the other pieces.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.part_features import PieceFeatures, context, describe, resampled
from sketchstudio.arrays import Floats, Ints, rows_by_group
from sketchstudio.progress import SILENT, Progress

MOST_PIECES = 300
"""In one drawing, as pieces are compared in pairs."""
_FEW_PIECES, _LANDMARKS, _TREES = 1_500, 2_000, 60
_RIDGE = 0.05
_FIRST_INVERSE_TEMPERATURE, _FINAL_INVERSE_TEMPERATURE = 5, 3
_MIRROR_MAY_COST = 0.05


class Example(NamedTuple):
    pieces: Sequence[Floats]
    """(n, 2) each, in the order drawn."""
    names: Sequence[str | None]


class _Variant(NamedTuple):
    layout: PieceFeatures
    targets: Ints
    """-1 for a piece with no name."""
    drawing: int
    number: int
    """0 is the drawing itself, and odd ones are mirrored."""


class PartModel:
    def __init__(self, examples: Sequence[Example], progress: Progress = SILENT) -> None:
        self.names = sorted({name for each in examples for name in each.names if name})
        drawn = self._variants(examples, progress.part(0, 0.4))
        # Mirror images double the examples, but would confuse a left eye with a right one.
        upright = [each for each in drawn if each.number % 2 == 0]
        self._first, scores, right = self._first_pass(drawn)
        progress.report(0.6)
        unmirrored, unmirrored_scores, unmirrored_right = self._first_pass(upright)
        if len(examples) == 1 or unmirrored_right > right + _MIRROR_MAY_COST:
            drawn, self._first, scores = upright, unmirrored, unmirrored_scores
        progress.report(0.7)
        rows = _with_context([each.layout for each in drawn], scores)
        targets, drawings = _targets(drawn)
        known = targets >= 0
        self._second = _KernelRidge(rows, targets, drawings, len(self.names))
        progress.report(0.85)
        trees = ExtraTreesClassifier(_TREES, random_state=0)
        self._trees = trees.fit(rows[known], targets[known])

    def probabilities(self, drawings: Sequence[Sequence[Floats]]) -> list[Floats]:
        """(pieces, names) for each drawing."""
        layouts = [describe(*resampled(pieces)) for pieces in drawings]
        first = self._first.scores(np.vstack([each.features for each in layouts]))
        rows = _with_context(layouts, first)
        scores = self._second.scores(rows) + self._trees.predict_proba(rows)
        return _by_drawing(layouts, softmax(_FINAL_INVERSE_TEMPERATURE * scores, axis=1))

    def _variants(self, examples: Sequence[Example], progress: Progress) -> list[_Variant]:
        variants = 4 if sum(len(each.names) for each in examples) < _FEW_PIECES else 2
        column = {name: index for index, name in enumerate(self.names)}
        rng, drawn = np.random.default_rng(0), []
        for drawing, (pieces, names) in enumerate(progress.track(examples)):
            points, wiggle = resampled(pieces)
            targets = np.array([column.get(name or "", -1) for name in names])
            drawn += [
                _Variant(describe(_varied(points, variant, rng), wiggle), targets, drawing, variant)
                for variant in range(variants)
            ]
        return drawn

    def _first_pass(self, drawn: list[_Variant]) -> tuple["_KernelRidge", Floats, float]:
        """The model, each piece's scores had its drawing been unseen, and the share so right."""
        targets, drawings = _targets(drawn)
        rows = np.vstack([each.layout.features for each in drawn])
        model = _KernelRidge(rows, targets, drawings, len(self.names), leave_out=True)
        real = np.concatenate([np.full(len(each.targets), each.number == 0) for each in drawn])
        right = (model.unseen.argmax(axis=1) == targets)[real & (targets >= 0)].mean()
        return model, model.unseen, float(right)


class _KernelRidge:
    """With an exponential kernel, exact up to `_LANDMARKS` rows and by Nyström's method beyond."""

    def __init__(
        self, rows: Floats, targets: Ints, groups: Ints, classes: int, *, leave_out: bool = False
    ) -> None:
        known = targets >= 0
        wanted = np.eye(classes, dtype=np.float32)[targets[known]]
        self._mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
        # A feature counts for more, the more of its variance lies between the parts.
        sums = wanted.T @ ((rows[known] - self._mean) / spread)
        telling = (sums**2 / (wanted.sum(axis=0)[:, None] + 5)).sum(axis=0) / len(wanted)
        self._scale = (telling + 0.05) ** 0.25 / spread
        self._landmarks = self._standard(rows[known][sample(len(wanted), _LANDMARKS)])
        distances = _distances(self._landmarks, self._landmarks)
        self._reach = float(distances.mean()) or 1.0
        root = _root(np.exp(-distances / self._reach), 0.01)
        basis = solve_triangular(root, self._kernel(rows[known]).T, lower=True, check_finite=False)
        fit = _root(basis @ basis.T, _RIDGE)
        lever = solve_triangular(fit, basis, lower=True, check_finite=False).T
        along = lever.T @ wanted
        self._weights = solve_triangular(root.T, solve_triangular(fit.T, along))
        self.unseen = np.zeros((len(rows), classes), np.float32)
        """With `leave_out`, each row's scores had its group been left out, in closed form."""
        if leave_out:
            errors = wanted - lever @ along
            for members in rows_by_group(groups[known]):
                own = lever[members]
                errors[members] = np.linalg.solve(np.eye(len(own)) - own @ own.T, errors[members])
            self.unseen[known] = wanted - errors
            self.unseen[~known] = self.scores(rows[~known]) if not known.all() else 0

    def scores(self, rows: Floats) -> Floats:
        return np.asarray(self._kernel(rows) @ self._weights)

    def _standard(self, rows: Floats) -> Floats:
        return np.asarray((rows - self._mean) * self._scale, np.float32)

    def _kernel(self, rows: Floats) -> Floats:
        return np.asarray(np.exp(-_distances(self._standard(rows), self._landmarks) / self._reach))


def _distances(first: Floats, second: Floats) -> Floats:
    """In single precision, which scikit-learn's own would double."""
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.asarray(np.sqrt((squares - 2 * first @ second.T).clip(0)))


def _root(matrix: Floats, ridge: float) -> Floats:
    matrix[np.diag_indices_from(matrix)] += ridge
    return np.asarray(cholesky(matrix, lower=True, overwrite_a=True, check_finite=False))


def _targets(drawn: list[_Variant]) -> tuple[Ints, Ints]:
    """(pieces,) each one's part, and its drawing."""
    sizes = [len(each.targets) for each in drawn]
    drawings = np.repeat([each.drawing for each in drawn], sizes)
    return np.concatenate([each.targets for each in drawn]), drawings


def _varied(points: Floats, variant: int, rng: np.random.Generator) -> Floats:
    """Odd variants are mirrored. From 2 on they are also tilted, stretched and drawn backwards."""
    points = points * ((-1) ** variant, 1)
    if variant < 2:
        return points
    tilt = rng.normal(0, 0.12)
    turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    return np.asarray((points @ turn * np.exp(rng.normal(0, 0.15, 2)))[:, ::-1])


def _by_drawing(layouts: list[PieceFeatures], rows: Floats) -> list[Floats]:
    return np.split(rows, np.cumsum([len(each.features) for each in layouts])[:-1])


def _with_context(layouts: list[PieceFeatures], scores: Floats) -> Floats:
    guesses = _by_drawing(layouts, softmax(_FIRST_INVERSE_TEMPERATURE * scores, axis=1))
    return np.vstack(
        [
            np.hstack([layout.features, context(layout, guess)])
            for layout, guess in zip(layouts, guesses, strict=True)
        ]
    )

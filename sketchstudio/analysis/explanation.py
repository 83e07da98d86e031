"""Why a model guesses what it does, found by taking parts of the sketch away."""

from itertools import product
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Mask
from sketchstudio.errors import StudioError
from sketchstudio.models.hierarchical import HierarchicalSVM
from sketchstudio.models.recogniser import Recogniser, Recognition
from sketchstudio.models.tree import CategoryTree
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import INK_SIZE, ink
from sketchstudio.sketch.timeline import Timeline
from sketchstudio.workers import batched

GRID = 8
_CELL = INK_SIZE // GRID
_MOST_REMOVALS = 100
_MOMENTS = 24
_CURVES = 3


class GuessHistory(NamedTuple):
    moments: Floats
    """Milliseconds on the sketch's `Timeline`."""
    curves: dict[str, Floats]
    """The probability at each moment of the finished sketch's best guesses, best first."""
    recognised_at: int | None
    """The stroke, from 0, after which the final guess always led, of "nothing I know" too."""
    recognitions: list[Recognition]
    """One for each moment."""


class Descent(NamedTuple):
    tree: CategoryTree
    names: list[str]
    path: dict[int, float]
    """The nodes from the root to the leaf reached, each with the probability of all below it."""


def descend(
    recogniser: Recogniser, sketch: Sketch, tree: CategoryTree, names: list[str]
) -> Descent:
    """The way to the model's guess: down its own tree if it has one, else down the one given."""
    if isinstance(recogniser.classifier, HierarchicalSVM):
        tree, names = recogniser.classifier.category_tree, recogniser.categories
    known = dict(zip(recogniser.categories, _probabilities(recogniser, [sketch])[0], strict=True))
    if known.keys().isdisjoint(names):
        raise StudioError(
            f"{recogniser.title} knows none of these categories: choose another model in Draw"
        )
    probabilities = np.array([known.get(name, 0) for name in names])
    path = tree.path(int(probabilities.argmax()))
    return Descent(
        tree, names, {node: float(probabilities[tree.leaves[node]].sum()) for node in path}
    )


def occlusion_map(
    recogniser: Recogniser, sketch: Sketch, label: str, progress: Progress = SILENT
) -> Floats:
    """(8, 8) over the ink: the probability that `label` loses when a square there is covered.

    The square is two cells wide and moves a cell at a time.
    """
    lines = ink(sketch)
    loss, visits = np.zeros((GRID, GRID)), np.zeros((GRID, GRID))
    column = recogniser.categories.index(label)
    whole = _probabilities(recogniser, [sketch])[0, column]
    corners = product(range(GRID - 1), repeat=2)
    inked = [corner for corner in corners if lines[_cover(*corner)].any()]
    for batch in progress.track(list(batched(inked, 8))):
        vectors = recogniser.transformer.transform_covered(sketch, [_cover(*at) for at in batch])
        for (y, x), probability in zip(
            batch, recogniser.probabilities(vectors)[:, column], strict=True
        ):
            loss[y : y + 2, x : x + 2] += whole - probability
            visits[y : y + 2, x : x + 2] += 1
    has_ink = lines.reshape(GRID, _CELL, GRID, _CELL).any(axis=(1, 3))
    return np.asarray(loss / np.maximum(visits, 1) * has_ink)


def stroke_importance(
    recogniser: Recogniser, sketch: Sketch, label: str, progress: Progress = SILENT
) -> Floats:
    """(strokes,) the probability that `label` loses without each stroke.

    Past 100 strokes, runs of consecutive ones are removed together.
    """
    column = recogniser.categories.index(label)
    strokes = np.arange(sketch.stroke_count)
    importance = np.full(len(strokes), _probabilities(recogniser, [sketch])[0, column])
    if len(strokes) > 1:
        for run in progress.track(np.array_split(strokes, min(len(strokes), _MOST_REMOVALS))):
            rest = sketch.keep(np.delete(strokes, run).tolist())
            importance[run] -= _probabilities(recogniser, [rest])[0, column]
    return importance


def guess_history(
    recogniser: Recogniser, sketch: Sketch, progress: Progress = SILENT
) -> GuessHistory:
    """Publishes the moments so far as it goes, each with its recognition."""
    timeline = Timeline(sketch)
    ends = timeline.stroke_ends[:: sketch.stroke_count // _MOST_REMOVALS + 1]
    moments = np.union1d(ends, np.linspace(0, timeline.duration, _MOMENTS + 1)[1:])
    stages = [timeline.sketch_at(moment) for moment in moments[:-1]] + [sketch]
    vectors, found = [], []
    for stage in progress.track(stages):
        vectors.append(recogniser.transformer.transform([stage]))
        found += recogniser.recognise_vectors(vectors[-1])
        progress.publish(list(zip(moments.tolist(), found, strict=False)))
    if_known, unknown = recogniser.assess(np.vstack(vectors))
    probabilities = if_known * (1 - unknown[:, None])
    best = np.argsort(-if_known[-1])[:_CURVES]
    is_behind = (if_known.argmax(axis=1) != best[0]) | (unknown > probabilities[:, best[0]])
    stroke = timeline.finished_by(moments[is_behind].max(initial=-1))
    curves: dict[str, Floats] = {
        recogniser.categories[column]: probabilities[:, column] for column in best
    }
    return GuessHistory(moments, curves, stroke if stroke < sketch.stroke_count else None, found)


def _probabilities(recogniser: Recogniser, sketches: list[Sketch]) -> Floats:
    return recogniser.probabilities(recogniser.transformer.transform(sketches))


def _cover(row: int, column: int) -> Mask:
    cover = np.zeros((INK_SIZE, INK_SIZE), bool)
    cover[row * _CELL : (row + 2) * _CELL, column * _CELL : (column + 2) * _CELL] = True
    return cover

"""What a model makes of a sketch and why, and where a whole category's identity lies."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.explanation import (
    GuessHistory,
    guess_history,
    occlusion_map,
    stroke_importance,
)
from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.traits import average_ink
from sketchstudio.arrays import Floats, Pixels
from sketchstudio.collection import Collection, Filter, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import Recogniser, Recognition
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.tasks.classifying.recognising import inked
from sketchstudio.tasks.training import load_recogniser

_AVERAGED_OVER = 24


class Prediction(NamedTuple):
    model: str
    recognition: Recognition
    in_sample: bool


class Explanation(NamedTuple):
    """How much probability the top guess loses without each patch, or each stroke."""

    label: str
    in_sample: bool
    loss: Floats


class CategoryOcclusion(NamedTuple):
    average_ink: Pixels
    loss: Floats
    sketches: int
    in_sample: int


def predict(model: str, sketch: Sketch) -> Prediction:
    recogniser = load_recogniser(model)
    return Prediction(
        recogniser.title, recogniser.recognise([inked(sketch)])[0], recogniser.has_seen(sketch)
    )


def guesses_along(model: str, sketch: Sketch, progress: Progress = SILENT) -> GuessHistory:
    return guess_history(load_recogniser(model), sketch, progress)


def explain_patches(model: str, sketch: Sketch, progress: Progress = SILENT) -> Explanation:
    return _explained(occlusion_map, load_recogniser(model), sketch, progress)


def explain_strokes(model: str, sketch: Sketch, progress: Progress = SILENT) -> Explanation:
    return _explained(stroke_importance, load_recogniser(model), sketch, progress)


def category_occlusion(
    collection: Collection,
    category: str,
    recogniser: Recogniser,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> CategoryOcclusion:
    """The mean occlusion map of a sample of the category."""
    if category not in recogniser.categories:
        raise StudioError(f"{recogniser.title} does not know “{category}”: train a model that does")
    ids = collection.ids(conditions(where, Where("label", "=", category)))
    if not len(ids):
        raise StudioError(f"“{category}” has no sketches")
    sketches = collection.sketches(ids[sample(len(ids), _AVERAGED_OVER)])
    maps = [
        occlusion_map(recogniser, sketch, category, progress.step(step, len(sketches)))
        for step, sketch in enumerate(sketches)
    ]
    seen = sum(map(recogniser.has_seen, sketches))
    average = average_ink([ink(sketch) for sketch in sketches])
    return CategoryOcclusion(average, np.mean(maps, axis=0), len(sketches), seen)


def _explained(
    method: Callable[[Recogniser, Sketch, str, Progress], Floats],
    recogniser: Recogniser,
    sketch: Sketch,
    progress: Progress,
) -> Explanation:
    label = recogniser.guess([inked(sketch)])[0][0].label
    loss = method(recogniser, sketch, label, progress)
    return Explanation(label, recogniser.has_seen(sketch), loss)

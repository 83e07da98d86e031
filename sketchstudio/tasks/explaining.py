"""Where a whole category's identity lies."""

from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.explanation import occlusion_map
from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.traits import portraits
from sketchstudio.arrays import Floats, Pixels
from sketchstudio.collection import Collection, Filter, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.progress import SILENT, Progress

_AVERAGED_OVER = 24


class CategoryOcclusion(NamedTuple):
    average_ink: Pixels
    loss: Floats
    sketches: int
    in_sample: int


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
    average_ink = portraits([sketches])[0].average_ink
    return CategoryOcclusion(average_ink, np.mean(maps, axis=0), len(sketches), seen)

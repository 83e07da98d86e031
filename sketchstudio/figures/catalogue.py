"""Which results have a figure."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.figures.comparison import comparison_figure
from sketchstudio.figures.drawing.base import Figure
from sketchstudio.figures.matrix import SimilarityMatrix
from sketchstudio.figures.runs import runs_figure
from sketchstudio.figures.scatter import coloured_map
from sketchstudio.figures.scores import PredictionFigure
from sketchstudio.figures.styles import styles_figure
from sketchstudio.progress import Progress
from sketchstudio.tasks.comparing import Comparison, Effect
from sketchstudio.tasks.evaluating import Run
from sketchstudio.tasks.exploring import SketchMap
from sketchstudio.tasks.scores import GroupSimilarity, Prediction
from sketchstudio.tasks.styles import CategoryStyles

FIGURES: dict[Any, Callable[..., Figure]] = {
    Comparison: comparison_figure,
    Effect: comparison_figure,
    Prediction: PredictionFigure,
    GroupSimilarity: SimilarityMatrix,
    list[Run]: runs_figure,
    list[CategoryStyles]: styles_figure,
    SketchMap: coloured_map,
}
"""Each takes the result, then by name any of `collection`, `progress` and `figure`'s options."""


def figure_of(
    result: Any, collection: Collection | None, options: Mapping[str, Any], progress: Progress
) -> tuple[Figure, Collection]:
    """Describe a result's figure, and find the collection that its sketches are in."""
    make, data = _maker(
        result if type(result) in FIGURES else getattr(result, "comparison", result)
    )
    for holder in (result, data[0] if isinstance(data, list) else data):
        collection = getattr(holder, "collection", None) if collection is None else collection
    if collection is None:
        raise StudioError("this result does not say which collection it is of; give collection")
    takes = inspect.signature(make).parameters
    if unused := options.keys() - takes.keys():
        raise StudioError(f"the figure of this result has no option {min(unused)}")
    context = {"collection": collection, "progress": progress}
    return make(data, **options, **{k: v for k, v in context.items() if k in takes}), collection


def _maker(result: Any) -> tuple[Callable[..., Figure], Any]:
    """A figure of a list is also that of a dictionary's values, and of one item alone."""
    if make := FIGURES.get(type(result)):
        return make, result
    items = list(result.values()) if isinstance(result, Mapping) else result
    items = list(items) if isinstance(items, list | tuple) else [items]
    if not items:
        raise StudioError("the result is empty, so there is nothing to draw")
    kind, *others = set(map(type, items))
    if not others and (make := FIGURES.get(list[kind])):  # type: ignore[valid-type]
        return make, items
    raise StudioError(
        f"this {type(result).__name__} has no figure; give the result of a task that has one, "
        "such as compare, effect, evaluate, styles or make_map, as it was returned"
    )

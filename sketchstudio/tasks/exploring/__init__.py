"""Finding sketches by likeness: nearest neighbours, search by words and the map."""

from sketchstudio.tasks.exploring.mapping import SketchMap, make_map, saved_map
from sketchstudio.tasks.exploring.neighbours import (
    Index,
    build_index,
    index_if_quick,
    likeness_features,
    search,
    similar,
)

__all__ = [
    "Index",
    "SketchMap",
    "build_index",
    "index_if_quick",
    "likeness_features",
    "make_map",
    "saved_map",
    "search",
    "similar",
]

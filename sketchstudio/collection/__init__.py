"""One SQLite file: a table of sketches and their fields, its undo history, and saved results."""

from sketchstudio.cells import TYPES, FieldType
from sketchstudio.collection.collection import SUFFIX, Collection
from sketchstudio.collection.conditions import (
    INCLUDED,
    LABELLED,
    UNLABELLED,
    WITH_STROKES,
    Among,
    Condition,
    Filter,
    Search,
    Where,
    conditions,
    scope_words,
)
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.history import Step
from sketchstudio.collection.part_table import PartList
from sketchstudio.collection.reading import Overview
from sketchstudio.collection.results import Columns, Provenance
from sketchstudio.collection.rows import Ids, clean_name, split_tags

__all__ = [
    "INCLUDED",
    "LABELLED",
    "SUFFIX",
    "TYPES",
    "UNLABELLED",
    "WITH_STROKES",
    "Among",
    "Collection",
    "Columns",
    "Condition",
    "Field",
    "FieldType",
    "Fields",
    "Filter",
    "Ids",
    "Overview",
    "PartList",
    "Provenance",
    "Search",
    "Step",
    "Where",
    "clean_name",
    "conditions",
    "scope_words",
    "split_tags",
]

"""One SQLite file: sketches, annotations, undo history and saved results."""

from sketchstudio.collection.collection import SUFFIX, Collection, Overview
from sketchstudio.collection.query import Query
from sketchstudio.collection.rows import Ids

__all__ = ["SUFFIX", "Collection", "Ids", "Overview", "Query"]

"""A collection's queries: which sketches, their values, and their drawings."""

from sketchstudio.collection.reading.drawings import DrawingReader
from sketchstudio.collection.reading.scopes import Overview, ScopeReader
from sketchstudio.collection.reading.values import ValueReader

__all__ = ["DrawingReader", "Overview", "ScopeReader", "ValueReader"]

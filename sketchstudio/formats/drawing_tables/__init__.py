"""Tables with one drawing, one stroke or one point per row."""

from sketchstudio.formats.drawing_tables.entries import DrawingParser
from sketchstudio.formats.drawing_tables.layout import (
    ROLES,
    Columns,
    NoDrawingsError,
    UnclearError,
)
from sketchstudio.formats.drawing_tables.reader import DrawingTable

__all__ = ["ROLES", "Columns", "DrawingParser", "DrawingTable", "NoDrawingsError", "UnclearError"]

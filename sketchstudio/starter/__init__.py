"""The starter collection: everyday objects that the code draws, marked as synthetic."""

from sketchstudio.starter.catalogue import OBJECTS, draw, starter_entries

__all__ = ["OBJECTS", "draw", "starter_entries"]

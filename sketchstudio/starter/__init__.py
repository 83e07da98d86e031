"""The starter collection: everyday objects that the code draws, marked as synthetic."""

from sketchstudio.starter.catalogue import OBJECTS, draw, starter_entries
from sketchstudio.starter.participants import starter_study

__all__ = ["OBJECTS", "draw", "starter_entries", "starter_study"]

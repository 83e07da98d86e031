"""What a sketch is, and the one way it becomes ink."""

from sketchstudio.sketch.ratings import Question
from sketchstudio.sketch.sketch import Entry, Sketch
from sketchstudio.sketch.terms import Crop, Parts

__all__ = ["Crop", "Entry", "Parts", "Question", "Sketch"]

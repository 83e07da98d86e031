"""What a sketch is, and the one way it becomes ink."""

from sketchstudio.sketch.entry import Entry
from sketchstudio.sketch.medium import Medium, Pen
from sketchstudio.sketch.parts import Parts
from sketchstudio.sketch.pictures import Crop
from sketchstudio.sketch.ratings import Question
from sketchstudio.sketch.sketch import Sketch

__all__ = ["Crop", "Entry", "Medium", "Parts", "Pen", "Question", "Sketch"]

"""What a sketch is, and the one way it becomes ink."""

from sketchstudio.sketch.sketch import Crop, Entry, Sketch

__all__ = ["Crop", "Entry", "Sketch"]

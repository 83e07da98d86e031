"""What a sketch is, and the one way it becomes ink."""

from sketchstudio.sketch.sketch import Entry, Sketch

__all__ = ["Entry", "Sketch"]

"""W3C InkML: traces are strokes, annotations are fields, and named trace groups are parts."""

from sketchstudio.formats.inkml.reader import FORMAT

__all__ = ["FORMAT"]

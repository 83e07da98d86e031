"""SVG from any editor is read as the lines it shows; a sketch is written a path a stroke."""

from sketchstudio.formats.svg.paths import pen_strokes, strokes_from_paths
from sketchstudio.formats.svg.reader import FORMAT, read_svg
from sketchstudio.formats.svg.writer import to_svg

__all__ = ["FORMAT", "pen_strokes", "read_svg", "strokes_from_paths", "to_svg"]

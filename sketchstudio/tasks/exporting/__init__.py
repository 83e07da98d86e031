"""Writing sketches, tables and vectors for other programs."""

from sketchstudio.tasks.exporting.checksums import Checksums
from sketchstudio.tasks.exporting.converting import convert, save_sketch
from sketchstudio.tasks.exporting.figure_files import (
    FIGURE_KINDS,
    SIDE_LIMITS,
    check_figure_path,
    parse_size,
)
from sketchstudio.tasks.exporting.folders import as_exported
from sketchstudio.tasks.exporting.table import (
    FIRST_COLUMNS,
    ORIGINAL_NAME,
    PART_CHECKSUM,
    is_exported,
    is_stroke_table,
    rating_rows,
    ratings_header,
)
from sketchstudio.tasks.exporting.targets import (
    SIZES,
    check_not_a_source,
    export,
    export_ratings,
    scope_ids,
)

__all__ = [
    "FIGURE_KINDS",
    "FIRST_COLUMNS",
    "ORIGINAL_NAME",
    "PART_CHECKSUM",
    "SIDE_LIMITS",
    "SIZES",
    "Checksums",
    "as_exported",
    "check_figure_path",
    "check_not_a_source",
    "convert",
    "export",
    "export_ratings",
    "is_exported",
    "is_stroke_table",
    "parse_size",
    "rating_rows",
    "ratings_header",
    "save_sketch",
    "scope_ids",
]

"""What a figure may be saved as."""

from collections.abc import Sequence
from pathlib import Path

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.tasks.exporting.targets import check_not_a_source

FIGURE_KINDS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG", ".csv": "The table behind it"}
SIDE_LIMITS = (30, 2000)
"""Millimetres."""


def check_figure_path(collection: Collection | None, path: Path) -> None:
    if path.suffix.lower() not in FIGURE_KINDS:
        raise StudioError(f"{path}: a figure's name must end in {', '.join(FIGURE_KINDS)}")
    if collection is not None:
        check_not_a_source(collection, path)


def parse_size(size: str | Sequence[float]) -> tuple[float, float]:
    """Millimetres from WIDTHxHEIGHT, or from a pair of numbers."""
    text = "x".join(map(str, size)) if isinstance(size, list | tuple) else str(size)
    least, most = SIDE_LIMITS
    try:
        width, height = map(float, text.lower().removesuffix("mm").split("x"))
    except ValueError:
        width = height = 0
    if not (least <= width <= most and least <= height <= most):
        raise StudioError(f"{text}: give a size such as 120x80, each side {least} to {most:,} mm")
    return width, height

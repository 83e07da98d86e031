"""Quick, Draw!'s list of strokes, each [xs, ys] or with a third list of times or part numbers."""

from itertools import accumulate, chain
from typing import Any

import numpy as np

from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.formats.limits import check_points
from sketchstudio.sketch import Parts, Sketch

_BAD_DRAWING = "`drawing` is not a list of strokes, each [xs, ys] or [xs, ys, times] of one length"
_MOST_PARTS = 100


def from_drawing(
    drawing: Any, picture: bytes | None = None, *, is_timed: bool = False
) -> tuple[Sketch, Parts]:
    """`is_timed` vouches that a third list is time."""
    try:
        strokes = [stroke for stroke in drawing if any(stroke)]
        columns, ends = _columns(strokes)
    except (TypeError, ValueError, LookupError) as error:
        raise BadSketchError(_BAD_DRAWING) from error
    with np.errstate(over="ignore"):
        values = columns.astype(np.float32)
    if not np.isfinite(values).all():
        raise NotFiniteError
    points = values[:2].T.copy()
    if len(columns) == 2:
        return Sketch(points, ends, None, picture), {}
    if is_timed or not are_part_numbers(columns[2], ends):
        return Sketch(points, ends, columns[2], picture), {}
    parts: dict[str, tuple[int, ...]] = {}
    for index, stroke in enumerate(strokes):
        name = str(int(stroke[2][0]))
        parts[name] = (*parts.get(name, ()), index)
    return Sketch(points, ends, None, picture), parts


def are_part_numbers(values: np.ndarray, ends: np.ndarray) -> bool:
    """Small whole numbers that stand still all along each stroke, as no clock does."""
    if values[-1] >= _MOST_PARTS or len(values) < len(ends) + 2:
        return False
    firsts = values[np.concatenate([[0], ends[:-1]])]
    are_small = (firsts >= 0) & (firsts < _MOST_PARTS) & (firsts % 1 == 0)
    return bool(are_small.all() and (values == np.repeat(firsts, np.diff(ends, prepend=0))).all())


def _columns(strokes: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """One array for the whole drawing: one per stroke takes three times as long."""
    if not strokes:
        raise BadSketchError("nothing is drawn")
    for stroke in strokes:
        if len(stroke) not in (2, 3) or not len(stroke[0]) == len(stroke[1]) == len(stroke[-1]):
            raise BadSketchError(_BAD_DRAWING)
    ends = list(accumulate(len(stroke[0]) for stroke in strokes))
    check_points(ends[-1])
    # Times are kept only if every stroke has them, which is where `zip` stops.
    columns = np.array([list(chain(*column)) for column in zip(*strokes, strict=False)])
    if columns.ndim != 2 or columns.dtype.kind not in "iuf":
        raise NotFiniteError
    return columns, np.array(ends, np.int32)

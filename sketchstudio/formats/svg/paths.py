"""Strokes from bare path data, as drawing experiments save it in tables."""

from collections.abc import Sequence
from itertools import chain, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.svg.geometry import flatten, flatten_controls, xy
from sketchstudio.formats.svg.outlines import PEN_STROKE, path
from sketchstudio.formats.svg.values import Affine

_UNMOVED = Affine()
_ARITY = np.zeros(128, np.intp)
_ARITY[list(b"MLlCchv")] = 2, 2, 2, 6, 6, 1, 1
_TO_SPACES = bytes.maketrans(b"MLlCchv,", b" " * 8)


def strokes_from_paths(paths: Sequence[str]) -> tuple[list[Floats], list[int]]:
    """One drawing's (n, 2) strokes, and for each the index of the path that it came from.

    A path gives one stroke per subpath. A lone move, as a tap of the pen is saved, is a dot.
    """
    chains, owners = [], []
    for index, data in enumerate(paths):
        for subpath in path(data) or path(f"{data}z"):
            chains.append((subpath.controls, _UNMOVED))
            owners.append(index)
    if not chains:
        raise BadSketchError("nothing is drawn")
    with np.errstate(all="ignore"):  # what overflows is refused as not finite
        return [xy(line) for line in flatten(chains)], owners


def pen_strokes(drawings: Sequence[Sequence[str]]) -> list[tuple[Floats, Ints] | None]:
    """Many drawings in one pass: each one's points, and where its strokes end, one per path.

    None for a drawing that needs `strokes_from_paths`, as not all its paths are plain pen strokes.
    """
    are_plain = [bool(paths) and all(map(PEN_STROKE.fullmatch, paths)) for paths in drawings]
    plain = list(compress(drawings, are_plain))
    try:
        with np.errstate(all="ignore"):
            traced = iter(_traced(plain) if plain else [])
    except BadSketchError:  # one of them is past a limit, or all are together
        return [pen_strokes([paths])[0] for paths in drawings] if len(drawings) > 1 else [None]
    return [next(traced) if is_plain else None for is_plain in are_plain]


def _traced(drawings: list[Sequence[str]]) -> list[tuple[Floats, Ints]]:
    text = "".join(chain.from_iterable(drawings)).encode()
    letters = np.frombuffer(text.translate(None, b"0123456789.,- "), np.uint8)
    values = np.fromstring(text.translate(_TO_SPACES), sep=" ")
    arity, is_relative, is_move = _ARITY[letters], letters >= ord("a"), letters == ord("M")
    stop = np.cumsum(arity)

    def pair(back: int) -> NDArray[np.complex128]:
        at = (stop - back).clip(0)
        return np.asarray(values[at] + 1j * values[at + 1])

    ends, last = pair(2), values[stop - 1]
    ends = np.where(letters == ord("h"), last, np.where(letters == ord("v"), 1j * last, ends))
    moves = np.flatnonzero(is_move)
    first_paths = np.cumsum([0, *map(len, drawings)])
    first_commands = np.append(moves, len(letters))[first_paths]
    # Summed drawing by drawing, so that no rounding depends on the others in the batch.
    steps = np.split(np.where(is_relative, ends, 0), first_commands[1:-1])
    walked = np.concatenate([step.cumsum() for step in steps])
    move = moves[np.cumsum(is_move) - 1]
    ends = np.where(is_relative, ends[move] + (walked - walked[move]), ends)

    base, is_curve = np.where(is_relative, np.roll(ends, 1), 0), arity == 6
    handles = [np.where(is_curve, base + pair(back), ends) for back in (6, 4)]
    is_used = np.column_stack([~is_move, ~is_move, np.ones_like(is_move)])
    controls = np.column_stack([*handles, ends])[is_used]
    counts = 3 * np.diff(moves, append=len(letters)) - 2
    starts = (np.cumsum(counts) - counts)[first_paths[:-1]]
    spans = np.maximum.reduceat(xy(controls), starts) - np.minimum.reduceat(xy(controls), starts)
    flat, line_ends = flatten_controls(
        controls, counts, np.repeat(spans.max(1), np.diff(first_paths))
    )

    points, bounds = xy(flat).astype(np.float32), np.append(0, line_ends).astype(np.int32)
    return [
        (points[bounds[first] : bounds[end]], bounds[first + 1 : end + 1] - bounds[first])
        for first, end in pairwise(first_paths.tolist())
    ]

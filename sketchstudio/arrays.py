"""The array types that signatures use, whose docstrings give the shapes, and ways to cut rows."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
Labels = NDArray[Any]

_NUMBERS_AT_ONCE = 2_000_000


class Rows(Protocol):
    """An (n, d) array, or something too large for memory that is read like one."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Ints | slice, /) -> Floats: ...


class RowsOf:
    """Some rows of a larger array, which are only read when they are asked for."""

    def __init__(self, whole: Rows, rows: Ints) -> None:
        self._whole, self._rows = whole, rows
        self.shape = (len(rows), *whole.shape[1:])

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Ints | slice, /) -> Floats:
        return self._whole[self._rows[rows]]


def row_batches(rows: int, width: int) -> list[slice]:
    """Slices that cut a (rows, width) array into pieces of a few megabytes."""
    size = max(_NUMBERS_AT_ONCE // max(width, 1), 1)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def rows_by_group(numbers: Ints, groups: int = 0) -> list[Ints]:
    """For each number from 0, of at least `groups`, the rows that have it, in order."""
    ends = np.cumsum(np.bincount(numbers, minlength=groups))
    return np.split(np.argsort(numbers, kind="stable"), ends[:-1])


def numbered_within(counts: Ints) -> NDArray[np.intp]:
    """0, 1, 2 and so on, starting again after each count: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def take_highest(values: Floats, k: int) -> tuple[Ints, Floats]:
    """(n, k) columns and values, highest and then leftmost first. They are struck out of `values`.

    For a small k this is many times quicker than sorting or partitioning.
    """
    rows = np.arange(len(values))
    columns, highest = np.empty((len(rows), k), np.intp), np.empty((len(rows), k), values.dtype)
    for place in range(k):
        columns[:, place] = best = values.argmax(axis=1)
        highest[:, place] = values[rows, best]
        values[rows, best] = -np.inf
    return columns, highest


def numbered(labels: Labels) -> tuple[Labels, Ints]:
    """The sorted distinct labels, and each one's place among them, without sorting them all."""
    names = np.unique(labels)
    return names, np.searchsorted(names, labels)

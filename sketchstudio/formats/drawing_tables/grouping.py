"""Bringing each drawing's rows together, however far apart a log has them, in flat memory."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sketchstudio.formats.drawing_tables.keys import key_of
from sketchstudio.formats.limits import MAX_POINTS
from sketchstudio.formats.tables import Cell, Row, Table, TableError, cell_text


class Group(NamedTuple):
    line: int
    shared: list[Cell]
    """Each column's first value that is not empty."""
    rows: list[tuple[Cell, ...]]
    """The kept columns of each row."""


class Groups:
    """Runs of rows with one key wait in a temporary database until all have been seen."""

    def __init__(self, table: Table, key: Sequence[int], kept: Sequence[int]) -> None:
        self._table, self._key, self._kept = table, key, kept
        self._steady = [i for i in range(len(table.header)) if i not in kept or i in key]
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE run (key TEXT, line INTEGER, shared BLOB, rows BLOB)")
        self.count = 0

    @property
    def steady(self) -> list[int]:
        """The columns that have at most one value in every drawing."""
        return self._steady

    def close(self) -> None:
        self._database.close()

    def fill(self, rows: Iterable[Row], check: Callable[[], None]) -> None:
        try:
            self._database.executemany("INSERT INTO run VALUES (?, ?, ?, ?)", self._runs(rows))
            self._database.execute("CREATE INDEX by_key ON run (key)")
        except sqlite3.Error as error:
            raise TableError(
                f"its rows cannot be sorted in the temporary folder: {error}"
            ) from error
        for (key,) in self._keys():
            check()
            self.count += 1
            self._shared(key)

    def __iter__(self) -> Iterator[Group]:
        for (key,) in self._keys():
            rows: list[tuple[Cell, ...]] = []
            runs = self._database.execute(
                "SELECT line, rows FROM run WHERE key = ? ORDER BY rowid", [key]
            )
            first = 0
            for line, packed in runs:
                first = first or line
                rows += marshal.loads(packed)
                _check_length(rows)
            yield Group(first, self._shared(key), rows)

    def _keys(self) -> sqlite3.Cursor:
        return self._database.execute("SELECT key FROM run GROUP BY key ORDER BY min(rowid)")

    def _runs(self, rows: Iterable[Row]) -> Iterator[tuple[str, int, bytes, bytes]]:
        raw_key, kept = _picker(self._key), _picker(self._kept)
        steady, watched = _picker(self._steady), len(self._steady)
        for run in map(itemgetter(1), groupby(rows, lambda row: raw_key(row.cells))):
            line, cells = next(run)
            shared, usual, parts = self._table.clean(cells), steady(cells), [kept(cells)]
            for _, cells in run:
                parts.append(kept(cells))
                if steady(cells) != usual:
                    self._merge(shared, self._table.clean(cells))
                    if len(self._steady) != watched:
                        steady, watched = _picker(self._steady), len(self._steady)
                    usual = steady(cells)
                _check_length(parts)
            needed = set(self._steady)
            shared = [cell if i in needed else "" for i, cell in enumerate(shared)]
            yield ascii(key_of(shared, self._key)), line, _packed(shared), _packed(parts)

    def _shared(self, key: str) -> list[Cell]:
        runs = self._database.execute("SELECT shared FROM run WHERE key = ? ORDER BY rowid", [key])
        shared: list[Cell] = marshal.loads(next(runs)[0])
        for (packed,) in runs:
            if (cells := marshal.loads(packed)) != shared:
                self._merge(shared, cells)
        return shared

    def _merge(self, shared: list[Cell], cells: list[Cell]) -> None:
        for column in [i for i in self._steady if cells[i] != shared[i]]:
            known, new = (cell_text(row[column]).strip() for row in (shared, cells))
            if not known:
                shared[column] = cells[column]
            elif new and new != known:
                self._steady.remove(column)


def _picker(columns: Sequence[int]) -> Callable[[list[Cell]], tuple[Cell, ...]]:
    if len(columns) > 1:
        return itemgetter(*columns)
    fixed = tuple(columns)
    return lambda cells: tuple([cells[i] for i in fixed])


def _packed(values: Any) -> bytes:
    try:
        return marshal.dumps(values)
    except ValueError as error:
        raise TableError("a cell holds a list of dates, or is nested too deeply") from error


def _check_length(rows: list[tuple[Cell, ...]]) -> None:
    if len(rows) > MAX_POINTS:
        raise TableError(f"a drawing has more than the limit of {MAX_POINTS:,} rows")

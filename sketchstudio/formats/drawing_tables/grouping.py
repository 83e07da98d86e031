"""Bringing each drawing's rows together, however far apart a log has them, in flat memory."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sketchstudio.formats.drawing_tables.keys import key_of
from sketchstudio.formats.limits import MAX_POINTS
from sketchstudio.formats.tables import Cell, Row, Table, TableError

_ROWS_HELD = 5000
_Picked = tuple[Cell, ...]


class Group(NamedTuple):
    line: int
    shared: list[Cell]
    """Each steady column's value."""
    columns: list[list[Cell]]
    """The cells of each kept column."""


@dataclass(slots=True)
class _Run:
    line: int
    latest: _Picked
    """The steady columns of its last row."""
    shared: list[Cell]
    cells: list[Cell]
    """The kept cells, row after row."""


class Groups:
    """Rows wait in a temporary database, gathered into runs with one key, until all are seen."""

    def __init__(
        self, table: Table, key: Sequence[int], kept: Sequence[int], fields: Sequence[int]
    ) -> None:
        self._table, self._key, self._kept = table, key, kept
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("PRAGMA page_size = 65536; PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE run (key TEXT, line INTEGER, shared BLOB, cells BLOB)")
        self.steady = [i for i in range(len(table.header)) if i not in kept or i in (*key, *fields)]
        """The columns that have at most one value in every drawing."""
        self.count = 0

    def close(self) -> None:
        self._database.close()

    def fill(self, rows: Iterable[Row], check: Callable[[], None]) -> None:
        run = self._database.execute
        try:
            self._database.executemany(
                "INSERT INTO run VALUES (?, ?, ?, ?)", map(self._packed, self._runs(rows))
            )
            run("CREATE INDEX by_key ON run (key, line)")
            run(
                "CREATE TABLE drawing AS SELECT key, min(line) AS first, count(*) AS runs"
                " FROM run GROUP BY key ORDER BY first"
            )
        except sqlite3.Error as error:
            raise TableError(
                f"its rows cannot be sorted in the temporary folder: {error}"
            ) from error
        (self.count,) = run("SELECT count(*) FROM drawing").fetchone()
        for _ in self._groups("runs > 1"):  # for the columns that differ between runs
            check()

    def __iter__(self) -> Iterator[Group]:
        return self._groups("runs > 0")

    def _groups(self, condition: str) -> Iterator[Group]:
        runs = self._database.execute(
            "SELECT first, shared, cells FROM drawing CROSS JOIN run USING (key)"
            f" WHERE {condition} ORDER BY drawing.rowid, line"
        )
        for line, parts in groupby(runs, itemgetter(0)):
            group = None
            for _, shared, columns in parts:
                part = Group(line, marshal.loads(shared), marshal.loads(columns))
                if group is None:
                    group = part
                    continue
                self._merge(group.shared, part.shared)
                for column, more in zip(group.columns, part.columns, strict=True):
                    column += more
                if len(group.columns[0]) > MAX_POINTS:
                    raise TableError(f"a drawing has more than the limit of {MAX_POINTS:,} rows")
            if group:
                yield group

    def _runs(self, rows: Iterable[Row]) -> Iterator[_Run]:
        raw_key, kept, steady = _picker(self._key), _picker(self._kept), _picker(self.steady)
        held: dict[_Picked, _Run] = {}
        for count, (line, cells) in enumerate(rows, 1):
            key = raw_key(cells)
            try:
                run = held.get(key)
            except TypeError:  # a cell of the key holds a list
                run = held.get(key := key_of(cells, self._key))
            if run is None:
                run = held[key] = _Run(line, steady(cells), self._table.clean(cells), [])
            elif steady(cells) != run.latest:
                self._merge(run.shared, self._table.clean(cells))
                steady = _picker(self.steady)
                run.latest = steady(cells)
            run.cells += kept(cells)
            if not count % _ROWS_HELD:
                yield from held.values()
                held = {}
        yield from held.values()

    def _packed(self, run: _Run) -> tuple[str, int, bytes, bytes]:
        shared = [""] * len(run.shared)
        for column in self.steady:
            shared[column] = run.shared[column]
        clean, width = self._table.clean_column, len(self._kept)
        cells = [clean(column, run.cells[i::width]) for i, column in enumerate(self._kept)]
        try:
            packed = marshal.dumps(shared, 2), marshal.dumps(cells, 2)
        except ValueError as error:
            raise TableError("a cell holds a list of dates, or is nested too deeply") from error
        return ascii(key_of(run.shared, self._key)), run.line, *packed

    def _merge(self, shared: list[Cell], cells: list[Cell]) -> None:
        for column in [i for i in self.steady if cells[i] != shared[i]]:
            known, new = (key_of(row, [column])[0] for row in (shared, cells))
            if not known:
                shared[column] = cells[column]
            elif new and new.casefold() != known.casefold():
                self.steady.remove(column)


def _picker(columns: Sequence[int]) -> Callable[[list[Cell]], Any]:
    if len(columns) > 1:
        return itemgetter(*columns)
    fixed = tuple(columns)
    return lambda cells: tuple([cells[i] for i in fixed])

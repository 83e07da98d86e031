"""A table to apply, held in memory: from a file or from a DataFrame."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sketchstudio.cells import cell_text, plain
from sketchstudio.collection import Among, Collection
from sketchstudio.collection.fields import CHECKSUMS
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row, Table, read_table
from sketchstudio.progress import Progress
from sketchstudio.tasks.browsing import AsRead
from sketchstudio.tasks.exporting import Checksums, is_exported
from sketchstudio.wording import some_of

MOST_BYTES = 1_000_000_000


class LoadedTable(Table):
    sampled = None
    origin: str | None = None
    """Names its file or its frame, whose next version is compared with this one."""

    def __init__(self, header: Sequence[Any], body: list[Row], like: Table | None = None) -> None:
        """`like` is the table that the rows were taken from."""
        super().__init__()
        self._set_header(header)
        self.body, self.is_exported = body, is_exported(self.header)
        if like:
            self.unit, self.separator, self.file_notes = like.unit, like.separator, like.file_notes
            self.dates, self.decimal = like.dates, like.decimal

    def scan(self) -> Iterator[Row]:
        return iter(self.body)

    def column_called(self, heading: str) -> int:
        folded = [each.casefold() for each in self.header]
        if heading.strip().casefold() not in folded:
            there = some_of(self.header, 30)
            raise StudioError(f"no column is called {heading}; there are {there}")
        return folded.index(heading.strip().casefold())


class TablePreview(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def preview_table(path: Path, encoding: str | None = None, rows: int = 20) -> TablePreview:
    """The start of a table, to look at before it is applied."""
    table = read_table(path, encoding=encoding)
    first = [[cell_text(cell)[:100] for cell in row.cells] for row in islice(table.rows(), rows)]
    return TablePreview(table.header, first)


def load_file(path: Path, encoding: str | None, progress: Progress) -> LoadedTable:
    table = read_table(path, encoding=encoding)
    if path.stat().st_size > MOST_BYTES:
        raise StudioError(f"larger than the limit of {MOST_BYTES // 10**6:,} MB")
    rows: list[Row] = []
    for row in table.rows():
        if len(rows) % 10_000 == 0:
            progress.report(None, f"Reading {path.name}")
        rows.append(row)
    loaded = LoadedTable(table.header, rows, table)
    loaded.origin = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    return loaded


def load_frame(collection: Collection, frame: Any, *, sign: bool) -> LoadedTable:
    """An integer index called `id` holds the collection's ids. Any other may hold the key.

    With `sign`, a frame that came from `table` gains the checksums of its cells as they were.
    """
    import pandas as pd  # here, to keep it off the window's start

    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise StudioError(f"table must be a file or a DataFrame, not {type(frame).__name__}")
    as_read: Any = frame.attrs.get("as_read")
    frame = pd.DataFrame(frame)
    is_ours = isinstance(as_read, AsRead) and collection.has_passed(as_read.mark)
    by_id = frame.index.name == "id" and pd.api.types.is_integer_dtype(frame.index)
    if by_id and "name" not in frame:
        if isinstance(as_read, AsRead) and not is_ours:
            raise StudioError("the ids are another collection's, so keep the table's column name")
        known = collection.ids(Among(frame.index.to_numpy())).tolist()
        names = dict(zip(known, collection.values("name", known), strict=True))
        frame = frame.assign(name=[names.get(each, f"id {each}") for each in frame.index])
    elif not by_id and not all(name is None or name in frame for name in frame.index.names):
        frame = frame.reset_index()
    elif not by_id and frame.index.inferred_type == "string" and "name" not in frame:
        frame = frame.rename_axis("name").reset_index()
    is_signed = sign and is_ours and CHECKSUMS not in frame and "name" in frame
    if is_signed:
        frame = frame.assign(**{CHECKSUMS: _checksums(collection, as_read, frame["name"])})
    rows = [Row(line, row) for line, row in enumerate(_cells(frame), 1)]
    table = LoadedTable(list(frame.columns), rows)
    table.unit, table.is_exported = "row", table.is_exported or by_id
    table.origin = str(as_read) if is_signed else None
    return table


def _cells(frame: Any) -> list[list[Any]]:
    cells = frame.convert_dtypes().astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [list(map(plain, row)) for row in cells]


def _checksums(collection: Collection, as_read: AsRead, names: Any) -> list[str]:
    """As if `table` had been an export, so that the edits made since then stay."""
    then = as_read.cells
    if "name" not in then:
        then = then[then.index.isin(collection.ids())]
        then = then.assign(name=collection.values("name", then.index.tolist()))
    then = then[then["name"].isin(names)]
    sums = {
        name: str(Checksums.of(as_read.mark, number, zip(then.columns, row, strict=True)))
        for name, number, row in zip(then["name"], then.index.tolist(), _cells(then), strict=True)
    }
    return [sums.get(name, "") for name in names]

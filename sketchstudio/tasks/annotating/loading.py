"""A table to apply, held in memory: from a file or from a DataFrame."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sketchstudio.cells import plain
from sketchstudio.collection import Among, Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row, Table, read_table
from sketchstudio.progress import Progress
from sketchstudio.tasks.exporting import is_exported
from sketchstudio.wording import some_of

MOST_BYTES = 1_000_000_000


class LoadedTable(Table):
    sampled = None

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


def load_file(path: Path, encoding: str | None, progress: Progress) -> LoadedTable:
    table = read_table(path, encoding=encoding)
    if path.stat().st_size > MOST_BYTES:
        raise StudioError(f"larger than the limit of {MOST_BYTES // 10**6:,} MB")
    rows: list[Row] = []
    for row in table.rows():
        if len(rows) % 10_000 == 0:
            progress.report(None, f"Reading {path.name}")
        rows.append(row)
    return LoadedTable(table.header, rows, table)


def load_frame(collection: Collection, frame: Any) -> LoadedTable:
    """An integer index called `id` holds the collection's ids. Any other may hold the key."""
    import pandas as pd  # here, to keep it off the window's start

    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise StudioError(f"table must be a file or a DataFrame, not {type(frame).__name__}")
    frame = pd.DataFrame(frame)
    by_id = frame.index.name == "id" and pd.api.types.is_integer_dtype(frame.index)
    if by_id and "name" not in frame:
        known = collection.ids(Among(frame.index.to_numpy())).tolist()
        names = dict(zip(known, collection.values("name", known), strict=True))
        frame = frame.assign(name=[names.get(each, f"id {each}") for each in frame.index])
    elif not by_id and not all(name is None or name in frame for name in frame.index.names):
        frame = frame.reset_index()
    elif not by_id and frame.index.inferred_type == "string" and "name" not in frame:
        frame = frame.rename_axis("name").reset_index()
    cells = frame.convert_dtypes().astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = [Row(line, list(map(plain, row))) for line, row in enumerate(cells, 1)]
    table = LoadedTable(list(frame.columns), rows)
    table.unit, table.is_exported = "row", table.is_exported or by_id
    return table

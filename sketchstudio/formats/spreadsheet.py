"""Label tables."""

from pathlib import Path
from typing import NamedTuple

from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import TableError, cell_text, read_table

FIELDS = ("label", "tags", "note")


class LabelRow(NamedTuple):
    line: int
    name: str
    fields: dict[str, str]


def read_label_table(path: Path) -> list[LabelRow]:
    """The rows under a header with `name` and any of `label`, `tags` and `note`."""
    try:
        table = read_table(path)
        header = [heading.casefold() for heading in table.header]
        if "name" not in header or not set(header) & set(FIELDS):
            raise TableError("no header with the column name and one of label, tags and note")
        if twice := [key for key in ("name", *FIELDS) if header.count(key) > 1]:
            raise TableError(f"two columns are called {twice[0]}")
        rows = [
            (line, dict(zip(header, map(cell_text, cells), strict=True)))
            for line, cells in table.rows()
        ]
    except TableError as error:
        raise StudioError(f"{path}: {error}") from error
    return [
        LabelRow(line, row["name"].strip(), {key: row[key] for key in FIELDS if key in row})
        for line, row in rows
    ]

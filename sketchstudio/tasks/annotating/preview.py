"""The start of a table, to look at before it is applied."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sketchstudio.formats.tables import cell_text, read_table


class TablePreview(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    notes: list[str]
    """What was guessed about the file."""


def preview_table(path: Path, encoding: str | None = None, rows: int = 5) -> TablePreview:
    table = read_table(path, encoding=encoding)
    first = [[cell_text(cell)[:100] for cell in row.cells] for row in islice(table.rows(), rows)]
    return TablePreview(table.header, first, list(table.notes))

"""The start of a table, to look at before it is applied."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sketchstudio.cells import cell_text
from sketchstudio.formats.tables import read_table


class TablePreview(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def preview_table(path: Path, encoding: str | None = None, rows: int = 20) -> TablePreview:
    table = read_table(path, encoding=encoding)
    first = [[cell_text(cell)[:100] for cell in row.cells] for row in islice(table.rows(), rows)]
    return TablePreview(table.header, first)

"""Applying a table of labels, tags and notes."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.spreadsheet import LabelRow, read_label_table
from sketchstudio.tasks.exporting import is_exported_table

_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


class AnnotateReport(NamedTuple):
    matched: int
    problems: list[str]
    """A line for each row that was not applied."""


def annotate(collection: Collection, table: Path, *, clear_blank: bool = False) -> AnnotateReport:
    """One undo step. A blank cell leaves what is there, unless `clear_blank`."""
    rows = [
        row._replace(name=unicodedata.normalize("NFC", row.name)) for row in read_label_table(table)
    ]
    ids = collection.ids_by_name([row.name for row in rows])
    changes: dict[int, dict[str, Any]] = {}
    problems = []
    for row in rows:
        if row.name not in ids:
            problems.append(f"{table}: line {row.line}: {_why_unknown(row)}")
            continue
        wanted = changes.setdefault(ids[row.name], {})
        for key, cell in row.fields.items():
            value = [cell] if key == "tags" else cell
            if (cell.strip() or clear_blank) and wanted.setdefault(key, value) != value:
                raise StudioError(
                    f"{table}: line {row.line} gives {row.name} a second, different {key};"
                    " nothing was changed"
                )
    if not is_exported_table(table):  # the user's own may have columns that an export would drop
        collection.add_source(table)
    columns = {
        key: {
            i: row[key][0] if key == "tags" else row[key]
            for i, row in changes.items()
            if key in row
        }
        for key in ("label", "tags", "note")
    }
    collection.edit.annotate(f"Annotate from {table.name}", columns)
    return AnnotateReport(len(changes), problems)


def _why_unknown(row: LabelRow) -> str:
    if _ROUNDED_NUMBER.fullmatch(row.name):
        return f"a spreadsheet has rounded the name to {row.name}; open that column as text"
    return f"no sketch is called {row.name}" if row.name else "the name is empty"

"""Numbers that are written with a decimal comma."""

import re
from collections.abc import Sequence
from typing import Any

from sketchstudio.wording import some_of

_DECIMAL_COMMA = re.compile(r"\s*[-+]?\d+,\d+([eE][-+]?\d+)?\s*")
_THOUSANDS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")
_WHOLE_OR_MISSING = re.compile(r"\s*([-+]?\d+|NA|N/A|NaN|null|-)?\s*", re.IGNORECASE)


def with_point(cell: Any) -> Any:
    is_decimal = isinstance(cell, str) and _DECIMAL_COMMA.fullmatch(cell)
    return cell.replace(",", ".") if is_decimal else cell


def decimal_comma_columns(
    header: Sequence[str], rows: Sequence[Sequence[Any]], notes: list[str], *, is_likely: bool
) -> list[int]:
    """The columns of numbers, if these rows show that their commas are decimal marks."""
    with_commas = {}
    for column in range(len(header)):
        cells = [row[column] for row in rows if column < len(row) and isinstance(row[column], str)]
        others = [cell for cell in cells if not _WHOLE_OR_MISSING.fullmatch(cell)]
        if all(map(_DECIMAL_COMMA.fullmatch, others)) and any(map(str.strip, cells)):
            with_commas[column] = others
    examples = [cell for cells in with_commas.values() for cell in cells]
    if not examples:
        return []
    names = some_of([header[column] for column, cells in with_commas.items() if cells])
    if not is_likely or all(map(_THOUSANDS.fullmatch, examples)):
        notes.append(
            f"{names}: values such as {examples[0].strip()} stay text, as the comma may not be"
            " a decimal mark; save numbers with a decimal point and no thousands separator"
        )
        return []
    notes.append(f"{names}: commas were read as decimal marks")
    return list(with_commas)

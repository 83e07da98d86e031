"""JSON as a table: an array of objects, or one object or array per line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TextIO

from sketchstudio.cells import moment_at
from sketchstudio.formats.limits import MAX_LINE_BYTES, MEGABYTE
from sketchstudio.formats.tables.table import Opener, RecordTable, TableError
from sketchstudio.formats.tables.text import TextTable, lines_of
from sketchstudio.headings import PERSON, TRIAL, matching

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
_VALUE_PER_LINE = re.compile(r"(?:[#/`].*\n)*\s*(\{.*\}[ \t,]*|\[.*\][ \t]*)\n\s*[{\[]")
_WRAPPED = re.compile(r'\{\s*"(\$|_?seconds")')
_TOO_LONG = f"not valid JSON, or over the limit of {MAX_LINE_BYTES // MEGABYTE} MB"
_Numbered = Iterator[tuple[int, Any]]


class JsonTable(TextTable, RecordTable):
    def __init__(self, opener: Opener, encoding: str | None) -> None:
        super().__init__(opener, encoding)
        with self._text() as text:
            start = text.read(8 * MEGABYTE)
        self._by_line = bool(_VALUE_PER_LINE.match(start))
        # Unlike orjson, it reads the NaN that Python writes, and long ids.
        self._decoder = json.JSONDecoder(object_hook=_bare if _WRAPPED.search(start) else None)
        self.unit = "line" if self._by_line else "record"
        self._learn_header()

    def _records(self) -> Iterator[tuple[int, dict[str, Any] | TableError]]:
        with self._text() as text:
            read = _line_values if self._by_line else _values
            for line, value in _unwrapped(read(text, self._decoder)):
                if isinstance(value, dict):
                    yield line, value
                elif isinstance(value, list) and value and _are_records(value):
                    yield from ((line, record) for record in value)
                elif isinstance(value, list | str):
                    yield line, {"strokes": value}
                else:
                    cause = value if isinstance(value, TableError) else "not a JSON object"
                    yield line, TableError(f"{self.place(line)}: {cause}")


def _are_records(items: list[Any]) -> bool:
    """As against the points or the strokes of one drawing."""
    if not all(isinstance(item, dict) for item in items):
        return False
    keys = list({key: None for item in items for key in item})
    lists = {key for item in items for key, value in item.items() if isinstance(value, list)}
    is_drawn = {"x", "y"} <= {*keys} or lists & {"points", "path", "paths"}
    return not is_drawn or bool(matching(keys, (*PERSON, *TRIAL, "word|category")))


def _bare(value: dict[str, Any]) -> Any:
    """The id, number or date that MongoDB or Firestore has wrapped in an object."""
    with suppress(ValueError, OverflowError):
        match value:
            case {"$date": int(milliseconds)}:
                return moment_at(milliseconds).isoformat(" ")
            case {"$date": str(text)} | {"$oid": str(text)}:
                return text
            case {"$numberLong": str(text)} | {"$numberInt": str(text)}:
                return int(text)
            case {"$numberDouble": str(text)} | {"$numberDecimal": str(text)}:
                return float(text)
            case {"_seconds": int(whole), "_nanoseconds": int(rest)} | {
                "seconds": int(whole),
                "nanoseconds": int(rest),
            }:
                return moment_at(1000 * whole + rest // 10**6).isoformat(" ")
    return value


def _line_values(text: TextIO, decoder: json.JSONDecoder) -> _Numbered:
    for number, line in enumerate(lines_of(text), 1):
        if content := line.strip("\ufeff \t\n,"):
            try:
                yield number, decoder.decode(content)
            except (ValueError, RecursionError) as error:
                yield number, _invalid(error)


def _values(text: TextIO, decoder: json.JSONDecoder) -> _Numbered:
    """The values in a file one after another, with those of an outermost array taken singly."""
    buffer, at, number, in_array, ended = "", 0, 1, False, False
    while True:
        at = _BETWEEN_VALUES.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        try:
            value, at = decoder.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            rest = buffer[at:]
            if ended or len(rest) > MAX_LINE_BYTES:
                if rest or in_array:
                    yield number, _invalid(error) if ended else TableError(_TOO_LONG)
                return
            more = text.read(max(len(rest), MEGABYTE))
            buffer, at, ended = rest + more, 0, not more
        else:
            yield number, value
            number += 1


def _unwrapped(values: _Numbered) -> _Numbered:
    """A lone object around one list of records, as in {"study": "a", "trials": [...]}."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(outer := first[0][1], dict):
        lists = [
            key
            for key, value in outer.items()
            if isinstance(value, list)
            and value
            and isinstance(value[0], dict)
            and None not in value
        ]
        is_canvas = lists[:1] in (["strokes"], ["lines"], ["objects"], ["elements"])
        if len(lists) == 1 and (not is_canvas or _are_records(outer[lists[0]])):
            records = outer.pop(lists[0])
            return enumerate((outer | r if isinstance(r, dict) else r for r in records), 1)
    return chain(first, values)


def _invalid(error: Exception) -> TableError:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else "nested or long beyond reason"
    return TableError(f"not valid JSON, or cut short ({cause})")

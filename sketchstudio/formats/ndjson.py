"""Quick, Draw!'s ndjson, a drawing a line, with extra keys for what a collection adds."""

import base64
import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import Any, TypeVar

import numpy as np
import orjson

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.fields import checked_parts, compact, decoded_picture
from sketchstudio.formats.format import Format, Origin, located, tidy
from sketchstudio.formats.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, check_points, check_size
from sketchstudio.sketch import Entry, Sketch

T = TypeVar("T")

_OWN_KEYS = {"word", "key_id", "drawing", "picture"}
_OWN_KEYS |= {"tags", "note", "parts", "excluded", "label_source", "imported_label"}
_LABEL_SOURCES = ("import", "user", "model")
# `word`, after nothing but other plain values: so it cannot be the key of a nested object.
_WORD = re.compile(r'\s*\{(?:\s*"\w+"\s*:\s*(?:"[^"\\]*"|\w+)\s*,)*?\s*"word"\s*:\s*"([^"\\]+)"')
_OBJECT_START = re.compile(r'^[ \t]*\{[ \t]*"', re.MULTILINE)
_NOT_FINITE = ("NaN", "nan", "Infinity", "-Infinity")
_BAD_DRAWING = "`drawing` is not a list of strokes, each [xs, ys] or [xs, ys, times] of one length"


def to_line(entry: Entry) -> str:
    """One line, without its line break, from which `from_line` gives the same entry."""
    sketch = entry.sketch
    columns = [*sketch.points.T] if sketch.times is None else [*sketch.points.T, sketch.times]
    extras = {
        "tags": entry.tags,
        "note": entry.note,
        "parts": dict(entry.parts),
        "excluded": entry.excluded,
        "picture": sketch.picture and base64.b64encode(sketch.picture).decode(),
    }
    if entry.label_source != "import":
        extras |= {"label_source": entry.label_source, "imported_label": entry.imported_label}
    fields = {
        "word": entry.label,
        **{key: value for key, value in entry.fields.items() if key not in _OWN_KEYS},
        "key_id": entry.name,
        "drawing": list(zip(*(sketch.by_stroke(compact(c)) for c in columns), strict=True)),
        **{key: value for key, value in extras.items() if value},
    }
    line = orjson.dumps(fields, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    # Valid in JSON as they are, but line breaks to some readers.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


def from_line(line: bytes | str, name: str, label: str | None = None) -> Entry:
    """The entry on a line. `name` and `label` stand in for a missing `key_id` and `word`."""
    fields = _load(line)
    label_source = _field(fields, "label_source", str) or "import"
    if label_source not in _LABEL_SOURCES:
        raise BadSketchError(f"`label_source` is not one of {', '.join(_LABEL_SOURCES)}")
    tags = _field(fields, "tags", list) or []
    if not all(isinstance(tag, str) for tag in tags):
        raise BadSketchError("`tags` is not a list of text")
    sketch = _sketch(fields)
    return Entry(
        name=_name(fields, "key_id") or name,
        sketch=sketch,
        label=_name(fields, "word") if "word" in fields else label,
        tags=tuple(tags),
        note=_field(fields, "note", str) or "",
        parts=checked_parts(fields.get("parts"), sketch),
        excluded=_field(fields, "excluded", bool) or False,
        label_source=label_source,
        imported_label=_name(fields, "imported_label"),
        fields=_meta(fields),
    )


def _load(line: bytes | str) -> dict[str, Any]:
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        if error.doc.startswith(_NOT_FINITE, error.pos):
            raise BadSketchError("a coordinate is not a finite number") from error
        raise BadSketchError(f"not valid JSON: {error.msg}") from error
    if not isinstance(fields, dict):
        raise BadSketchError("not a JSON object")
    return fields


def _field(fields: dict[str, Any], key: str, kind: type[T]) -> T | None:
    value = fields.get(key)
    if value is None or isinstance(value, kind):
        return value
    raise BadSketchError(f"`{key}` is the wrong kind of value")


def _name(fields: dict[str, Any], key: str) -> str | None:
    """Ids and class labels are often written as numbers."""
    if type(fields.get(key)) is int:
        return str(fields[key])
    return tidy(_field(fields, key, str) or "") or None


def _meta(fields: dict[str, Any]) -> dict[str, Any]:
    meta = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
    try:
        orjson.dumps([meta])  # reads deeper than it writes, and what comes in must go out again
    except orjson.JSONEncodeError as error:
        raise BadSketchError("its values are nested too deeply") from error
    return meta


def _sketch(fields: dict[str, Any]) -> Sketch:
    encoded = _field(fields, "picture", str)
    picture = decoded_picture(encoded) if encoded else None
    drawing = fields.get("drawing")
    if picture and not drawing:
        return Sketch(picture=picture)
    if drawing is None:
        raise BadSketchError("there is no `drawing`")
    try:
        return _from_drawing(drawing, picture)
    except (TypeError, ValueError, LookupError) as error:
        raise BadSketchError(_BAD_DRAWING) from error


def _from_drawing(drawing: Any, picture: bytes | None) -> Sketch:
    """One array for the whole drawing: an array a stroke takes three times as long."""
    strokes = [stroke for stroke in drawing if any(stroke)]
    if not strokes:
        raise BadSketchError("nothing is drawn")
    for stroke in strokes:
        if len(stroke) not in (2, 3) or not len(stroke[0]) == len(stroke[1]) == len(stroke[-1]):
            raise BadSketchError(_BAD_DRAWING)
    ends = list(accumulate(len(stroke[0]) for stroke in strokes))
    check_points(ends[-1])
    # Times are kept only if every stroke has them, which is where `zip` stops.
    columns = np.array([list(chain(*column)) for column in zip(*strokes, strict=False)])
    if columns.ndim != 2 or columns.dtype.kind not in "iuf":
        raise BadSketchError("a coordinate is not a finite number")
    with np.errstate(over="ignore"):
        values = columns.astype(np.float32)
    if not np.isfinite(values).all():
        raise BadSketchError("a coordinate is not a finite number")
    times = columns[2] if len(values) == 3 else None
    return Sketch(values[:2].T.copy(), np.array(ends, np.int32), times, picture)


def _lines(stream: io.BufferedReader) -> Iterator[str]:
    head = stream.peek()
    encoding = json.detect_encoding(head)
    # One reason for a file of another kind, instead of one for each of its lines.
    if not _OBJECT_START.search(codecs.decode(head, encoding, "replace").replace("\r", "\n")):
        raise BadSketchError("not ndjson: no line holds a drawing")
    size = 0
    # Undecodable bytes are let through, to fail with their own line alone.
    with io.TextIOWrapper(stream, encoding, "surrogateescape") as text:
        while line := text.readline(MAX_LINE_BYTES + 1):
            size += len(line)
            check_size(len(line), MAX_LINE_BYTES)
            check_size(size, MAX_FILE_BYTES)
            yield line


def _parse(line: str, origin: Origin, row: int) -> Entry | None:
    if line.isspace():
        return None
    with located(f"line {row + 1}"):
        # Files joined end to end keep their byte order marks.
        return from_line(line.removeprefix("\ufeff"), origin.row_name(row), origin.folder)


def _category(line: str, origin: Origin) -> str:
    match = _WORD.match(line)
    if match is None:
        raise LookupError("word")
    return tidy(match[1])


FORMAT = Format(_lines, _parse, _category, cost=400)

"""Quick, Draw!'s ndjson, a drawing a line, with extra keys for what a collection adds."""

import base64
import codecs
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import orjson

from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.formats.format import Format, Origin, tidy
from sketchstudio.formats.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, check_size
from sketchstudio.formats.lossless import (
    MEDIUM_KEY,
    checked_parts,
    checked_source,
    compact,
    decoded_picture,
    with_medium,
)
from sketchstudio.formats.notices import located
from sketchstudio.formats.quickdraw import are_part_numbers, from_drawing
from sketchstudio.sketch import Crop, Entry, Parts, Sketch
from sketchstudio.sketch.pictures.crops import crop_of
from sketchstudio.sketch.ratings import RATINGS_KEY, ratings_from, ratings_record
from sketchstudio.wording import numbered_names

T = TypeVar("T")

_OWN_KEYS = {"word", "key_id", "drawing", "picture", "picture_crop", MEDIUM_KEY, RATINGS_KEY}
_OWN_KEYS |= {"tags", "note", "parts", "excluded", "label_source", "imported_label", "parts_source"}
# `word`, after nothing but other plain values: so it cannot be the key of a nested object.
_WORD = re.compile(r'\s*\{(?:\s*"\w+"\s*:\s*(?:"[^"\\]*"|\w+)\s*,)*?\s*"word"\s*:\s*"([^"\\]+)"')
_OBJECT_START = re.compile(r'^[ \t]*\{[ \t]*"', re.MULTILINE)
_NOT_FINITE = ("NaN", "nan", "Infinity", "-Infinity")
_DRAWING = re.compile(r'"drawing"\s*:\s*\[\s*(\]|\[\s*\[)')


def to_drawing(sketch: Sketch) -> list[tuple[Any, ...]]:
    """Each stroke's xs, ys and, if they are known, times."""
    columns = [*sketch.points.T] if sketch.times is None else [*sketch.points.T, sketch.times]
    return list(zip(*(sketch.by_stroke(compact(c)) for c in columns), strict=True))


def to_line(entry: Entry) -> str:
    """One line, without its line break, from which `from_line` gives the same entry."""
    sketch = entry.sketch
    extras = {
        "tags": entry.tags,
        "note": entry.note,
        "parts": dict(entry.parts),
        "excluded": entry.excluded,
        "picture": sketch.picture and base64.b64encode(sketch.picture).decode(),
        "picture_crop": sketch.crop,
        MEDIUM_KEY: sketch.medium and orjson.loads(sketch.medium.to_json()),
        RATINGS_KEY: ratings_record(entry.ratings),
    }
    if entry.parts and entry.parts_source != "import":
        extras["parts_source"] = entry.parts_source
    if entry.label_source != "import":
        extras |= {"label_source": entry.label_source, "imported_label": entry.imported_label}
    fields = {
        "word": entry.label,
        **{_free_key(key, entry): value for key, value in entry.fields.items()},
        "key_id": entry.name,
        "drawing": to_drawing(sketch),
        **{key: value for key, value in extras.items() if value},
    }
    if sketch.times is not None and are_part_numbers(sketch.times, sketch.ends):
        fields.setdefault("parts", {})  # which says that the third lists are times
    line = orjson.dumps(fields, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    # Valid in JSON as they are, but line breaks to some readers.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


def from_line(line: bytes | str, name: str, label: str | None = None) -> Entry:
    """The entry on a line. `name` and `label` stand in for a missing `key_id` and `word`."""
    fields = _load(line)
    tags = _field(fields, "tags", list) or []
    if not all(isinstance(tag, str) for tag in tags):
        raise BadSketchError("`tags` is not a list of text")
    sketch, parts = _drawn(fields)
    return Entry(
        name=_name(fields, "key_id") or name,
        sketch=sketch,
        label=_name(fields, "word") if "word" in fields else label,
        tags=tuple(tags),
        note=_field(fields, "note", str) or "",
        parts=parts,
        excluded=_field(fields, "excluded", bool) or False,
        label_source=checked_source("label_source", _field(fields, "label_source", str)),
        imported_label=_name(fields, "imported_label"),
        fields=_meta(fields),
        parts_source=checked_source("parts_source", _field(fields, "parts_source", str)),
        ratings=ratings_from(fields.get(RATINGS_KEY, {})),
    )


def _free_key(key: str, entry: Entry) -> str:
    """A field that is called like one of the format's keys, such as `word`, gets a suffix."""
    if key not in _OWN_KEYS:
        return key
    taken = {key, *entry.fields}
    return next(name for name in numbered_names(key, "{}_{}") if name not in taken)


def _load(line: bytes | str) -> dict[str, Any]:
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        if error.doc.startswith(_NOT_FINITE, error.pos):
            raise NotFiniteError from error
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


def _drawn(fields: dict[str, Any]) -> tuple[Sketch, Parts]:
    encoded = _field(fields, "picture", str)
    picture = decoded_picture(encoded) if encoded else None
    drawing = fields.get("drawing")
    parts: Parts
    if picture and not drawing:
        sketch, parts = Sketch(picture=picture), {}
    elif drawing is None:
        raise BadSketchError("there is no `drawing`")
    else:
        sketch, parts = from_drawing(drawing, picture, is_timed="parts" in fields)
    if picture and "picture_crop" in fields:
        sketch = replace(sketch, crop=_crop(fields["picture_crop"]))
    if fields.get(MEDIUM_KEY):
        sketch = with_medium(sketch, orjson.dumps(fields[MEDIUM_KEY]).decode())
    return sketch, parts or checked_parts(fields.get("parts"), sketch)


def _crop(numbers: Any) -> Crop | None:
    match numbers:
        case [left, top, right, bottom, *turns] if all(type(n) in (int, float) for n in numbers):
            if 0 <= left < right <= 1 and 0 <= top < bottom <= 1 and turns in ([], [1], [2], [3]):
                return crop_of(numbers[:4], int(sum(turns)))
    raise BadSketchError("`picture_crop` is not left, top, right and bottom, from 0 to 1")


def has_drawings(head: bytes) -> bool:
    """Whether a file that starts so is in this form, and not just any table of JSON lines."""
    text = _decoded(head)
    return bool(_OBJECT_START.search(text) and _DRAWING.search(text))


def _decoded(head: bytes) -> str:
    return codecs.decode(head, json.detect_encoding(head), "replace").replace("\r", "\n")


def _lines(stream: io.BufferedReader) -> Iterator[str]:
    head = stream.peek()
    encoding = json.detect_encoding(head)
    # One reason for a file of another kind, instead of one for each of its lines.
    if not _OBJECT_START.search(_decoded(head)):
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

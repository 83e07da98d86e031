"""Which suffix means which format."""

from typing import Any

from sketchstudio.formats import binary, inkml, ndjson, npy, npz, png, svc, svg
from sketchstudio.formats.format import Format
from sketchstudio.formats.tables import TABLE_SUFFIXES

FORMATS: dict[str, Format[Any]] = {
    ".svg": svg.FORMAT,
    ".svgz": svg.FORMAT,
    ".svg.gz": svg.FORMAT,
    ".png": png.FORMAT,
    ".jpg": png.FORMAT,
    ".jpeg": png.FORMAT,
    ".jfif": png.FORMAT,
    ".gif": png.FORMAT,
    ".heic": png.FORMAT,
    ".heif": png.FORMAT,
    ".avif": png.FORMAT,
    ".apng": png.FORMAT,
    ".pdf": png.FORMAT,
    ".bmp": png.FORMAT,
    ".tif": png.FORMAT,
    ".tiff": png.FORMAT,
    ".webp": png.FORMAT,
    ".inkml": inkml.FORMAT,
    ".svc": svc.FORMAT,
    ".ndjson": ndjson.FORMAT,
    ".ndjson.gz": ndjson.FORMAT,
    ".jsonl": ndjson.FORMAT,
    ".jsonl.gz": ndjson.FORMAT,
    ".bin": binary.FORMAT,
    ".npz": npz.FORMAT,
    ".npy": npy.FORMAT,
}
GZIPPED = (".gz", ".svgz")
ZIP = ".zip"
DRAWING_SUFFIXES = (*FORMATS, ZIP)
"""Of the files that hold nothing but drawings."""
_READ = tuple(dict.fromkeys([*FORMATS, *TABLE_SUFFIXES, ".csv.gz", ".tsv.gz", ".json.gz"]))
SUFFIXES = (*_READ, ZIP)
TEXT_TABLE_SUFFIXES = (".txt", ".tab", ".psv", ".dat", ".log")
"""Taken for a table only when the user names the file."""


def suffix_of(name: str) -> str | None:
    """A key in `FORMATS`, or else the suffix of a table."""
    lower = name.lower()
    return next((suffix for suffix in _READ if lower.endswith(suffix)), None)

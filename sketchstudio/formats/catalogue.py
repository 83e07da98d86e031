"""Which suffix means which format."""

from typing import Any

from sketchstudio.formats import binary, inkml, ndjson, npy, npz, png, svc, svg
from sketchstudio.formats.format import Format
from sketchstudio.formats.tables import TABLE_SUFFIXES

_PICTURES = [".png", ".apng", ".jpg", ".jpeg", ".jfif", ".heic", ".heif", ".avif", ".webp", ".gif"]
_PICTURES += [".bmp", ".tif", ".tiff", ".pdf"]
FORMATS: dict[str, Format[Any]] = {
    **dict.fromkeys((".svg", ".svgz", ".svg.gz"), svg.FORMAT),
    **dict.fromkeys(_PICTURES, png.FORMAT),
    **dict.fromkeys((".ndjson", ".ndjson.gz", ".jsonl", ".jsonl.gz"), ndjson.FORMAT),
    ".inkml": inkml.FORMAT,
    ".svc": svc.FORMAT,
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

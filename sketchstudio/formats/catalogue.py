"""Which suffix means which format."""

from typing import Any

from sketchstudio.formats import binary, ndjson, npy, npz, png, svg
from sketchstudio.formats.format import Format

FORMATS: dict[str, Format[Any]] = {
    ".svg": svg.FORMAT,
    ".svgz": svg.FORMAT,
    ".svg.gz": svg.FORMAT,
    ".png": png.FORMAT,
    ".jpg": png.FORMAT,
    ".jpeg": png.FORMAT,
    ".jfif": png.FORMAT,
    ".gif": png.FORMAT,
    ".heic": png.HEIC,
    ".bmp": png.FORMAT,
    ".tif": png.FORMAT,
    ".tiff": png.FORMAT,
    ".webp": png.FORMAT,
    ".ndjson": ndjson.FORMAT,
    ".ndjson.gz": ndjson.FORMAT,
    ".jsonl": ndjson.FORMAT,
    ".bin": binary.FORMAT,
    ".npz": npz.FORMAT,
    ".npy": npy.FORMAT,
}
GZIPPED = (".gz", ".svgz")
ZIP = ".zip"
SUFFIXES = (*FORMATS, ZIP)


def suffix_of(name: str) -> str | None:
    """The key in `FORMATS` for a file of this name."""
    lower = name.lower()
    return next((suffix for suffix in FORMATS if lower.endswith(suffix)), None)

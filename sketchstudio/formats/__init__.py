"""Bytes to sketches and back, a module a format."""

from sketchstudio.formats import ndjson, png, svg
from sketchstudio.formats.catalogue import DRAWING_SUFFIXES, SUFFIXES
from sketchstudio.formats.notices import Note, Notice, Skipped, Unreadable
from sketchstudio.formats.options import ReadOptions
from sketchstudio.formats.sources import read_bytes, read_sources

__all__ = [
    "DRAWING_SUFFIXES",
    "SUFFIXES",
    "Note",
    "Notice",
    "ReadOptions",
    "Skipped",
    "Unreadable",
    "ndjson",
    "png",
    "read_bytes",
    "read_sources",
    "svg",
]

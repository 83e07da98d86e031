"""Bytes to sketches and back, a module a format."""

from sketchstudio.formats import ndjson, png, svg
from sketchstudio.formats.catalogue import SUFFIXES
from sketchstudio.formats.format import Note, Notice, Skipped, Unreadable
from sketchstudio.formats.sources import read_bytes, read_sources

__all__ = [
    "SUFFIXES",
    "Note",
    "Notice",
    "Skipped",
    "Unreadable",
    "ndjson",
    "png",
    "read_bytes",
    "read_sources",
    "svg",
]

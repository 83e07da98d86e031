"""Bytes to sketches and back, a module a format."""

from sketchstudio.formats import ndjson, png, svg
from sketchstudio.formats.format import Unreadable
from sketchstudio.formats.sources import read_bytes, read_sources
from sketchstudio.formats.table import SUFFIXES

__all__ = ["SUFFIXES", "Unreadable", "ndjson", "png", "read_bytes", "read_sources", "svg"]

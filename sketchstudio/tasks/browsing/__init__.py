"""A collection as people read it: its table, its fields' summaries and its thumbnails."""

from sketchstudio.tasks.browsing.frames import AsRead, info, table
from sketchstudio.tasks.browsing.summaries import (
    Histogram,
    Summary,
    ValueCounts,
    histogram,
    summarise,
    value_counts,
    value_text,
)
from sketchstudio.tasks.browsing.thumbnails import thumbnail

__all__ = [
    "AsRead",
    "Histogram",
    "Summary",
    "ValueCounts",
    "histogram",
    "info",
    "summarise",
    "table",
    "thumbnail",
    "value_counts",
    "value_text",
]

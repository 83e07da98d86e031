"""A collection as people read it: its table, its fields' summaries and its thumbnails."""

from sketchstudio.tasks.browsing.frames import info, table
from sketchstudio.tasks.browsing.previews import cleaned_picture, preview
from sketchstudio.tasks.browsing.summaries import (
    Histogram,
    Summary,
    ValueCounts,
    histogram,
    summarise,
    value_counts,
    value_text,
)

__all__ = [
    "Histogram",
    "Summary",
    "ValueCounts",
    "cleaned_picture",
    "histogram",
    "info",
    "preview",
    "summarise",
    "table",
    "value_counts",
    "value_text",
]

"""Changing what a collection says of its sketches: applied tables, notes and crops."""

from sketchstudio.tasks.annotating.applying import AnnotateReport, annotate
from sketchstudio.tasks.annotating.changes import Change, Newer
from sketchstudio.tasks.annotating.cropping import CropReport, Pages, adjust_crops, crop, pages_of
from sketchstudio.tasks.annotating.loading import TablePreview, preview_table
from sketchstudio.tasks.annotating.notes import revise_notes, revised

__all__ = [
    "AnnotateReport",
    "Change",
    "CropReport",
    "Newer",
    "Pages",
    "TablePreview",
    "adjust_crops",
    "annotate",
    "crop",
    "pages_of",
    "preview_table",
    "revise_notes",
    "revised",
]

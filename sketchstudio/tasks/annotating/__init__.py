"""Changing what a collection says of its sketches: applied tables, notes and crops."""

from sketchstudio.tasks.annotating.applying import AnnotateReport, annotate
from sketchstudio.tasks.annotating.cropping import CropReport, Pages, crop, pages_of
from sketchstudio.tasks.annotating.edited_cells import Change
from sketchstudio.tasks.annotating.notes import revise_notes, revised
from sketchstudio.tasks.annotating.preview import TablePreview, preview_table

__all__ = [
    "AnnotateReport",
    "Change",
    "CropReport",
    "Pages",
    "TablePreview",
    "annotate",
    "crop",
    "pages_of",
    "preview_table",
    "revise_notes",
    "revised",
]

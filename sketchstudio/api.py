"""The Python API: the tasks that the window and the command line call. See docs/python.md."""

from sketchstudio.collection import Among, Collection, Search, Where
from sketchstudio.errors import StudioError
from sketchstudio.figures import figure, gallery
from sketchstudio.models.model_file import save_model
from sketchstudio.remote import show
from sketchstudio.result import Note, Result
from sketchstudio.sketch import Entry, Question, Sketch
from sketchstudio.tasks.annotating import annotate, crop
from sketchstudio.tasks.browsing import info, table
from sketchstudio.tasks.classifying import classify
from sketchstudio.tasks.comparing import compare, effect
from sketchstudio.tasks.evaluating import (
    compare_runs,
    evaluate,
    evaluate_model,
    evaluate_predictions,
    saved_runs,
    slices,
)
from sketchstudio.tasks.exploring import make_map, search, similar
from sketchstudio.tasks.exporting import convert, export, export_ratings
from sketchstudio.tasks.importing import get, import_sources
from sketchstudio.tasks.participants import participant
from sketchstudio.tasks.reviewing import audit, suggest, suggest_parts
from sketchstudio.tasks.scores import predict, similarity, similarity_between
from sketchstudio.tasks.styles import styles
from sketchstudio.tasks.team import agreement, ask, erase, merge, ratings, share
from sketchstudio.tasks.training import load_recogniser, split, train
from sketchstudio.tasks.vectors import describe, vectors

__all__ = [
    "Among",
    "Collection",
    "Entry",
    "Note",
    "Question",
    "Result",
    "Search",
    "Sketch",
    "StudioError",
    "Where",
    "agreement",
    "annotate",
    "ask",
    "audit",
    "classify",
    "compare",
    "compare_runs",
    "convert",
    "crop",
    "describe",
    "effect",
    "erase",
    "evaluate",
    "evaluate_model",
    "evaluate_predictions",
    "export",
    "export_ratings",
    "figure",
    "gallery",
    "get",
    "import_sources",
    "info",
    "load_recogniser",
    "make_map",
    "merge",
    "participant",
    "predict",
    "ratings",
    "save_model",
    "saved_runs",
    "search",
    "share",
    "show",
    "similar",
    "similarity",
    "similarity_between",
    "slices",
    "split",
    "styles",
    "suggest",
    "suggest_parts",
    "table",
    "train",
    "vectors",
]

"""The Python API: the tasks that the window and the command line call. See docs/python.md."""

from sketchstudio.collection import Among, Collection, Search, Where
from sketchstudio.errors import StudioError
from sketchstudio.models.model_file import save_model
from sketchstudio.sketch import Entry, Question, Sketch
from sketchstudio.tasks.agreeing import agreement
from sketchstudio.tasks.annotating import annotate
from sketchstudio.tasks.auditing import audit
from sketchstudio.tasks.classifying import classify
from sketchstudio.tasks.comparing.answers import compare
from sketchstudio.tasks.cropping import crop
from sketchstudio.tasks.evaluating import (
    compare_runs,
    evaluate,
    evaluate_model,
    evaluate_predictions,
    saved_runs,
)
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.fields import table
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.library import load_recogniser
from sketchstudio.tasks.mapping import make_map
from sketchstudio.tasks.merging import merge
from sketchstudio.tasks.parts import suggest_parts
from sketchstudio.tasks.rating import export_ratings, ratings
from sketchstudio.tasks.similarity import search, similar
from sketchstudio.tasks.styling import styles
from sketchstudio.tasks.suggesting import suggest
from sketchstudio.tasks.training import train
from sketchstudio.tasks.vectors import describe, vectors

__all__ = [
    "Among",
    "Collection",
    "Entry",
    "Question",
    "Search",
    "Sketch",
    "StudioError",
    "Where",
    "agreement",
    "annotate",
    "audit",
    "classify",
    "compare",
    "compare_runs",
    "crop",
    "describe",
    "evaluate",
    "evaluate_model",
    "evaluate_predictions",
    "export",
    "export_ratings",
    "import_sources",
    "load_recogniser",
    "make_map",
    "merge",
    "ratings",
    "save_model",
    "saved_runs",
    "search",
    "similar",
    "styles",
    "suggest",
    "suggest_parts",
    "table",
    "train",
    "vectors",
]

"""The Python API: the tasks that the window and the command line call. See docs/python.md."""

from sketchstudio.collection import Among, Collection, Search, Where
from sketchstudio.errors import StudioError
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.annotating import annotate
from sketchstudio.tasks.auditing import audit
from sketchstudio.tasks.classifying import classify
from sketchstudio.tasks.evaluating import evaluate
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.fields import table
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.library import load_recogniser
from sketchstudio.tasks.training import train

__all__ = [
    "Among",
    "Collection",
    "Entry",
    "Search",
    "Sketch",
    "StudioError",
    "Where",
    "annotate",
    "audit",
    "classify",
    "evaluate",
    "export",
    "import_sources",
    "load_recogniser",
    "table",
    "train",
]

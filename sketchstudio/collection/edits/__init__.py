"""Everything a user can change. Each call is saved at once, as one undo step.

Each returns its step, or None if it changed nothing.
"""

from sketchstudio.collection.edits.categories import CategoryEdits
from sketchstudio.collection.edits.fields import FieldEdits
from sketchstudio.collection.edits.parts import PartEdits
from sketchstudio.collection.edits.ratings import RatingEdits
from sketchstudio.collection.edits.sketches import SketchEdits


class Edits(SketchEdits, CategoryEdits, FieldEdits, PartEdits, RatingEdits):
    """A collection's `edit`."""

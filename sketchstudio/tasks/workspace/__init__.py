"""Where the window keeps collections and the drawing in progress."""

from sketchstudio.tasks.workspace.drafts import keep_drawing, kept_drawing
from sketchstudio.tasks.workspace.forgetting import forget_drawings
from sketchstudio.tasks.workspace.places import (
    collection_for,
    continue_in,
    named_collection,
    new_collection,
    open_collection,
    save_as,
    starter_collection,
    starter_path,
)

__all__ = [
    "collection_for",
    "continue_in",
    "forget_drawings",
    "keep_drawing",
    "kept_drawing",
    "named_collection",
    "new_collection",
    "open_collection",
    "save_as",
    "starter_collection",
    "starter_path",
]

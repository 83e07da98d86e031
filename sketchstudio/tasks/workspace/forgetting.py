"""Clearing drawings out of every cache."""

import shutil
from collections.abc import Set

from sketchstudio.locations import cache_folder
from sketchstudio.tasks.workspace.drafts import keep_drawing, kept_drawing

_NOT_EMPTIED = ("downloads", "vectors")


def forget_drawings(digests: Set[bytes]) -> None:
    """Delete all that was kept outside collections about the sketches with these digests.

    Vectors are slow to compute, so only theirs go. Any other cache is emptied, as it may hold a
    picture under any key, such as that of a crop that was only tried.
    """
    from sketchstudio.tasks.vectors import forget_vectors  # loads scikit-learn

    for folder in cache_folder().iterdir():
        if folder.is_dir() and folder.name not in _NOT_EMPTIED:
            shutil.rmtree(folder, ignore_errors=True)
    forget_vectors(list(digests))
    if (draft := kept_drawing()) and draft.digest() in digests:
        keep_drawing(None)

"""Which feature sets can be chosen, and what SigLIP 2 still needs before it can be."""

from sketchstudio.features.catalogue import FEATURES
from sketchstudio.features.semantic import (
    DOWNLOAD_SIZE,
    HOW_TO_INSTALL,
    REPOSITORY,
    use_folder,
    what_is_missing,
)

__all__ = [
    "DOWNLOAD_SIZE",
    "HOW_TO_INSTALL",
    "REPOSITORY",
    "usable_features",
    "use_folder",
    "what_is_missing",
]


def usable_features(*, has_strokes: bool) -> dict[str, str]:
    """Names and titles."""
    return {
        name: kind.title for name, kind in FEATURES.items() if has_strokes or not kind.needs_strokes
    }

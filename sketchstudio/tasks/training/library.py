"""The recognisers a user can pick: the shipped ones, their own, and any list of words."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.arguments import checked
from sketchstudio.errors import StudioError
from sketchstudio.features.semantic import embed_words
from sketchstudio.locations import RESOURCES, data_folder, safe_name
from sketchstudio.models.linear import LinearScores
from sketchstudio.models.model_file import SUFFIX, load_model, read_header
from sketchstudio.models.recogniser import Recogniser

SHIPPED = ("network", "fast", "ova-svm")
DEFAULT_MODEL = SHIPPED[0]
_SIGLIP_INVERSE_TEMPERATURE = 113.0  # the scale that SigLIP 2 was trained with


class Listed(NamedTuple):
    name: str
    """What `load_recogniser` takes."""
    title: str
    description: str


def available_models() -> list[Listed]:
    listed = []
    for name in [*SHIPPED, *map(str, sorted(data_folder("models").glob(f"*{SUFFIX}")))]:
        with suppress(StudioError):  # one damaged file must not hide the others
            header = read_header(model_path(name))
            listed.append(Listed(name, header["title"], header["description"]))
    return listed


@checked
def load_recogniser(name: str | Path = DEFAULT_MODEL) -> Recogniser:
    """Load a trained model.

    name: `network`, `fast` or `ova-svm`, the title of one trained in the window, or a file.
    """
    path = model_path(str(name))
    return _load(path, path.stat().st_mtime_ns)


def model_path(name: str) -> Path:
    if name in SHIPPED:
        return shipped_path(name)
    for path in (Path(name), own_path(name)):
        if path.is_file():
            return path.absolute()
    raise StudioError(f"{name}: no such model file; the shipped models are {', '.join(SHIPPED)}")


def shipped_path(name: str) -> Path:
    return RESOURCES / "models" / f"{name}{SUFFIX}"


def own_path(title: str) -> Path:
    return data_folder("models") / f"{safe_name(title)}{SUFFIX}"


def recogniser_of_words(labels: Sequence[str]) -> Recogniser:
    """Tells any labels apart with no training, through SigLIP 2."""
    # It is blind to case, so of two such spellings only the first is kept.
    spellings = {label.strip().lower(): label.strip() for label in reversed(labels)}
    names = np.unique(list(filter(None, spellings.values())))
    if len(names) < 2:
        raise StudioError("give at least two labels to choose between")
    scores = LinearScores.with_weights(
        names, embed_words(names.tolist()), np.zeros(len(names)), _SIGLIP_INVERSE_TEMPERATURE
    )
    return Recogniser("SigLIP 2, from words", "siglip", scores)


@lru_cache(maxsize=4)
def _load(path: Path, modified: int) -> Recogniser:
    """`modified` is part of the cache's key, so that a retrained file is read again."""
    return load_model(path)

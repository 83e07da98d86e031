"""A recogniser on disk: a zip of arrays and one JSON header. Opening it runs no code."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.locations import atomically
from sketchstudio.models.base import Classifier
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.recogniser import Recogniser

SUFFIX = ".sketchmodel"
FORMAT = 1
_ESTIMATORS = {kind.estimator.__name__: kind.estimator for kind in MODELS.values()}
_DAMAGE = (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


def save_model(recogniser: Recogniser, path: Path) -> None:
    classifier = recogniser.classifier
    learned = {key: value for key, value in vars(classifier).items() if key.endswith("_")}
    header = {
        "format": FORMAT,
        "title": recogniser.title,
        "description": recogniser.description,
        "features": recogniser.features,
        "recipe": FEATURES[recogniser.features].recipe,
        "estimator": type(classifier).__name__,
        "parameters": classifier.get_params(),
        "sharpness": recogniser.sharpness,
        "trained_on": recogniser.trained_on,
    }
    arrays: dict[str, Any] = {"header": json.dumps(header), "seen": recogniser.seen}
    for key, value in learned.items():
        if isinstance(value, list):
            arrays |= {f"{key}.{index}": item for index, item in enumerate(value)}
        else:
            arrays[key] = _halved(value.astype(str) if key == "classes_" else value)
    with atomically(path) as staged, staged.open("wb") as file:
        np.savez(file, **arrays)


def load_model(path: Path) -> Recogniser:
    header = read_header(path)
    needed = FEATURES.get(header["features"])
    if (
        needed is None
        or needed.recipe != header["recipe"]
        or header["estimator"] not in _ESTIMATORS
    ):
        raise StudioError(f"{path}: needs a model or features that this version does not have")
    try:
        with np.load(path, allow_pickle=False) as stored:
            return Recogniser(
                header["title"],
                header["features"],
                _restore(_ESTIMATORS[header["estimator"]](**header["parameters"]), stored),
                header["sharpness"],
                header["description"],
                tuple(header["trained_on"]),
                stored["seen"],
            )
    except _DAMAGE as error:
        raise StudioError(f"{path}: the model file is damaged") from error


def read_header(path: Path) -> dict[str, Any]:
    """What a model is, without loading its weights."""
    try:
        with zipfile.ZipFile(path) as archive, archive.open("header.npy") as member:
            header: dict[str, Any] = json.loads(str(np.load(member, allow_pickle=False)))
        newer = header["format"] > FORMAT
    except OSError as error:
        raise StudioError(f"{path}: {error.strerror}") from error
    except _DAMAGE as error:
        raise StudioError(f"{path}: not a Sketch Studio model file") from error
    if newer:
        raise StudioError(f"{path}: made by a newer version of Sketch Studio")
    return header


def _restore(classifier: Classifier, stored: Any) -> Classifier:
    for name in stored.files:
        key, in_list, _ = name.partition(".")
        if key.endswith("_") and not key.startswith("_"):
            value = stored[name]
            value = value.astype(np.float32) if value.dtype == np.float16 else value
            value = value if value.ndim else value.item()
            setattr(classifier, key, [*getattr(classifier, key, []), value] if in_list else value)
    return classifier


def _halved(value: Any) -> Any:
    """Feature vectors have half precision, so storing them that way loses nothing."""
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        with np.errstate(over="ignore"):
            half = value.astype(np.float16)
        return half if np.array_equal(half, value) else value
    return value

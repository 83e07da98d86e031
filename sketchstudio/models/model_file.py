"""A recogniser on disk: a zip of arrays and one JSON header. Opening it runs no code."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from sketchstudio.arguments import checked
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FEATURES, feature_set
from sketchstudio.locations import atomically
from sketchstudio.models.base import Classifier
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.models.records import RECORDS, Record

SUFFIX = ".sketchmodel"
FORMAT = 1
_HEADER: dict[str, type | tuple[type, ...]] = {
    "title": str,
    "description": str,
    "features": str,
    "recipe": str,
    "estimator": str,
    "parameters": dict,
    "sharpness": (int, float),  # the inverse temperature
    "trained_on": list,
}


@checked
def save_model(recogniser: Recogniser, path: Path | str) -> None:
    """Write a trained model to a `.sketchmodel` file, which `load_recogniser` reads."""
    classifier = recogniser.classifier
    kind = next((k for k, each in RECORDS.items() if each.estimator is type(classifier)), None)
    if kind is None:
        raise StudioError(f"a model file cannot hold a {type(classifier).__name__}")
    header = {
        "format": FORMAT,
        "title": recogniser.title,
        "description": recogniser.description,
        "features": recogniser.features,
        "recipe": feature_set(recogniser.features).recipe,
        "estimator": kind,
        "parameters": {name: getattr(classifier, name) for name in RECORDS[kind].parameters},
        "sharpness": classifier.inverse_temperature_,
        "trained_on": recogniser.trained_on,
        "aliases": dict(recogniser.aliases),
    }
    arrays: dict[str, Any] = {
        "header": json.dumps(header),
        "seen": recogniser.seen,
        "fingerprints": recogniser.fingerprints,
        "classes_": classifier.classes_.astype(str),
    }
    if recogniser.unknown_weights is not None:
        arrays["unknown_weights"] = recogniser.unknown_weights
    for name, attribute in RECORDS[kind].arrays.items():
        value = getattr(classifier, attribute, None)
        if isinstance(value, list):
            arrays |= {f"{name}.{index}": item for index, item in enumerate(value)}
        elif value is not None:
            arrays[name] = _halved(value)
    with atomically(Path(path)) as staged, staged.open("wb") as file:
        np.savez(file, **arrays)


def load_model(path: Path | str) -> Recogniser:
    header = read_header(path)
    features = header["features"]
    known = features in FEATURES and FEATURES[features].recipe == header["recipe"]
    if not known or header["estimator"] not in RECORDS:
        raise StudioError(f"{path}: needs a model or features that this version does not have")
    with _reading(path, "the model file is damaged"), np.load(path, allow_pickle=False) as stored:
        classifier = _restore(RECORDS[header["estimator"]], header, stored)
        unknown_weights = None
        if "unknown_weights" in stored:
            unknown_weights = _numbers(stored["unknown_weights"])
            unknown_weights = unknown_weights.reshape(classifier.n_features_in_ + 1)
        fingerprints = stored.get("fingerprints", np.empty(0, np.uint64))  # 0.2.0 stored none
        return Recogniser(
            header["title"],
            features,
            classifier,
            header["description"],
            tuple(map(str, header["trained_on"])),
            stored["seen"].astype(np.int64, casting="safe"),
            unknown_weights,
            {str(alias): str(name) for alias, name in header.get("aliases", {}).items()},
            fingerprints=fingerprints.astype(np.uint64, casting="safe").reshape(4, -1),
        )


def read_header(path: Path | str) -> dict[str, Any]:
    """What a model is, without loading its weights."""
    with _reading(path, "not a Sketch Studio model file"):
        with zipfile.ZipFile(path) as archive, archive.open("header.npy") as member:
            header: dict[str, Any] = json.loads(str(np.load(member, allow_pickle=False)))
        is_newer = header["format"] > FORMAT
    if is_newer:
        raise StudioError(f"{path}: made by a newer version of Sketch Studio")
    if not all(isinstance(header.get(key), kind) for key, kind in _HEADER.items()):
        raise StudioError(f"{path}: the model file is damaged")
    return header


@contextmanager
def _reading(path: Path | str, problem: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise StudioError(f"{path}: {error.strerror}") from error
    except Exception as error:  # zipfile, zlib, numpy and scipy each fail in ways of their own
        raise StudioError(f"{path}: {problem}") from error


def _restore(record: Record, header: dict[str, Any], stored: Mapping[str, Any]) -> Classifier:
    """Scores one vector, so that a model which loads also works."""
    classifier = record.estimator(**{key: header["parameters"][key] for key in record.parameters})
    classifier.classes_ = stored["classes_"].astype(str)
    classifier.inverse_temperature_ = float(header["sharpness"])
    for name, attribute in record.arrays.items():
        if name in stored:
            setattr(classifier, attribute, _numbers(stored[name]))
        elif length := sum(key.startswith(f"{name}.") for key in stored):
            setattr(classifier, attribute, [_numbers(stored[f"{name}.{i}"]) for i in range(length)])
    classifier.n_features_in_ = record.dimensions(classifier)
    if not record.is_sound(classifier):
        raise ValueError("an index is out of range")
    with np.errstate(all="ignore"):
        trial = classifier.predict_proba(np.zeros((1, classifier.n_features_in_)))
    if trial.shape != (1, *classifier.classes_.shape) or not np.isfinite(trial).all():
        raise ValueError("the arrays do not fit each other")
    return classifier


def _numbers(array: Any) -> Any:
    if array.dtype == np.float16:
        array = array.astype(np.float32)
    if not np.isfinite(array).all():
        raise ValueError("a weight is not a number")
    return array if array.ndim else array.item()


def _halved(value: Any) -> Any:
    """Feature vectors have half precision, so storing them that way loses nothing."""
    if isinstance(value, np.ndarray) and value.dtype == np.float32:
        with np.errstate(over="ignore"):
            half = value.astype(np.float16)
        return half if np.array_equal(half, value) else value
    return value

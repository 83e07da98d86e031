"""What every feature set can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from sketchstudio.arrays import Floats, Mask, Pixels
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink


class Features(TransformerMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn transformer from sketches to vectors. None needs fitting."""

    def fit(self, X: object = None, y: object = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @abstractmethod
    def transform(self, X: Sequence[Sketch]) -> Floats:
        """(n, dimensions) float32 vectors of about unit length."""

    @abstractmethod
    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        """(covers, dimensions) the sketch's vector with each (256, 256) area of its ink hidden."""


class InkFeatures(Features):
    """Features that see only the ink, and so serve strokes and pictures alike."""

    @abstractmethod
    def describe(self, ink: Pixels) -> Floats:
        """The vector of one (256, 256) ink."""

    def transform(self, X: Sequence[Sketch]) -> Floats:
        return rounded(self.describe(ink(sketch)) for sketch in X)

    def transform_covered(self, sketch: Sketch, covers: Sequence[Mask]) -> Floats:
        whole = ink(sketch)
        return rounded(self.describe(whole * ~cover) for cover in covers)


def rounded(vectors: Iterable[Floats]) -> Floats:
    """Stack at half precision, which caches store, so that cached and fresh vectors are equal."""
    return np.array(list(vectors), np.float16).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    """Scale along the last axis to length 1. Zero stays zero."""
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))

"""A trained model with all it needs to go from a sketch to a guess."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import StudioError
from sketchstudio.features.base import Features
from sketchstudio.features.catalogue import feature_set
from sketchstudio.features.fingerprints import belongs_to
from sketchstudio.models.base import Classifier
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink

SURE = 0.5
"""Below this the best guess is more likely wrong than right."""


class Guess(NamedTuple):
    label: str
    probability: float


@dataclass(frozen=True, eq=False)
class Recogniser:
    title: str
    features: str
    classifier: Classifier
    description: str = ""
    trained_on: tuple[str, ...] = ()
    """Public data sets, whose training sketches have shipped fingerprints."""
    seen: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The `short_digests` of any other training sketches."""

    @property
    def categories(self) -> list[str]:
        return [str(label) for label in self.classifier.classes_]

    @property
    def transformer(self) -> Features:
        return feature_set(self.features).transformer

    def probabilities(self, vectors: Floats) -> Floats:
        """(n, categories) from (n, d) vectors of this model's features."""
        if vectors.shape[1] != self.classifier.n_features_in_:
            raise StudioError(f"{self.title}: the model does not fit its {self.features} features")
        return self.classifier.predict_proba(vectors)

    def guess(self, sketches: Sequence[Sketch], top: int = 5) -> list[list[Guess]]:
        """Each sketch's likeliest categories, best first."""
        return self.guess_vectors(self.transformer.transform(sketches), top)

    def guess_vectors(self, vectors: Floats, top: int = 5) -> list[list[Guess]]:
        return ranked(self.categories, self.probabilities(vectors), top)

    def has_seen(self, sketch: Sketch) -> bool:
        """Whether it, or its features, learned this sketch's label: then a guess proves nothing."""
        data_sets = {*self.trained_on, *feature_set(self.features).trained_on}
        if short_digests([sketch.digest()])[0] in self.seen:
            return True
        return bool(data_sets) and belongs_to(ink(sketch), data_sets)


def ranked(categories: Sequence[str], probabilities: Floats, top: int) -> list[list[Guess]]:
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
    return [
        [Guess(categories[i], float(row[i])) for i in best]
        for row, best in zip(probabilities, order, strict=True)
    ]


def short_digests(digests: Iterable[bytes]) -> Ints:
    return np.frombuffer(b"".join(digest[:8] for digest in digests), "<i8")

"""A trained model with all it needs to go from a sketch to a guess."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logsumexp, softmax

from sketchstudio.arguments import checked
from sketchstudio.arrays import Floats, Ints
from sketchstudio.errors import StudioError
from sketchstudio.features.base import Features
from sketchstudio.features.catalogue import feature_set
from sketchstudio.features.fingerprints import belongs_to, fingerprint, is_among
from sketchstudio.models.base import Classifier
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink

SURE = 0.5
"""Below this the best guess is more likely wrong than right."""


class Guess(NamedTuple):
    label: str
    probability: float


class Recognition(NamedTuple):
    guesses: list[Guess]
    """Best first. Their probabilities suppose that the sketch shows one of the categories."""
    unknown: float
    """The probability that it shows none of them. Zero from a model that never learned that."""

    @property
    def overall(self) -> list[Guess]:
        """The guesses, allowing for the chance that it is none of the categories."""
        return [Guess(label, p * (1 - self.unknown)) for label, p in self.guesses]

    @property
    def is_sure(self) -> bool:
        return self.overall[0].probability >= SURE

    @property
    def is_unknown(self) -> bool:
        return self.unknown > 1 - SURE


@dataclass(frozen=True, eq=False)
class Recogniser(Result):
    """A trained model, which guesses what sketches show."""

    title: str
    features: str
    classifier: Classifier
    description: str = ""
    trained_on: tuple[str, ...] = ()
    """Public data sets, whose training sketches have shipped fingerprints."""
    seen: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The `short_digests` of any other training sketches."""
    unknown_weights: Floats | None = None
    """(d + 1,) weights and then a bias, which score "nothing I know" like one more category."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names for categories, each with the classifier's own."""
    columns: Mapping[str, int] | None = None
    """The names to answer with, each with its column of the classifier's. None: all its own."""
    fingerprints: Ints = field(default_factory=lambda: np.empty((4, 0), np.uint64))
    """(4, n) of the inks of some or all in `seen`, by which they are known in another form."""
    model: str = ""
    """Its kind's name in the catalogue, if it has just been trained."""
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        return self.title

    @property
    def method(self) -> str:
        return self.description

    def records(self) -> list[Record]:
        return [{"model": self.model, "features": self.features, "description": self.description}]

    @property
    def categories(self) -> list[str]:
        return list(self.columns or map(str, self.classifier.classes_))

    @property
    def transformer(self) -> Features:
        return feature_set(self.features).transformer

    @property
    def data_sets(self) -> tuple[str, ...]:
        """The public data sets that it or its features learned from."""
        return tuple(sorted({*self.trained_on, *feature_set(self.features).trained_on}))

    def knows(self, labels: Iterable[str]) -> dict[str, int]:
        """The labels that name a category, however spelled, each with the classifier's column."""
        own = {str(name): column for column, name in enumerate(self.classifier.classes_)}
        exact = {alias: own[name] for alias, name in self.aliases.items() if name in own} | own
        loose = {plain_name(name): column for name, column in exact.items()}
        found: dict[int, str] = {}
        for label in sorted(labels, key=lambda label: (label not in own, label)):
            if (column := exact.get(label, loose.get(plain_name(label)))) is not None:
                found.setdefault(column, label)
        return {label: column for column, label in sorted(found.items())}

    def among(self, labels: Sequence[str]) -> Self:
        """The same model, choosing only among these categories, and spelling them as given."""
        columns = self.knows(labels)
        if strange := [
            label for label in labels if label not in columns and not self.knows([label])
        ]:
            close = get_close_matches(strange[0].lower(), self.categories, 1)
            hint = f"; did you mean “{close[0]}”?" if close else ""
            raise StudioError(f"{self.title} does not know “{'”, “'.join(strange)}”{hint}")
        if len(columns) < 2:
            raise StudioError("give at least two categories to choose among")
        return replace(self, columns=columns)

    def spelled_like(self, labels: Iterable[str]) -> Self:
        """The same model, calling categories what these labels call them."""
        spellings = {column: label for label, column in self.knows(labels).items()}
        columns = self.columns or {name: i for i, name in enumerate(self.categories)}
        return replace(self, columns={spellings.get(i, name): i for name, i in columns.items()})

    def probabilities(self, vectors: Floats) -> Floats:
        """(n, categories) from (n, d) vectors of this model's features. Rows add up to 1."""
        return self.assess(vectors)[0]

    def assess(self, vectors: Floats) -> tuple[Floats, Floats]:
        """The `probabilities`, and (n,) the probability that each is none of the categories."""
        if vectors.shape[1] != self.classifier.n_features_in_:
            raise StudioError(f"{self.title}: the model does not fit its {self.features} features")
        scale = self.classifier.inverse_temperature_
        logits = scale * self.classifier.scores(vectors).astype(np.float64)
        if self.columns:
            logits = logits[:, list(self.columns.values())]
        unknown = np.zeros(len(vectors))
        if self.unknown_weights is not None:
            nothing = vectors @ self.unknown_weights[:-1] + self.unknown_weights[-1]
            unknown = expit(scale * nothing - logsumexp(logits, axis=1))
        return softmax(logits, axis=1), unknown

    def recognise(self, sketches: Sequence[Sketch], top: int = 5) -> list[Recognition]:
        return self.recognise_vectors(self.transformer.transform(sketches), top)

    def recognise_vectors(self, vectors: Floats, top: int = 5) -> list[Recognition]:
        probabilities, unknown = self.assess(vectors)
        return list(map(Recognition, ranked(self.categories, probabilities, top), unknown.tolist()))

    @checked
    def guess(self, sketches: Sequence[Sketch], top: int = 5) -> list[list[Guess]]:
        """Each sketch's likeliest categories, best first."""
        return self.guess_vectors(self.transformer.transform(sketches), top) if sketches else []

    def guess_vectors(self, vectors: Floats, top: int = 5) -> list[list[Guess]]:
        return ranked(self.categories, self.probabilities(vectors), top)

    def has_seen(self, sketch: Sketch) -> bool:
        """Whether it, or its features, learned this sketch's label: then a guess proves nothing."""
        is_identical = short_digests([sketch.digest()])[0] in self.seen
        return is_identical or self.has_seen_ink(fingerprint(ink(sketch)))

    def has_seen_ink(self, bits: Ints) -> bool:
        """The same, by the fingerprint of a sketch's ink."""
        return is_among(bits, self.fingerprints) or belongs_to(bits, self.data_sets)


def ranked(categories: Sequence[str], probabilities: Floats, top: int) -> list[list[Guess]]:
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
    best = np.take_along_axis(probabilities, order, axis=1)
    return [
        [Guess(categories[column], value) for column, value in zip(columns, values, strict=True)]
        for columns, values in zip(order.tolist(), best.tolist(), strict=True)
    ]


def short_digests(digests: Iterable[bytes]) -> Ints:
    return np.frombuffer(b"".join(digest[:8] for digest in digests), "<i8")


def plain_name(name: str) -> str:
    """Equal for the spellings of one category, such as `Alarm clock` and `alarm_clock`."""
    return re.sub(r"[\s_-]", "", name.casefold())

"""Suggested labels for the sketches that have none, and clusters of them to name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.spreading import clusters, spread_labels
from sketchstudio.arrays import Floats, Ints, Labels, Mask, numbered, take_highest
from sketchstudio.collection import (
    INCLUDED,
    UNLABELLED,
    Collection,
    Columns,
    Filter,
    Ids,
    conditions,
)
from sketchstudio.features.catalogue import feature_set
from sketchstudio.models.recogniser import Guess, Recogniser
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.training import load_recogniser, recogniser_of_words
from sketchstudio.tasks.vectors import (
    data_sets_behind,
    is_in_sample,
    learned_features,
    vector_batches,
    vectors_of,
)
from sketchstudio.wording import count

OWN_LABELS = "own labels"
ACCEPTED_TRUST = 0.3
"""What a label that was accepted from a model counts for, beside one that a person gave."""
_SAVED = "suggestion"
_MOST_LABELLED, _MOST_UNLABELLED = 6_000, 2_000  # few enough to learn again after every page
_TOP = 5


class Guesses(Mapping[int, list[Guess]]):
    """By id, best first. They are kept as arrays, as there may be millions."""

    def __init__(self, ids: Ints, labels: Labels, probabilities: Floats) -> None:
        self.labels, self.probabilities = labels, probabilities
        self._rows = {sketch_id: row for row, sketch_id in enumerate(ids.tolist())}

    def __getitem__(self, sketch_id: int) -> list[Guess]:
        row = self._rows[sketch_id]
        return list(map(Guess, self.labels[row], self.probabilities[row].tolist()))

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


class Suggestions(NamedTuple):
    guesses: Mapping[int, list[Guess]]
    method: str


class _Suggester(NamedTuple):
    categories: Sequence[str]
    features: str
    probabilities: Callable[[Floats], Floats]
    data_sets: tuple[str, ...]
    method: str

    @classmethod
    def of(cls, model: Recogniser, method: str) -> "_Suggester":
        data_sets = data_sets_behind(model)
        return cls(model.categories, model.features, model.probabilities, data_sets, method)


def suggest(
    collection: Collection,
    ids: Ids | None = None,
    source: str | Sequence[str] = OWN_LABELS,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Suggestions:
    """From all the labels so far, from a model by name, or from a list of words. Changes no label.

    Without `ids` it is for every unlabelled sketch of the scope, and the best guesses are kept as
    the fields `suggestion.label` and `suggestion.probability`.
    """
    provenance = collection.results.provenance(INCLUDED, ["label"]) if ids is None else None
    wanted = collection.ids(conditions(where, UNLABELLED, INCLUDED)) if ids is None else ids
    wanted = np.asarray(wanted, np.int64)
    if not len(wanted):
        return Suggestions({}, "There are no unlabelled sketches.")
    suggester = _suggester(collection, source, progress.part(0, 0.5))
    guesses, method = _guess(collection, wanted, suggester, progress.part(0.5, 1)), suggester.method
    if is_in_sample(collection, wanted, suggester.data_sets):
        method += " In-sample: the network was trained on these sketches."
    if provenance:
        best = {"label": guesses.labels[:, 0], "probability": guesses.probabilities[:, 0].round(6)}
        columns = Columns(wanted, best)
        collection.results.save(
            _SAVED, "", {"method": method}, {}, provenance, columns=columns, name=_SAVED
        )
    return Suggestions(guesses, method)


def clusters_to_name(
    collection: Collection, ids: Ids, progress: Progress = SILENT
) -> list[list[int]]:
    """Groups of these sketches that look alike, each with its most typical first."""
    some = scattered(np.asarray(ids, np.int64))[:_MOST_UNLABELLED]
    vectors = vectors_of(collection, some, learned_features(collection), progress)
    return [some[rows].tolist() for rows in clusters(vectors)]


def scattered(ids: Ints) -> Ints:
    """In an order whose start is an even sample, and stays much the same as ids come and go."""
    return ids[_scatter(ids)]


def _scatter(ids: Ints) -> Ints:
    return np.argsort(ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))


def _guess(collection: Collection, ids: Ints, suggester: _Suggester, progress: Progress) -> Guesses:
    columns, values = [], []
    for _, vectors in vector_batches(collection, ids, suggester.features, progress):
        probabilities = suggester.probabilities(vectors)
        best, highest = take_highest(probabilities, min(_TOP, len(suggester.categories)))
        columns.append(best)
        values.append(highest)
    labels = np.array(suggester.categories, object)[np.vstack(columns)]
    return Guesses(ids, labels, np.vstack(values))


def _suggester(
    collection: Collection, source: str | Sequence[str], progress: Progress
) -> _Suggester:
    if not isinstance(source, str):
        known = {name.casefold(): name for name in collection.overview().categories}
        words = [known.get(word.strip().casefold(), word) for word in source]
        return _Suggester.of(recogniser_of_words(words), "Suggested by SigLIP 2 from your list.")
    if source != OWN_LABELS:
        recogniser = load_recogniser(source)
        return _Suggester.of(recogniser, f"Suggested by {recogniser.title}.")
    ids, labels = collection.labelled()
    if len(set(labels)) < 2:
        method = "Suggested by the shipped network, until two categories have labels."
        return _Suggester.of(load_recogniser(), method)
    return _learned(collection, ids, labels, progress)


def _learned(collection: Collection, ids: Ints, labels: Labels, progress: Progress) -> _Suggester:
    """The unlabelled come from the whole collection: a scope may hold only one category."""
    categories, targets = numbered(labels)
    accepted = np.isin(ids, collection.ids("label_source=model"))
    kept = _evenly(ids, targets, accepted)[: max(_MOST_LABELLED, len(categories))]
    others = scattered(collection.ids([UNLABELLED, INCLUDED]))[:_MOST_UNLABELLED]
    features = learned_features(collection)
    model = spread_labels(
        vectors_of(collection, np.append(ids[kept], others), features, progress.part(0, 0.9)),
        np.append(targets[kept], np.full(len(others), -1)),
        np.append(np.where(accepted[kept], ACCEPTED_TRUST, 1), np.zeros(len(others))),
        progress.part(0.9, 1),
    )
    sampled = f"{len(kept):,} of " if len(kept) < len(ids) else ""
    taught = f"{sampled}{count(len(ids), 'label')} and {len(others):,} unlabelled"
    method = f"Learned from {taught}, by {features} features."
    data_sets = feature_set(features).trained_on
    return _Suggester(categories.tolist(), features, model.probabilities, data_sets, method)


def _evenly(ids: Ints, targets: Ints, accepted: Mask) -> Ints:
    """Rows in an order in which the categories take turns, with people's labels first."""
    rows = _scatter(ids)
    rows = rows[np.lexsort((accepted[rows], targets[rows]))]
    turn = np.arange(len(rows)) - np.searchsorted(targets[rows], targets[rows])
    return rows[np.argsort(turn, kind="stable")]

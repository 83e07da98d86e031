"""Suggested labels for the sketches that have none, and clusters of them to name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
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
    Provenance,
    conditions,
)
from sketchstudio.features.catalogue import feature_set
from sketchstudio.models.recogniser import Guess, Recogniser
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, left_out
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import load_recogniser, recogniser_of_words
from sketchstudio.tasks.vectors import (
    FAST,
    default_features,
    has_vector,
    is_in_sample,
    vector_batches,
    vectors_of,
)
from sketchstudio.wording import count

OWN_LABELS = "own labels"
ACCEPTED_TRUST = 0.3
"""What a label that was accepted from a model counts for, beside one that a person gave."""
_MOST_LABELLED, _MOST_UNLABELLED = 6_000, 2_000  # few enough to learn again after every page
_TOP = 5


class Guesses(Mapping[int, list[Guess]]):
    """Each id's guesses, best first. They are kept as arrays, as there may be millions."""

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Suggestions(Kept):
    """Likely labels for unlabelled sketches."""

    kind = "suggestion"

    guesses: Guesses = field(metadata=FIELDS_ONLY)

    def __str__(self) -> str:
        return f"Suggested labels for {count(len(self.guesses), 'sketch')}"

    def records(self) -> Iterator[Record]:
        names = self.collection.values("name", list(self.guesses))
        for name, (best, *_) in zip(names, self.guesses.values(), strict=True):
            yield {"name": name, "label": best.label, "probability": round(best.probability, 6)}

    def columns(self) -> Columns:
        labels, probabilities = self.guesses.labels[:, 0], self.guesses.probabilities[:, 0]
        return Columns(list(self.guesses), {"label": labels, "probability": probabilities.round(6)})


class _Suggester(NamedTuple):
    categories: Sequence[str]
    features: str
    probabilities: Callable[[Floats], Floats]
    data_sets: tuple[str, ...]
    method: str

    @classmethod
    def of(cls, model: Recogniser, method: str) -> "_Suggester":
        def overall(vectors: Floats) -> Floats:
            """As Draw shows them: a scribble must not rank among the surest."""
            probabilities, unknown = model.assess(vectors)
            return probabilities * (1 - unknown[:, None])

        return cls(model.categories, model.features, overall, model.data_sets, method)


@task(source="model")
def suggest(
    collection: Collection,
    model: str | Path | Sequence[str] = OWN_LABELS,
    *,
    where: Filter = None,
    progress: Progress = SILENT,
) -> Suggestions:
    """Suggest labels for the unlabelled sketches, and fill `suggestion.label`. No label changes.

    model: a trained model, or a list of words for SigLIP 2 to choose among. By default it learns
        from all the labels so far, even those outside `where`.
    where: which sketches.
    """
    provenance = collection.results.provenance(INCLUDED, ["label"])
    ids = collection.ids(conditions(where, UNLABELLED, INCLUDED))
    found = suggest_for(collection, ids, str(model) if isinstance(model, Path) else model, progress)
    return replace(found, provenance=provenance).save() if len(ids) else found


def suggest_for(
    collection: Collection,
    ids: Ids,
    source: str | Sequence[str] = OWN_LABELS,
    progress: Progress = SILENT,
) -> Suggestions:
    """Suggestions for these sketches, which are not saved."""
    asked, ids = len(ids), _with_ink(collection, ids)
    notes = [left_out(asked - len(ids), "with no lines")] if asked > len(ids) else []
    guesses = Guesses(ids, np.empty((0, 1), object), np.empty((0, 1)))
    method = "There are no unlabelled sketches."
    if len(ids):
        suggester = _suggester(collection, source, progress.part(0, 0.5))
        guesses = _guess(collection, ids, suggester, progress.part(0.5, 1))
        method = suggester.method
        if is_in_sample(collection, ids, suggester.data_sets):
            notes.append(Note("in_sample", "In-sample: the network was trained on these sketches."))
    return Suggestions(
        collection=collection,
        provenance=Provenance((), (), ""),
        name=Suggestions.kind,
        method=method,
        notes=tuple(notes),
        guesses=guesses,
    )


def clusters_to_name(
    collection: Collection, ids: Ids, progress: Progress = SILENT
) -> list[list[int]]:
    """Groups of these sketches that look alike, each with its most typical first."""
    some = _sample(collection, ids)
    vectors = vectors_of(collection, some, default_features(collection), progress)
    return [some[rows].tolist() for rows in clusters(vectors)]


def _with_ink(collection: Collection, ids: Ids) -> Ints:
    some = np.asarray(ids, np.int64)
    return some[has_vector(collection, some, FAST)]


def _sample(collection: Collection, ids: Ids) -> Ints:
    return scattered(_with_ink(collection, ids))[:_MOST_UNLABELLED]


def scattered(ids: Ints) -> Ints:
    """The ids in an order whose start is an even sample, and changes little as ids come and go."""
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
    has_ink = has_vector(collection, ids, FAST)
    ids, labels = ids[has_ink], labels[has_ink]
    if len(set(labels)) < 2:
        method = "Suggested by the shipped network, until two categories have labels."
        return _Suggester.of(load_recogniser(), method)
    return _learned(collection, ids, labels, progress)


def _learned(collection: Collection, ids: Ints, labels: Labels, progress: Progress) -> _Suggester:
    """The unlabelled come from the whole collection: a scope may hold only one category."""
    categories, targets = numbered(labels)
    accepted = np.isin(ids, collection.ids("label_source=model"))
    kept = _evenly(ids, targets, accepted)[: max(_MOST_LABELLED, len(categories))]
    others = _sample(collection, collection.ids([UNLABELLED, INCLUDED]))
    features = default_features(collection, worth_a_wait=True)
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

"""Suggested labels for the sketches that have none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.collection import INCLUDED, UNLABELLED, Collection, Columns, Filter, conditions
from sketchstudio.models.recogniser import Guess, Recogniser
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.library import load_recogniser, recogniser_of_words
from sketchstudio.tasks.seen import data_sets_behind, is_in_sample
from sketchstudio.tasks.training import train
from sketchstudio.tasks.vectors import vector_batches
from sketchstudio.wording import count

OWN_LABELS = "own labels"
_SAVED = "suggestion"
_LEARN_FROM = 6_000  # few enough to learn again every few labels


class Suggestions(NamedTuple):
    guesses: dict[int, list[Guess]]
    """By id, best first."""
    method: str


def suggest(
    collection: Collection,
    ids: Sequence[int] | None = None,
    source: str | Sequence[str] = OWN_LABELS,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Suggestions:
    """From all the labels so far, from a model by name, or from a list of words. Changes no label.

    Without `ids` it is for every unlabelled sketch of the scope, and the best guesses are kept as
    the fields `suggestion.label` and `suggestion.probability`.
    """
    if ids is not None:
        return _suggest(collection, list(ids), source, progress)
    basis = collection.results.basis(INCLUDED, ["label"])
    unlabelled = collection.ids(conditions(where, UNLABELLED, INCLUDED)).tolist()
    if not unlabelled:
        return Suggestions({}, "There are no unlabelled sketches.")
    found = _suggest(collection, unlabelled, source, progress)
    labels, probabilities = zip(*(best for best, *_ in found.guesses.values()), strict=True)
    columns = Columns(unlabelled, {"label": labels, "probability": np.round(probabilities, 6)})
    summary = {"method": found.method}
    collection.results.save(_SAVED, "", summary, {}, basis, columns=columns, name=_SAVED)
    return found


def _suggest(
    collection: Collection, ids: list[int], source: str | Sequence[str], progress: Progress
) -> Suggestions:
    recogniser, method = _suggester(collection, source, progress.part(0, 0.5))
    wanted, guesses = np.array(ids, np.int64), []
    for _, vectors in vector_batches(
        collection, wanted, recogniser.features, progress.part(0.5, 1)
    ):
        guesses += recogniser.guess_vectors(vectors)
    if is_in_sample(collection, wanted, data_sets_behind(recogniser)):
        method += " In-sample: it was trained on these sketches."
    return Suggestions(dict(zip(ids, guesses, strict=True)), method)


def _suggester(
    collection: Collection, source: str | Sequence[str], progress: Progress
) -> tuple[Recogniser, str]:
    if not isinstance(source, str):
        known = {name.casefold(): name for name in collection.overview().categories}
        words = [known.get(word.strip().casefold(), word) for word in source]
        return recogniser_of_words(words), "Suggested by SigLIP 2 from your list."
    if source != OWN_LABELS:
        recogniser = load_recogniser(source)
        return recogniser, f"Suggested by {recogniser.title}."
    labels = collection.labelled()[1]
    if len(set(labels)) < 2:
        method = "Suggested by the shipped network, until two categories have labels."
        return load_recogniser(), method
    learned = train(collection, limit=_LEARN_FROM, progress=progress)
    sampled = f"a sample of {_LEARN_FROM:,} of " if len(labels) > _LEARN_FROM else ""
    return learned, f"Learned from {sampled}{count(len(labels), 'label')} so far."

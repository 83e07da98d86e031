"""Suggested labels for the sketches that have none."""

from collections.abc import Sequence
from typing import NamedTuple

from sketchstudio.collection import Collection
from sketchstudio.models.recogniser import Guess, Recogniser
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.library import load_recogniser, recogniser_of_words
from sketchstudio.tasks.training import train
from sketchstudio.tasks.vectors import is_in_sample, vectors_of
from sketchstudio.wording import count

OWN_LABELS = "own labels"
_LEARN_FROM = 6_000  # few enough to learn again every few labels


class Suggestions(NamedTuple):
    guesses: dict[int, list[Guess]]
    method: str


def suggest(
    collection: Collection,
    ids: Sequence[int],
    source: str | Sequence[str] = OWN_LABELS,
    progress: Progress = SILENT,
) -> Suggestions:
    """For unlabelled sketches: from the labels so far, from a model by name, or a list of words."""
    recogniser, method = _suggester(collection, source, progress.part(0, 0.5))
    vectors = vectors_of(collection, ids, recogniser.features, progress.part(0.5, 1))
    guesses = dict(zip(ids, recogniser.guess_vectors(vectors), strict=True))
    if is_in_sample(collection, recogniser.trained_on):
        method += " In-sample: it was trained on sketches of this collection."
    elif source == OWN_LABELS or not isinstance(source, str):
        best = ((sketch_id, *each[0]) for sketch_id, each in guesses.items())
        collection.results.save_guesses(best, recogniser.title)
    return Suggestions(guesses, method)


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
        return (
            load_recogniser(),
            "Suggested by the shipped network, until two categories have labels.",
        )
    learned = train(collection, limit=_LEARN_FROM, progress=progress)
    return learned, f"Learned from {count(min(len(labels), _LEARN_FROM), 'label')} so far."

"""Suggested parts, learned for each category from its sketches that have parts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.part_model import MOST_PIECES, Example, PartModel
from sketchstudio.collection import (
    INCLUDED,
    WITH_STROKES,
    Collection,
    Filter,
    Ids,
    Where,
    conditions,
)
from sketchstudio.models.recogniser import Guess
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result, left_out
from sketchstudio.sketch import Entry
from sketchstudio.sketch.parts import Piece, pieces_of
from sketchstudio.tasks.reviewing.suggesting import scattered
from sketchstudio.tasks.task import task
from sketchstudio.wording import count, some_of
from sketchstudio.workers import batched

NOT_DONE = Where("parts_done", "=", False)
PartGuesses = Mapping[Piece, Guess]
"""For each piece of one sketch."""
_HAS_PARTS = Where("parts", "!=", None)
_MOST_EXAMPLES, _MOST_PIECES_LEARNED = 1_000, 10_000
_ALWAYS_RELEARN_UP_TO, _RELEARN_AFTER_GROWTH = 100, 0.05
_AT_A_TIME = 300


class SuggestedParts(NamedTuple):
    name: str
    parts: list[str]
    """One for each stroke."""
    probabilities: list[float]


@dataclass(frozen=True, eq=False)
class PartSuggestions(Result):
    sketches: list[SuggestedParts]
    method: str = ""
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        return f"Suggested parts for {count(len(self.sketches), 'sketch')}"

    def records(self) -> Iterator[Record]:
        for each in self.sketches:
            yield each._asdict() | {"probabilities": [round(p, 4) for p in each.probabilities]}


class LearnedParts(NamedTuple):
    """A category's model, what it learned from, and its guesses so far by id."""

    model: PartModel | None = None
    examples: Mapping[int, object] = {}
    guesses: Mapping[int, PartGuesses] = {}

    def least_certain_first(self, ids: Sequence[int]) -> list[int]:
        def certainty(sketch_id: int) -> float:
            guesses = self.guesses.get(sketch_id, {}).values()
            return min((guess.probability for guess in guesses), default=2)

        return sorted(ids, key=certainty)


@task()
def suggest_parts(
    collection: Collection, *, where: Filter = None, progress: Progress = SILENT
) -> PartSuggestions:
    """Suggest a part for every stroke of the sketches that have none yet. Nothing is changed.

    where: which sketches. Each category is learned from all of its sketches that have parts.
    """
    scope = conditions(where, Where("parts", "=", None), WITH_STROKES, INCLUDED)
    categories = collection.counts("label", scope)
    found: dict[int, SuggestedParts] = {}
    untaught, learned_from = [], 0
    for number, category in enumerate(categories):
        step = progress.step(number, len(categories))
        examples = _examples(collection, category)
        if not examples:
            untaught.append(category)
            continue
        model = PartModel([_example(each) for each in examples.values()], step.part(0, 0.5))
        learned_from += len(examples)
        ids = collection.ids([*scope, Where("label", "=", category)])
        for sketch_id, entry, guesses in _guess(collection, ids, model, step.part(0.5, 1), False):
            names, probabilities = map(list, zip(*guesses.values(), strict=True))
            found[sketch_id] = SuggestedParts(entry.name, names, probabilities)
    notes = []
    if without := sum(categories[category] for category in untaught):
        names = [category or "the unlabelled" for category in untaught]
        notes.append(left_out(without, f"as none has parts among {some_of(names)}"))
    if crowded := sum(categories.values()) - without - len(found):
        notes.append(left_out(crowded, f"of over {MOST_PIECES} strokes"))
    method = f"Learned from the parts of {count(learned_from, 'sketch')}."
    if not categories:
        method = "No sketch with strokes is without parts."
    return PartSuggestions([found[sketch_id] for sketch_id in sorted(found)], method, notes)


def awaiting_parts(
    collection: Collection, where: Filter, category: str | None, passed: int = 0
) -> list[int]:
    """The next few hundred, and as many again as the user has passed over."""
    ids = collection.ids(conditions(where, Where("label", "=", category), WITH_STROKES, INCLUDED))
    return [int(sketch_id) for sketch_id in ids[: _AT_A_TIME + passed]]


def learn_parts(
    collection: Collection,
    category: str | None,
    ids: Sequence[int],
    earlier: LearnedParts,
    in_hand: int | None = None,
    progress: Progress = SILENT,
) -> LearnedParts:
    """Guesses for these sketches, learning again if need be. The one `in_hand` is no example."""
    examples = _examples(collection, category, in_hand)
    parts = {sketch_id: entry.parts for sketch_id, entry in examples.items()}
    if not examples:
        return LearnedParts()
    model, known, guesses = earlier
    names = sorted({name for each in parts.values() for name in each if name})
    differing = sum(known.get(i) != parts.get(i) for i in known.keys() | parts.keys())
    tolerated = _RELEARN_AFTER_GROWTH * len(parts) if len(parts) > _ALWAYS_RELEARN_UP_TO else 0
    if model is None or names != model.names or differing > tolerated:
        model = PartModel([_example(each) for each in examples.values()], progress.part(0, 0.7))
        known = parts
    else:
        ids = [sketch_id for sketch_id in ids if sketch_id not in guesses]
    found = {i: some for i, _, some in _guess(collection, ids, model, progress.part(0.7, 1), True)}
    return LearnedParts(model, known, {**guesses, **found})


def guesses_left(pieces: Mapping[Piece, str | None], guesses: PartGuesses) -> dict[Piece, Guess]:
    """The guesses that apply to the sketch as it is now.

    A piece cut since takes its stroke's guess.
    """
    by_stroke: dict[int, list[Piece]] = {}
    for piece in guesses:
        by_stroke.setdefault(piece.stroke, []).append(piece)
    return {
        piece: guesses[earlier]
        for piece, name in pieces.items()
        if name is None
        for earlier in by_stroke.get(piece.stroke, ())
        if earlier.start <= piece.start < earlier.end
    }


def _examples(
    collection: Collection, category: str | None, without: int | None = None
) -> dict[int, Entry]:
    scope = [Where("label", "=", category), _HAS_PARTS, INCLUDED]
    ids = collection.ids([*scope, Where("strokes", "<=", MOST_PIECES)])
    ids = scattered(ids[ids != without])[:_MOST_EXAMPLES]
    ids = np.sort(ids[np.cumsum(collection.values("strokes", ids)) <= _MOST_PIECES_LEARNED])
    return dict(zip(ids.tolist(), collection.entries(ids), strict=True))


def _example(entry: Entry) -> Example:
    strokes = entry.sketch.strokes
    pieces = pieces_of(entry.parts, len(strokes))
    return Example([piece.points(strokes) for piece in pieces], list(pieces.values()))


def _guess(
    collection: Collection, ids: Ids, model: PartModel, progress: Progress, with_cuts: bool
) -> Iterator[tuple[int, Entry, PartGuesses]]:
    for batch in progress.track(list(batched(map(int, ids), _AT_A_TIME)), "Suggesting parts"):
        drawings = []
        for sketch_id, entry in zip(batch, collection.entries(batch), strict=True):
            strokes = entry.sketch.strokes
            pieces = pieces_of(entry.parts if with_cuts else {}, len(strokes))
            if 0 < len(pieces) <= MOST_PIECES:
                drawings.append((sketch_id, entry, pieces, [p.points(strokes) for p in pieces]))
        found = model.probabilities([points for *_, points in drawings]) if drawings else []
        for (sketch_id, entry, pieces, _), rows in zip(drawings, found, strict=True):
            names = [model.names[column] for column in rows.argmax(axis=1)]
            best = map(Guess, names, rows.max(axis=1).tolist())
            yield sketch_id, entry, dict(zip(pieces, best, strict=True))

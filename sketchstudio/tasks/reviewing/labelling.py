"""Labelling by hand: what to ask about next, when to learn again, and saving the answer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sketchstudio.collection import (
    INCLUDED,
    UNLABELLED,
    Collection,
    Filter,
    Ids,
    Overview,
    Step,
    Where,
    conditions,
)
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import Guess
from sketchstudio.tasks.reviewing.suggesting import OWN_LABELS, Suggestions, scattered

_AT_A_TIME = 2_000
_RELEARN_AFTER_GROWTH = 0.03
_MOST_REJECTIONS = 2


class Backlog:
    """The suggestions for unlabelled sketches, and the order in which to put them to the user."""

    def __init__(self) -> None:
        self.source: str | Sequence[str] = OWN_LABELS
        self.rejected: defaultdict[int, set[str]] = defaultdict(set)
        """The labels that the user has said a sketch does not have."""
        self.forget_suggestions()

    def guesses_for(self, sketch_id: int) -> list[Guess]:
        """What was rejected is left out, and its probability shared among the rest."""
        guesses, rejected = self.guesses.get(sketch_id, []), self.rejected.get(sketch_id)
        if not rejected:
            return guesses
        left = max(1 - sum(p for label, p in guesses if label in rejected), 1e-9)
        return [Guess(label, min(p / left, 1)) for label, p in guesses if label not in rejected]

    def least_certain_first(self, ids: Iterable[int]) -> list[int]:
        """The ids by their best guess's probability. Those with no suggestion yet come last."""
        return sorted(ids, key=lambda i: self.guesses[i][0].probability if i in self.guesses else 2)

    def groups(self, ids: Iterable[int]) -> dict[str, list[int]]:
        """The ids by suggested label, each from sure to doubtful.

        Twice rejected, a sketch is in none.
        """
        best = {
            sketch_id: guesses[0]
            for sketch_id in ids
            if len(self.rejected.get(sketch_id, ())) < _MOST_REJECTIONS
            and (guesses := self.guesses_for(sketch_id))
        }
        grouped = defaultdict(list)
        for sketch_id in sorted(best, key=lambda i: -best[i].probability):
            grouped[best[sketch_id].label].append(sketch_id)
        return {label: grouped[label] for label in sorted(grouped, key=str.casefold)}

    def next_label(self, groups: dict[str, list[int]]) -> str:
        """Categories take turns, so that none runs ahead. Within a round the largest goes first."""
        fewest = min(self._pages[label] for label in groups)
        # One that has had nothing to show for a while does not get those turns back.
        for label in self._pages.keys() - groups.keys():
            self._pages[label] = max(self._pages[label], fewest)
        return min(groups, key=lambda label: (self._pages[label], -len(groups[label])))

    def end_page(self, label: str, rejected: Iterable[int] = ()) -> None:
        self._pages[label] += 1
        self.reject(label, rejected)

    def reject(self, label: str, ids: Iterable[int]) -> None:
        for sketch_id in ids:
            self.rejected[sketch_id].add(label)

    def forget_suggestions(self) -> None:
        self.guesses: dict[int, list[Guess]] = {}
        self.method = ""
        self._asked: set[int] = set()
        self._pages: Counter[str] = Counter()
        self._learned_from: Overview | None = None

    def add_suggestions(self, found: Suggestions) -> None:
        self.guesses.update(found.guesses)
        self.method = found.details

    def is_due(self, ids: Sequence[int], now: Overview) -> bool:
        """Whether to work out suggestions for these now. If so, the caller must."""
        then = self._learned_from
        outgrown = then is None or (self.source == OWN_LABELS and _has_outgrown(then, now))
        unasked = sum(i not in self._asked for i in ids)
        starved = unasked and not self.groups(ids)
        if due := bool(ids and (outgrown or starved or 4 * unasked > len(ids))):
            self._learned_from = now
            self._asked.update(ids)
        return due


def unlabelled(collection: Collection, where: Filter = None, passed: int = 0) -> list[int]:
    """An even sample of a few thousand, and as many again as the user has passed over."""
    ids = scattered(collection.ids(conditions(where, UNLABELLED, INCLUDED)))
    return sorted(ids[: _AT_A_TIME + passed].tolist())


def set_label(
    collection: Collection,
    ids: Ids,
    label: str | None,
    *,
    source: str = "user",
    new: bool = False,
    seen: list[str | None] | None = None,
) -> Step | None:
    """Label sketches.

    Only with `new` may this make a category: one that was just renamed must not come back.
    """
    is_unused = label and not new and not collection.count(Where("label", "=", label))
    if is_unused and label not in collection.overview().categories:
        raise StudioError(f"“{label}” is no longer a category, so nothing was labelled")
    return collection.edit.label(ids, label, source=source, seen=seen)


def _has_outgrown(then: Overview, now: Overview) -> bool:
    before, after = (sum(each.categories.values()) for each in (then, now))
    old, new = ({name for name, size in each.categories.items() if size} for each in (then, now))
    return old != new or abs(after - before) > _RELEARN_AFTER_GROWTH * before

"""Labelling by hand: what to ask about next, when to learn again, and saving the answer."""

from collections import defaultdict
from collections.abc import Sequence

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
from sketchstudio.tasks.suggesting import OWN_LABELS, Suggestions

_AT_A_TIME = 2_000
_TO_START_WITH = 200
_RELEARN_AFTER_GROWTH = 0.05


class Backlog:
    """The unlabelled sketches, their suggestions, and the order in which to take them."""

    def __init__(self) -> None:
        self.source: str | Sequence[str] = OWN_LABELS
        self.waiting: list[int] = []
        self.skipped: dict[int, None] = {}
        self.forget_suggestions()

    @property
    def next_up(self) -> list[int]:
        """Least certain first. Those with no suggestion yet come last."""
        open_ids = [i for i in self.waiting if i not in self.skipped]
        return sorted(
            open_ids, key=lambda i: self.guesses[i][0].probability if i in self.guesses else 2
        )

    @property
    def groups(self) -> dict[str, list[int]]:
        """By suggested label, the largest group first, and within each the surest first."""
        grouped = defaultdict(list)
        for sketch_id in reversed(self.next_up):
            if sketch_id in self.guesses:
                grouped[self.guesses[sketch_id][0].label].append(sketch_id)
        return dict(sorted(grouped.items(), key=lambda item: (-len(item[1]), item[0])))

    def forget_suggestions(self) -> None:
        self.guesses: dict[int, list[Guess]] = {}
        self.method = ""
        self._learned_from: Overview | None = None

    def add_suggestions(self, found: Suggestions) -> None:
        self.guesses, self.method = self.guesses | found.guesses, found.method

    def drop(self, ids: Sequence[int]) -> None:
        """These are being labelled. If that fails, the next reading brings them back."""
        gone = set(ids)
        self.waiting = [i for i in self.waiting if i not in gone]

    def next_batch(self, now: Overview) -> list[int]:
        """The sketches that are due for suggestions, which the caller is to work out."""
        then, open_ids = self._learned_from, self.next_up
        outgrown = then is None or (self.source == OWN_LABELS and _has_outgrown(then, now))
        unsuggested = sum(i not in self.guesses for i in open_ids)
        if not (open_ids and (outgrown or 2 * unsuggested > len(open_ids))):
            return []
        self._learned_from = now
        return open_ids if self.guesses else open_ids[:_TO_START_WITH]


def unlabelled(collection: Collection, where: Filter = None, skipped: int = 0) -> list[int]:
    """The next few thousand, and as many again as have been skipped."""
    ids = collection.ids(conditions(where, UNLABELLED, INCLUDED))
    return [int(sketch_id) for sketch_id in ids[: _AT_A_TIME + skipped]]


def set_label(
    collection: Collection,
    ids: Ids,
    label: str | None,
    *,
    source: str = "user",
    new: bool = False,
    seen: list[str | None] | None = None,
) -> Step | None:
    """Only with `new` may this make a category: one that was just renamed must not come back."""
    if label and not new and not _is_category(collection, label):
        raise StudioError(f"“{label}” is no longer a category, so nothing was labelled")
    return collection.edit.label(ids, label, source=source, seen=seen)


def _is_category(collection: Collection, name: str) -> bool:
    return (
        collection.count(Where("label", "=", name)) > 0 or name in collection.overview().categories
    )


def _has_outgrown(then: Overview, now: Overview) -> bool:
    before, after = (sum(each.categories.values()) for each in (then, now))
    old, new = ({name for name, size in each.categories.items() if size} for each in (then, now))
    return old != new or abs(after - before) > _RELEARN_AFTER_GROWTH * before

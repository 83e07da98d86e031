"""Which of two copies has changed a value since they last agreed on it.

Every edit, undo and redo is an act with a token. A value's lineage is the acts that touched it,
here or in a copy that was merged in. The acts that both copies know mark their common state.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.rows import AMONG, id_list

UNKNOWN: Any = object()
WITHHELD = b""
"""`UNKNOWN`, as the table `merged` stores it."""
LEFT_OUT = 0
"""The step that stands for the history that a shared copy was made without."""
Acts = frozenset[int]


class Act(NamedTuple):
    id: int
    token: int
    step: int | None
    way: str
    author: str | None
    time: int | None


class Mark(NamedTuple):
    """One of our own acts, or those that a merge brought, with the value until then."""

    acts: Acts
    before: Any


class Version(NamedTuple):
    value: Any
    marks: Sequence[Mark] = ()

    @property
    def acts(self) -> Acts:
        return frozenset().union(*(mark.acts for mark in self.marks))

    def value_at(self, common: Acts) -> Any:
        """What it was after just these acts and before the next, if there was such a time."""
        passed: set[int] = set()
        for mark in self.marks:
            if passed == common:
                return mark.before
            if not mark.acts <= common:
                break
            passed |= mark.acts
        return UNKNOWN


class Changed(NamedTuple):
    ours: bool
    theirs: bool
    base: Any
    """The value that both started from, or `UNKNOWN`."""


def who_changed(
    ours: Version, theirs: Version, blank: Any, same: Callable[[Any, Any], bool]
) -> Changed:
    """An edit that was undone, or typed back, is no change. In doubt, a side has changed."""
    common = ours.acts & theirs.acts
    our_base, their_base = (
        UNKNOWN if side.acts == common else side.value_at(common) for side in (ours, theirs)
    )

    def has_changed(side: Version, own: Any, other: Any) -> bool:
        if side.acts == common and (common or side.value == blank):
            return False
        base = other if own is UNKNOWN else own
        return base is UNKNOWN or not same(side.value, base)

    return Changed(
        has_changed(ours, our_base, their_base),
        has_changed(theirs, their_base, our_base),
        their_base if our_base is UNKNOWN else our_base,
    )


class Lineages:
    """The acts behind each of one collection's values."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        rows = db.execute("SELECT id, token, step, way, author, time FROM act ORDER BY id")
        self.acts = {act.token: act for act in map(Act._make, rows)}
        self._by_step: dict[int, list[Act]] = defaultdict(list)
        for act in self.acts.values():
            if act.step is not None:
                self._by_step[act.step].append(act)
        self._merges = dict(db.execute("SELECT id, undone FROM step WHERE is_merge"))
        self._by_step[LEFT_OUT], self._merges[LEFT_OUT] = [Act(0, 0, LEFT_OUT, "do", None, None)], 0

    def steps_not_in(self, other: "Lineages") -> list[int]:
        """The steps made, undone or redone since one file was copied from the other."""
        shared = {act.token for acts in other._by_step.values() for act in acts}
        shared.discard(0)  # each shared copy has left out another history
        return [step for step, acts in self._by_step.items() if acts[-1].token not in shared]

    def touched(self, column: str, steps: Sequence[int]) -> set[int]:
        sql = f"SELECT id FROM {{}} WHERE step IN {AMONG} AND field = ?"
        return {
            number
            for table in ("change", "merged")
            for (number,) in self._db.execute(sql.format(table), [id_list(steps), column])
        }

    def ever_touched(self, column: str) -> list[int]:
        return list(self.touched(column, list(self._by_step)))

    def latest(self, tokens: Acts) -> Act | None:
        acts = (self.acts[token] for token in tokens if token in self.acts)
        return max(acts, key=lambda act: (act.time or 0, act.id), default=None)

    def marks(self, column: str, ids: Sequence[int]) -> dict[int, list[Mark]]:
        events: dict[int, list[tuple[Act, Any, Any]]] = defaultdict(list)
        edits = [step for step in self._by_step if step not in self._merges]
        for table, last, steps in (("change", "after", edits), ("merged", "acts", self._merges)):
            rows = self._db.execute(
                f"SELECT step, id, before, {last} FROM {table}"
                f" WHERE step IN {AMONG} AND field = ? AND +id IN {AMONG}",
                [id_list(list(steps)), column, id_list(ids)],
            )
            for step, number, stored, more in rows:
                before = UNKNOWN if table == "merged" and stored == WITHHELD else stored
                events[number] += ((act, before, more) for act in self._by_step[step])
        return {number: self._marks(sorted(each)) for number, each in events.items()}

    def _marks(self, events: list[tuple[Act, Any, Any]]) -> list[Mark]:
        marks = []
        undone_merges = 0  # that were in force at the time, and so coloured the value
        for act, before, more in events:
            if act.step is None or act.step not in self._merges:
                value = {"do": before, "undo": more, "more": UNKNOWN}[act.way]
                marks.append(Mark(frozenset([act.token]), UNKNOWN if undone_merges else value))
            elif act.way == "undo":
                undone_merges -= 1
            elif self._merges[act.step] or act != self._by_step[act.step][-1]:
                marks.append(Mark(frozenset(), UNKNOWN if undone_merges else before))
                undone_merges += 1
            elif tokens := json.loads(more):
                marks.append(Mark(frozenset(tokens), UNKNOWN if undone_merges else before))
        return marks

"""What a merge brings in, and what it leaves for the user to decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sketchstudio.collection.history import Step
from sketchstudio.result import Note, Record, Result
from sketchstudio.wording import count

Party = Literal["ours", "theirs"]


class Side(NamedTuple):
    text: str
    """The value in words. A blank is empty."""
    author: str | None
    time: datetime | None
    """Of the last change. An import, or an edit made in version 0.1, has none."""
    stored: Any
    """What choosing this side would store."""

    @property
    def record(self) -> Record:
        return {
            "value": self.text,
            "author": self.author,
            "time": self.time and self.time.isoformat(),
        }

    @property
    def origin(self) -> str:
        when = f"{self.time.astimezone():%Y-%m-%d %H:%M}" if self.time else None
        return ", ".join(filter(None, [self.author, when])) or "imported or undated"


class Conflict(NamedTuple):
    id: int | None
    """The sketch's, unless it is about a whole field."""
    name: str | None
    field: str
    ours: Side
    theirs: Side

    def __str__(self) -> str:
        ours, theirs = (f"“{s.text}” ({s.origin})" for s in (self.ours, self.theirs))
        what = f"{self.name}, {self.field}" if self.name else self.field
        return f"{what}: ours {ours}, theirs {theirs}"


Choices = Mapping[Conflict, Party] | Party | None


@dataclass(frozen=True, repr=False)
class MergeReport(Result):
    """What a merge brought in, and the conflicts that it left open."""

    changes: dict[str, int]
    """How many of each kind of thing came in."""
    conflicts: list[Conflict]
    """Those that are still open. Our values stand."""
    shared: int
    """How many sketches both collections had."""
    is_news: bool
    """False if there was nothing to save, not even that the two agree on something."""
    to_erase: Sequence[int] = ()
    """The ids of the sketches that they have erased, and that our file still holds."""
    step: Step | None = None
    notes: Sequence[Note] = ()

    @property
    def applied(self) -> int:
        return sum(self.changes.values())

    @property
    def summary(self) -> str:
        return ", ".join(count(number, noun) for noun, number in self.changes.items())

    def records(self) -> list[Record]:
        still_open = [
            {"name": c.name, "field": c.field, "ours": c.ours.record, "theirs": c.theirs.record}
            for c in self.conflicts
        ]
        counts = {"applied": self.applied, "conflicts": len(self.conflicts)}
        return [{**counts, "changes": self.changes, "open": still_open}]

    def __str__(self) -> str:
        brought = f"Brought in {self.summary}" if self.changes else "Nothing new to bring in"
        if self.conflicts:
            return f"{brought}; kept ours in {count(len(self.conflicts), 'open conflict')}"
        return brought

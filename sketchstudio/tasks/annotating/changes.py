"""What a table changes, and whether that would undo edits made since it was written."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, get_args

from sketchstudio.cells import AmbiguousError
from sketchstudio.collection.history import PastChange

Newer = Literal["keep", "replace"]


class Change(NamedTuple):
    """One value that a table changes, with "" for a blank."""

    id: int
    name: str
    field: str
    before: str
    after: str


def earlier_values(
    past: Sequence[PastChange],
    now: Any,
    origin: str | None,
    is_same: Callable[[Any, Any], bool] = operator.eq,
) -> list[Any]:
    """The values that led up to `now`, any of which an old table may still hold.

    There are none if the table called `origin` gave the present value, as it is then no older.
    """
    values: list[Any] = []
    for change in reversed(past):
        if is_same(change.after, now) and change.before != change.after:  # else it was undone
            if origin and change.origin == origin and not values:
                return []
            values.append(now := change.before)
    return values


def keeps_newer(change: Change, newer: Newer | None) -> bool:
    """Whether to drop a change that puts back an earlier value, and has no checksum to tell why."""
    if newer is None:
        raise AmbiguousError(
            f"{change.name} has had its {change.field} changed from “{change.after}” to"
            f" “{change.before}”, and the table would change it back; nothing was changed."
            " Say whether to keep such newer values",
            "newer",
            get_args(Newer),
        )
    return newer == "keep"

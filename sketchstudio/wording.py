"""Numbers and lists as people read them."""

from collections.abc import Sequence

_PLURALS = {"sketch": "sketches", "category": "categories", "copy": "copies"}


def count(number: int, noun: str) -> str:
    *before, last = noun.split(" ")
    return " ".join(
        [f"{number:,}", *before, last if number == 1 else _PLURALS.get(last, f"{last}s")]
    )


def sample_of(used: int, total: int, kind: str = "sample") -> str:
    return (f"a {kind} of {used:,} of " if used < total else "") + count(total, "sketch")


def some_of(names: Sequence[str], shown: int = 3) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def duration(seconds: float) -> str:
    if seconds >= 90:
        return f"{seconds / 60:.1f} min"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"

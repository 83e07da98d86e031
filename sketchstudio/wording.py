"""Numbers and lists as people read them."""

import math
from collections.abc import Iterator, Sequence
from itertools import count as count_from

_PLURALS = {"sketch": "sketches", "category": "categories", "copy": "copies", "guess": "guesses"}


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


def percent(probability: float) -> str:
    """A guess is never impossible or certain."""
    return "<1%" if probability < 0.005 else f"{min(probability, 0.99):.0%}"


def duration(seconds: float) -> str:
    if seconds >= 90:
        return f"{seconds / 60:.1f} min"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def roughly(seconds: float) -> str:
    """A wait, in steps large enough not to flicker."""
    if seconds <= 55:
        return f"{5 * math.ceil(seconds / 5)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def numbered_names(name: str, form: str) -> Iterator[str]:
    """The name, and then others to try while it is taken: "{}-{}" gives name-2, name-3 and on."""
    yield name
    yield from (form.format(name, number) for number in count_from(2))


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)

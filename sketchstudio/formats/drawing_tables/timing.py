"""The unit that a table's clock counts in."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from sketchstudio.formats.format import MILLISECONDS, TimeUnit
from sketchstudio.headings import words_of

NAMES = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
_WORDS: dict[str, TimeUnit] = {"sec": "s", "secs": "s", "msec": "ms", "millis": "ms", "µs": "us"}
_WORDS |= {word: unit for unit in MILLISECONDS for word in (unit, NAMES[unit])}
_THIS_CENTURY = 0.9e12, 4e12  # in milliseconds since 1970


def time_unit(clocks: Iterable[Sequence[float]], headings: list[str], of_points: bool) -> TimeUnit:
    """The clock's unit, from the size of dates, else the headings, else the pen's pace."""
    ordered = [sorted(clock) for clock in clocks if len(clock)]
    latest = max((clock[-1] for clock in ordered), default=0)
    steps = [b - a for clock in ordered for a, b in pairwise(clock)]
    named = [_WORDS[word] for text in headings for word in words_of(text) if word in _WORDS]
    longest = 0.5 if of_points else 30  # the usual seconds from one time to the next
    for unit, length in MILLISECONDS.items():
        # A device's count of ticks may be as large as a date in seconds, but it runs too fast.
        are_ticks = unit == "s" and (
            named or median(steps or [0]) > longest * (1 if of_points else 4)
        )
        if _THIS_CENTURY[0] < latest * length < _THIS_CENTURY[1] and not are_ticks:
            return unit
    if named:
        return named[0]
    return "s" if median([step for step in steps if step] or [longest]) < longest else "ms"

"""What a field holds: its commonest values, its histogram, or one line about some sketches."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Field, Filter, Ids, Where, conditions
from sketchstudio.collection.rows import batches
from sketchstudio.progress import SILENT, Progress
from sketchstudio.wording import round_step

MOST_LISTED = 2_000
_MOST_BARS = 40
_AT_ONCE = 20_000
_TAIL = 0.005
_EPOCH, _SECOND, _DAY = datetime(1970, 1, 1), timedelta(seconds=1), 86_400
_TIME_STEPS = (1, 10, 60, 600, 3_600, 21_600, *(days * _DAY for days in (1, 2, 7, 14, 28, 91, 364)))


class ValueCounts(NamedTuple):
    counts: dict[Any, int]
    """Commonest first. None counts the blanks."""
    is_complete: bool


@dataclass(frozen=True)
class Histogram:
    """The first and last bars also hold the few values that lie far beyond them."""

    counts: list[int]
    starts: list[Any]
    ends: list[Any]
    """The last value that each bar stands for."""
    blanks: int
    least: Any = None
    greatest: Any = None


class Summary(NamedTuple):
    """One field of some sketches."""

    values: frozenset[Any]
    """The distinct ones, with None for blank."""
    text: str


def value_text(field: Field, value: Any) -> str:
    """A user's number in full, and a computed one to four figures. Blank is the empty text."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value)
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.12g}" if field.is_users else _rounded(value)
    return str(value)


def value_counts(
    collection: Collection, name: str, where: Filter = None, search: str = ""
) -> ValueCounts:
    """Count the values that contain `search` or, if there are none, those that it lists."""
    search = search.strip()
    if not search:
        counts = collection.counts(name, where, most=MOST_LISTED + 1)
    else:
        counts = _counts_where(collection, Where(name, "~", search), where)
        counts = {value: n for value, n in counts.items() if search.lower() in value.lower()}
        listed = [each.strip() for each in re.split(r"[,\n\t]", search) if each.strip()]
        if listed and not counts:
            counts = _counts_where(collection, Where(name, "=", *listed), where)
            counts = {value: n for value, n in counts.items() if value in listed}
    return ValueCounts(dict(list(counts.items())[:MOST_LISTED]), len(counts) <= MOST_LISTED)


def histogram(
    collection: Collection, name: str, where: Filter = None, progress: Progress = SILENT
) -> Histogram:
    """The histogram of a number or a date, in bars that start at round values."""
    field, ids = collection.fields().named(name), collection.ids(where)
    parts = [np.empty(0)]
    for some in batches(ids, _AT_ONCE):
        progress.check()
        parts.append(_numbers(*collection.arrays([field], some)))
    numbers = np.concatenate(parts)
    blanks = len(ids) - len(numbers)
    if not len(numbers):
        return Histogram([], [], [], blanks)
    low = np.quantile(numbers, _TAIL, method="lower")
    high = np.quantile(numbers, 1 - _TAIL, method="higher")
    whole = field.type == "date" or bool(np.all(numbers % 1 == 0))
    step = _step(field, (high / _MOST_BARS - low / _MOST_BARS) or 1, whole=whole)
    bars = np.floor((numbers.clip(low, high) / step).round(9))
    counts = np.bincount((bars - bars.min()).astype(int))
    starts = (bars.min() + np.arange(len(counts))) * step
    least, greatest = _values(field, [numbers.min(), numbers.max()])
    ends = starts + (step - 1 if whole else step)
    return Histogram(
        counts.tolist(), _values(field, starts), _values(field, ends), blanks, least, greatest
    )


def summarise(collection: Collection, ids: Ids, progress: Progress = SILENT) -> dict[str, Summary]:
    """Every field of these sketches: the value that they share, or how they differ."""
    fields = collection.fields()
    counts = {name: Counter[Any]() for name in fields}
    for some in batches(ids, max(10 * _AT_ONCE // len(fields), 1)):
        progress.check()
        for name, values in collection.columns(list(fields), some).items():
            counts[name].update(values)
    return {
        name: Summary(frozenset(counts[name]), _describe(field, counts[name]))
        for name, field in fields.items()
    }


def _describe(field: Field, counts: Counter[Any]) -> str:
    if len(counts) <= 1:
        return value_text(field, next(iter(counts), None))
    known = Counter({value: n for value, n in counts.items() if value is not None})
    if field.type in ("number", "date") and len(known) > 1:
        ends = [min(known), max(known)]
        days = field.type == "date" and ends[0].date() != ends[1].date()
        parts = [" to ".join(value_text(field, end.date() if days else end) for end in ends)]
        if field.type == "number":
            mean = sum(value * n for value, n in known.items()) / known.total()
            parts.append(f"mean {_rounded(mean)}")
    elif len(known) == known.total() > 2:
        parts = [f"{len(known):,} different"]
    else:
        parts = [f"{value_text(field, value)} ({n:,})" for value, n in known.most_common(2)]
        if len(known) > 2:
            parts.append(f"{len(known) - 2:,} more")
    if counts[None]:
        parts.append(f"{counts[None]:,} blank")
    return ", ".join(parts)


def _counts_where(collection: Collection, condition: Where, where: Filter) -> dict[Any, int]:
    return collection.counts(condition.field, conditions(where, condition), most=MOST_LISTED + 1)


def _numbers(values: np.ndarray) -> NDArray[np.float64]:
    """Without the blanks. A date is in whole seconds."""
    known = values[~np.isnan(values)]
    return np.array(known.astype("datetime64[s]") if known.dtype.kind == "M" else known, np.float64)


def _values(field: Field, numbers: Sequence[float] | NDArray[np.float64] | Ints) -> list[Any]:
    if field.type == "date":
        first, last = ((limit - _EPOCH) // _SECOND for limit in (datetime.min, datetime.max))
        return [_EPOCH + int(number) * _SECOND for number in np.clip(numbers, first, last)]
    return [int(number) if number % 1 == 0 else float(f"{number:.12g}") for number in numbers]


def _step(field: Field, least: float, *, whole: bool) -> float:
    """The smallest round width of a bar that is at least this."""
    if field.type == "date":
        return next((step for step in _TIME_STEPS if step >= least), math.ceil(least / _DAY) * _DAY)
    return max(round_step(least), 1) if whole else round_step(least)


def _rounded(number: float) -> str:
    return f"{number:.0f}" if abs(number) >= 1_000 else f"{number:.4g}"

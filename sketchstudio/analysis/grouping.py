"""From a field's values to groups: one for each value, or for each round range of them."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from sketchstudio.arrays import Floats, Ints
from sketchstudio.wording import round_step

_TAIL = 0.02
_NUMERAL = re.compile(r"\d{1,6}", re.ASCII)
_PERIODS = {
    "s": "%Y-%m-%d %H:%M:%S",
    "m": "%Y-%m-%d %H:%M",
    "h": "%Y-%m-%d %H:00",
    "D": "%Y-%m-%d",
    "W": "%G-W%V",
    "M": "%Y-%m",
    "Y": "%Y",
}
_THURSDAY = np.timedelta64(3, "D")  # numpy's weeks start on the weekday of 1 January 1970


class Grouping(NamedTuple):
    values: list[Any]
    """What each group's sketches have: the value itself, or its range in words."""
    members: sparse.csr_array
    """(sketches, groups) of 0 and 1. No group is empty."""
    is_ordered: bool = False
    is_binned: bool = False
    numbers: Floats | None = None
    """Each sketch's own value, where the values are numbers."""

    @property
    def names(self) -> list[str]:
        return [_name(value) for value in self.values]

    def name(self, group: int) -> str:
        return _name(self.values[group])

    @property
    def codes(self) -> Ints:
        """Each sketch's group, where each is in one."""
        return np.asarray(self.members.nonzero()[1])

    @property
    def first(self) -> int:
        """The group that comes first by its value, however they are ranked."""
        places = range(len(self.values))
        return 0 if self.is_ordered else min(places, key=lambda i: _natural(self.values[i]))

    def taking(self, order: Ints) -> "Grouping":
        return self._replace(values=[self.values[i] for i in order], members=self.members[:, order])


def single(name: str, sketches: int) -> Grouping:
    return Grouping([name], one_hot(np.zeros(sketches, np.intp)))


def codes_of(values: Sequence[Any]) -> tuple[list[Any], Ints]:
    """The distinct values as they first come, and each value's place among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return list(places), np.fromiter(map(places.__getitem__, values), np.intp, len(values))


def by_value(values: Sequence[Any], *, is_ordered: bool = False) -> Grouping:
    distinct, codes = codes_of(values)
    order = sorted(range(len(distinct)), key=lambda place: _natural(distinct[place]))
    return Grouping([distinct[i] for i in order], one_hot(np.argsort(order)[codes]), is_ordered)


def by_each(lists: Sequence[Sequence[str] | None]) -> Grouping:
    """A sketch is in the group of each of its values, as of its tags."""
    values, flat, *_ = by_value(list(chain.from_iterable(filter(None, lists))))
    starts = np.cumsum([0, *(len(each or ()) for each in lists)])
    return Grouping(
        values, sparse.csr_array((flat.data, flat.indices, starts), (len(lists), len(values)))
    )


def are_padded_numbers(values: Sequence[str]) -> bool:
    """Whether texts count as 01, 02 and 10 do. They are stored as text, to keep their zeros."""
    distinct = set(values)
    return all(map(_NUMERAL.fullmatch, distinct)) and any(v != str(int(v)) for v in distinct)


def by_number(values: Sequence[Any], most: int | None, width: float | None = None) -> Grouping:
    """A group for each value, or bands of this `width`.

    With no width, more than `most` whole numbers, or half as many fractions, make up to about half
    that many round bands, whose outer ones take the tails.
    """
    numbers = np.array(values, float)
    is_whole = not (numbers % 1).any()
    if width:
        step, low, high = width, numbers.min(), numbers.max()
        is_whole &= width % 1 == 0
    elif most is None or len(set(values)) <= (most if is_whole else most // 2):
        return by_value(values, is_ordered=True)._replace(numbers=numbers)
    else:
        low, high = np.quantile(numbers, [_TAIL, 1 - _TAIL], method="nearest")
        if low == high:
            low, high = numbers.min(), numbers.max()
        step = round_step(max((high - low) / (most // 2 - 1), 1 if is_whole else 0))
    # Rounded, so that 0.3 is not just under three tenths.
    steps: Floats = np.floor(np.round(numbers / step, 9))
    first, last = (np.floor(np.round(end / step, 9)) for end in (low, high))
    used, codes = np.unique(steps.clip(first, last), return_inverse=True)
    names = [_range_name(each * step, (each + 1) * step, is_whole) for each in used]
    if steps.min() < first:
        names[0] = f"< {_name((first + 1) * step)}"
    if steps.max() > last:
        names[-1] = f"≥ {_name(last * step)}"
    return Grouping(names, one_hot(codes), is_ordered=True, is_binned=True, numbers=numbers)


def by_date(values: Sequence[Any], most: int) -> Grouping:
    """Group dates by the shortest period, from seconds to years, that makes at most `most`."""
    distinct, codes = codes_of(values)
    moments = np.array(distinct, "datetime64[ms]")
    for period in _PERIODS:
        shift = _THURSDAY if period == "W" else np.timedelta64(0)
        starts = (moments + shift).astype(f"datetime64[{period}]") - shift
        used, places = np.unique(starts, return_inverse=True)
        if len(used) <= most:
            break
    names = [f"{start:{_PERIODS[period]}}" for start in used.astype("datetime64[s]").tolist()]
    return Grouping(names, one_hot(places[codes]), True, len(used) < len(distinct))


def combined(first: Ints, second: Ints) -> Ints:
    """Numbers the distinct pairs of codes from 0, in their order."""
    return np.unique(first * (np.int64(second.max()) + 1) + second, return_inverse=True)[1]


def one_hot(codes: Ints, size: int = 0) -> sparse.csr_array:
    """(codes, size) of 0 and 1. Multiplying by its transpose adds up the rows that share a code."""
    shape = len(codes), size or int(codes.max(initial=-1)) + 1
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), shape)


def _natural(value: Any) -> Any:
    """So that P2 comes before P10."""
    if not isinstance(value, str):
        return value
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), value.casefold()), value


def _range_name(start: float, end: float, is_whole: bool) -> str:
    if not is_whole:
        return f"{_name(start)} to <{_name(end)}"
    return _name(start) if end - start == 1 else f"{_name(start)} to {_name(end - 1)}"


def _name(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value + 0:.14g}" if isinstance(value, float) else str(value)

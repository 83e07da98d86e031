"""What comparing groups gives: the estimates, the sketches behind each, and both in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.analysis.grouping import Grouping
from sketchstudio.analysis.intervals import Estimates
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Condition, Field, scope_words
from sketchstudio.result import Call, Note, Record, Result
from sketchstudio.tasks.comparing.design import Design
from sketchstudio.wording import count

MOST_COLOURS = 10


class Sample(NamedTuple):
    """The sketches that have every value which a question needs."""

    scope: tuple[Condition, ...]
    ids: Ints
    fields: Mapping[str, Field]
    columns: Mapping[str, list[Any]]
    unit_of: Ints
    unit_noun: str
    """What one of the independent units is called, such as "participant"."""
    with_blanks: Sequence[str]
    """The fields for lack of which some sketches were left out."""
    notes: Sequence[Note]
    measuring: str = ""
    """Where the values come from, of those fields that are results or ratings."""
    steps: Sequence[Call] = ()
    """The calls that make the stored results which it reads."""
    chance: float | None = None
    """What the measure would be by chance, if it is recognisability."""


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """Each group's estimates. A series is one colour's sketches, or one value of a text measure."""

    question: Design
    """With its fields spelled as the collection does, and its unit named."""
    sample: Sample
    measure: Field
    by: Field | None
    groups: Grouping
    series: Grouping
    estimates: Estimates
    """(groups, series)."""
    sizes: Ints
    """(groups,) how many sketches each has, in all its series."""
    unit_counts: Ints
    ids: Ints
    """A sketch comes once for each group and series that it is in."""
    group_of: Ints
    series_of: Ints
    values: Floats | None
    """None for a text measure."""
    stored_a_field: bool = False
    """Recognisability was measured for it, so the collection's fields have changed."""

    def __str__(self) -> str:
        return f"{self.name}, of {count(len(self.sample.ids), 'sketch')}"

    @property
    def name(self) -> str:
        return f"{self.measure.name} by {self.by.name}" if self.by else self.measure.name

    @property
    def sample_words(self) -> str:
        """The sample, as in "467 sketches from 67 participants (session_id), where age ≥ 6"."""
        sample, unit = self.sample, self.question.unit
        units = count(int(sample.unit_of.max()) + 1, sample.unit_noun)
        source = f" from {units} ({unit})" if unit else ""
        return f"{count(len(sample.ids), 'sketch')}{source}{scope_words(sample.scope)}"

    @property
    def interval_words(self) -> str:
        unit = self.question.unit or "sketch"
        return f"95% jackknife intervals that take each {unit} as independent"

    @property
    def method(self) -> str:
        what = "Shares of each value" if self.is_shares else "Means"
        own = f"{what} of {self.name}, for {self.sample_words}, with {self.interval_words}."
        return f"{self.sample.measuring} {own}".strip()

    @cached_property
    def notes(self) -> list[Note]:  # type: ignore[override]
        units, lows = (each[:, :1] if self.is_shares else each for each in self.estimates[1::2])
        reasons = {
            f"with one {self.question.unit or 'sketch'}": units == 1,
            f"as every {self.sample.unit_noun} gave the same": (units > 1) & np.isnan(lows),
        }
        notes = list(self.sample.notes)
        for reason, lacking in reasons.items():
            if cells := np.argwhere(lacking).tolist():
                named = [self.title(g, None if self.is_shares else s) for g, s in cells[:3]]
                rest = f" and {len(cells) - 3:,} more" if len(cells) > 3 else ""
                notes.append(Note("caution", f"No interval, {reason} ({'; '.join(named)}{rest})."))
        return notes

    def records(self) -> Iterator[Record]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows())

    @property
    def is_shares(self) -> bool:
        return self.values is None

    @property
    def series_field(self) -> str | None:
        return self.measure.name if self.is_shares else self.question.colour

    @cached_property
    def counts(self) -> Ints:
        """(groups, series) how many sketches each estimate leads to."""
        n, _, mean, *_ = self.estimates
        return np.rint(n * mean).astype(np.int64) if self.is_shares else n

    @property
    def header(self) -> list[str]:
        if self.is_shares:
            return ["group", "value", "count", *Estimates._fields]
        return ["group", *(["colour"] if self.series_field else []), *Estimates._fields]

    @property
    def named_header(self) -> list[str]:
        """`header`, with the fields' own names."""
        question = self.question
        own = {"group": question.by, "colour": question.colour, "value": question.measure}
        own["mean"] = "share" if self.is_shares else f"mean {question.measure}"
        return [own.get(column) or column for column in self.header]

    @property
    def cells(self) -> list[list[int]]:
        """The group and series of each of `rows`."""
        found: list[list[int]] = np.argwhere(self.estimates.n).tolist()
        return found

    def rows(self) -> Iterator[list[Any]]:
        """The rows under `header`. A missing interval is None."""
        filled = self.estimates.n > 0
        columns = [self.counts, *self.estimates] if self.is_shares else self.estimates
        numbers = zip(*(each[filled].tolist() for each in columns), strict=True)
        for (group, series), row in zip(self.cells, numbers, strict=True):
            named = [self.series.values[series]] if self.series_field else []
            yield [self.groups.values[group], *named, *(None if isnan(x) else x for x in row)]

    def ranked(self) -> "Comparison":
        """The comparison with its groups from the highest mean to the lowest."""
        means = np.bincount(self.group_of, self.values) / np.bincount(self.group_of)
        order = np.argsort(-means, kind="stable")
        return replace(
            self,
            groups=self.groups.taking(order),
            estimates=self.estimates.map(lambda each: each[order]),
            sizes=self.sizes[order],
            unit_counts=self.unit_counts[order],
            group_of=np.argsort(order)[self.group_of],
        )

    def members(self, group: int, series: int | None = None) -> Ints:
        chosen = self.group_of == group
        return np.unique(
            self.ids[chosen if series is None else chosen & (self.series_of == series)]
        )

    def title(self, group: int, series: int | None = None) -> str:
        named = [(self.question.by, self.groups, group), (self.series_field, self.series, series)]
        parts = [
            f"{name}{' ' if grouping.is_binned else ' = '}{grouping.name(place)}"
            for name, grouping, place in named
            if name and place is not None
        ]
        return ", ".join(parts) or self.groups.name(group)

    def shown(self, number: float) -> str:
        if self.is_shares or self.measure.type == "yes/no":
            return f"{number:.1%}"
        return f"{number:,.1f}" if abs(number) >= 100 else f"{number:#.3g}"

    def describe(self, group: int, series: int) -> str:
        n, units, mean, low, high = (each[group, series] for each in self.estimates)
        interval = "no interval" if np.isnan(low) else f"{self.shown(low)} to {self.shown(high)}"
        size = f"{self.counts[group, series]:,} of {n:,}" if self.is_shares else f"n = {n:,}"
        if self.question.unit:
            size += f" from {count(int(units), self.sample.unit_noun)}"
        return f"{self.title(group, series)}: {self.shown(mean)} ({interval}), {size}"

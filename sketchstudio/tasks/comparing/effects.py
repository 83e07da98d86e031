"""Whether a measure changes with a field: a slope, or each group's difference from a baseline."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from sketchstudio.analysis import regression
from sketchstudio.analysis.grouping import Grouping
from sketchstudio.cells import value_of
from sketchstudio.collection import Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.comparing.comparison import Comparison
from sketchstudio.tasks.comparing.design import Design
from sketchstudio.tasks.comparing.groups import compare_groups, grouped
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import FeaturesOption
from sketchstudio.wording import count, some_of

MOST_DIFFERENCES = 100
_MOST_ADJUSTING = 1_000
_LEAST_FREEDOM = 4  # below this, Tipton (2015) found that such tests cannot be relied on
_ALPHA = 0.05


class Term(NamedTuple):
    """A slope or a difference. What the data cannot tell is NaN."""

    term: str
    """The slope's field, or the group that is compared with the baseline."""
    estimate: float
    low: float
    high: float
    p: float
    """Corrected for the number of differences."""
    p_uncorrected: float
    se: float
    df: float


@dataclass(frozen=True, eq=False)
class Effect(Result):
    """A slope or differences, in the measure's own units. As text, it is the answer in a sentence.

    baseline: the group that the others are compared with, or None for a slope.
    r: for a slope, the correlation over the sketches with the adjusted fields held constant.
    """

    comparison: Comparison
    terms: Sequence[Term]
    baseline: str | None
    r: float | None

    def records(self) -> Iterator[Record]:
        extra = {"r": self.r} if self.baseline is None else {"baseline": self.baseline}
        for each in self.terms:
            yield {k: v if v == v else None for k, v in (each._asdict() | extra).items()}

    def __str__(self) -> str:
        known = [each for each in self.terms if not math.isnan(each.estimate)]
        clear = [each for each in known if each.p < _ALPHA]
        tested = [each for each in known if not math.isnan(each.p)]
        lead = max(clear or tested or known, key=lambda each: abs(each.estimate))
        measure, by, *_ = question = self.comparison.question
        is_up, numbers = lead.estimate > 0, self.numbers(lead)
        if self.baseline is None:
            doubt = f"{measure} changes with {by}"
            finding = f"{measure} {'rises' if is_up else 'falls'} with {by}"
        elif len(self.terms) == 1:
            doubt = f"{measure} differs between {by} {lead.term} and {self.baseline}"
            way = "higher" if is_up else "lower"
            finding = f"{measure} is {way} for {by} {lead.term} than for {self.baseline}"
        else:
            doubt = f"{measure} differs from {by} {self.baseline} in any group"
            finding = f"{measure} differs from {by} {self.baseline} in {len(clear)} of"
            finding += f" {len(self.terms)} groups"
            numbers = f"most for {lead.term}, by {numbers}"
        if not any(each.df >= _LEAST_FREEDOM for each in clear or known) and self._are_few:
            few = count(2, self.comparison.sample.unit_noun).removeprefix("2 ")
            finding = f"From few {few}, {finding}" if clear else f"Too few {few} to tell if {doubt}"
        elif not clear:
            finding = f"No clear sign that {doubt}"
        adjusted = f", adjusted for {' and '.join(question.adjust)}" if question.adjust else ""
        return f"{finding}{adjusted}: {numbers}"

    def numbers(self, term: Term) -> str:
        """A term's figures, as in "−1.14 (95% interval −1.68 to −0.60, p < 0.001)"."""
        if math.isnan(term.estimate):
            return "no estimate"
        size = self.shown(term.estimate, term)
        if self.comparison.measure.type == "yes/no":
            size += " percentage points"
        parts = ["no interval"]
        if not math.isnan(term.p):
            p = "p < 0.001" if term.p < 0.001 else f"p = {term.p:.3f}"
            ends = (self.shown(end, term).lstrip("+") for end in (term.low, term.high))
            parts = [f"95% interval {' to '.join(ends)}", "corrected " * (len(self.terms) > 1) + p]
        if self.r is not None:
            size += f" per unit of {self.comparison.question.by}"
            parts.append(self.correlation)
        return f"{size} ({', '.join(parts)})"

    def shown(self, number: float, term: Term) -> str:
        """A number to as many places as the term's interval makes worth reading."""
        scale = 100 if self.comparison.measure.type == "yes/no" else 1
        reach = next(
            each for each in (term.high - term.estimate, abs(term.estimate), 1) if each > 0
        )
        places = min(max(1 - math.floor(math.log10(reach * scale)), 0), 15)
        return f"{number * scale:+,.{places}f}".replace("-", "−")

    @property
    def correlation(self) -> str:
        partial = "partial " if self.comparison.question.adjust else ""
        return f"{partial}r = {self.r:.2f}".replace("-", "−")

    @property
    def method(self) -> str:
        found = self.comparison
        measure, by, unit, *_ = question = found.question
        what = f"The slope of {measure} against {by} was"
        if self.baseline is not None:
            what = f"The difference in {measure} between each {by} and {self.baseline} was"
        adjusted = f", adjusted for {' and '.join(question.adjust)}" if question.adjust else ""
        errors = f"clustered by {unit} (CR2)" if unit else "that allow unequal variances (HC2)"
        parts = [
            f"{what} estimated by least squares{adjusted}, in {found.sample_words}.",
            f"The 95% intervals and two-sided p-values use robust standard errors {errors}, with"
            " Satterthwaite's degrees of freedom.",
        ]
        if found.values is not None and np.isin(found.values, (0, 1)).all():
            parts.append("As the measure is binary, they are score intervals and tests.")
        if (tests := sum(not math.isnan(each.p) for each in self.terms)) > 1:
            parts.append(
                f"The p-values, but not the intervals, are Holm-corrected for {tests} tests."
            )
        return " ".join([found.sample.measuring, *parts]).strip()

    @property
    def notes(self) -> list[Note]:  # type: ignore[override]
        noun = self.comparison.sample.unit_noun
        doubts: dict[str, list[str]] = {}
        for each in self.terms:
            if math.isnan(each.estimate):
                doubt = "No estimate, as the adjusted fields cannot be told apart from it"
            elif math.isnan(each.p):
                doubt = f"No interval, as it rests on one {noun} or does not vary"
            elif each.df < _LEAST_FREEDOM:
                few = count(2, noun).removeprefix("2 ")
                doubt = f"Too few {few} to rely on, with under {_LEAST_FREEDOM} degrees of freedom"
            else:
                continue
            doubts.setdefault(doubt, []).append(each.term)
        own = (Note("caution", f"{doubt}: {some_of(terms)}.") for doubt, terms in doubts.items())
        return [*self.comparison.sample.notes, *own]

    @property
    def _are_few(self) -> bool:
        """Not so where many units all gave the same answer."""
        found = self.comparison
        return any(each.df > 0 for each in self.terms) or found.unit_counts.min() <= _LEAST_FREEDOM


@task()
def effect(
    collection: Collection,
    measure: str,
    by: str,
    *,
    adjust: Sequence[str] | str = (),
    baseline: str | float | None = None,
    unit: str | None = None,
    where: Filter = None,
    bins: bool = True,
    width: float | None = None,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> Effect:
    """Estimate a slope, or each group's difference from a baseline, allowing for participants.

    Each `term` has an `estimate`, a 95% interval from `low` to `high`, and a `p` that is corrected
    for the number of differences.

    measure: a number, a yes/no field, or `recognisability`.
    by: a number gives a slope. Any other field gives differences, as does a number with a baseline.
    adjust: fields to hold constant, such as the label.
    baseline: the group that the others are compared with; by default the first.
    unit: the field whose values are independent. By default the participant; "" is each sketch.
    where: which sketches.
    bins, width: whether a number or date with many values makes bands, and how wide.
    features: those that recognisability is measured by.
    """
    held = (adjust,) if isinstance(adjust, str) else tuple(adjust)
    named = None if baseline is None else str(baseline)
    design = Design(measure, by, unit, None, bins, width, held, named)
    found = compare_groups(
        collection, design, where, features=features, progress=progress.part(0, 0.8)
    )
    return effect_in(found, progress.part(0.8, 1))


def effect_in(found: Comparison, progress: Progress = SILENT) -> Effect:
    """Fit the model to a comparison's sketches. Raises if its question has no such answer."""
    question, groups = found.question, found.groups
    measure, by = question[:2]
    _check(found)
    if groups.numbers is not None and question.baseline is None:
        asked, names, baseline = regression.number_column(groups.numbers), [str(by)], None
    else:
        place, names = _baseline(groups, question), groups.names
        asked = regression.group_columns(groups.codes, place)
        baseline = names.pop(place)
    if len(names) > MOST_DIFFERENCES:
        raise StudioError(
            f"{by} has {len(names) + 1:,} groups, and at most {MOST_DIFFERENCES} can be tested"
            " against a baseline"
        )
    adjusters = [_adjusting_columns(found, name) for name in dict.fromkeys(question.adjust)]
    if (columns := sum(each.shape[1] for each in adjusters)) > _MOST_ADJUSTING:
        raise StudioError(
            f"the adjusted fields have {columns:,} values; the most is {_MOST_ADJUSTING:,}"
        )
    values = np.array(found.sample.columns[measure], float)[:, None]
    if not np.ptp(values):
        raise StudioError(f"{measure} is the same for all of these sketches")
    fitted = regression.fit(values, asked, adjusters, found.sample.unit_of, progress)
    if np.isnan(fitted.r).all():
        explained = by if np.isnan(fitted.estimate).all() else measure
        held = " and ".join(question.adjust)
        raise StudioError(f"{explained} cannot be told apart from {held}, so adjust for less")
    p = fitted.p
    table = np.hstack([fitted.estimate, *fitted.interval, regression.holm(p), p, *fitted[1:3]])
    terms = [Term(name, *row) for name, row in zip(names, table.tolist(), strict=True)]
    return Effect(found, terms, baseline, fitted.r.item() if baseline is None else None)


def _check(found: Comparison) -> None:
    measure, by, *_ = question = found.question
    if found.is_shares:
        raise StudioError(f"an effect needs a number or a yes/no measure, and {measure} is neither")
    if by is None:
        raise StudioError("an effect needs a field to group by")
    if measure == by or measure in question.adjust:
        raise StudioError(f"{measure} is the measure, so it cannot also explain it")
    for name in (by, *question.adjust):
        if found.sample.fields[name].many:
            raise StudioError(f"a sketch can have several {name}, so they make no separate groups")
    is_slope = found.groups.numbers is not None and question.baseline is None
    if len(set(found.sample.columns[by]) if is_slope else found.sizes) < 2:
        raise StudioError(f"these sketches all have the same {by}")


def _baseline(groups: Grouping, question: Design) -> int:
    """By its name, or as the same number or answer in another spelling."""
    if (given := question.baseline) is None:
        return groups.first
    names = groups.names
    as_values = (partial(value_of, kind=kind) for kind in ("number", "yes/no"))
    readings: list[Callable[[str], object]] = [str, str.casefold, *as_values]
    for read in readings:
        if (wanted := read(given)) is not None and wanted in (known := list(map(read, names))):
            return known.index(wanted)
    raise StudioError(f"{question.by} has no group {given} here; it has {some_of(names, 12)}")


def _adjusting_columns(found: Comparison, name: str) -> sparse.csr_array:
    """A number or a date is held constant along a line, and anything else group by group."""
    if found.sample.fields[name].type == "date":
        moments = np.array(found.sample.columns[name], "datetime64[ms]")
        return regression.number_column(moments.astype(float))
    groups = grouped(found.sample, found.question, name)
    if groups.numbers is not None:
        return regression.number_column(groups.numbers)
    return regression.group_columns(groups.codes)

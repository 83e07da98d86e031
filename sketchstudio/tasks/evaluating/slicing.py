"""Where a run fails most: its weak slices, over every field."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.analysis.significance import share_interval
from sketchstudio.analysis.slices import LEVEL, Candidate, ranges, weak_slices
from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Field, Where
from sketchstudio.errors import StaleError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.evaluating.runs import IN_SAMPLE, Run, run_named
from sketchstudio.tasks.task import task
from sketchstudio.wording import count, some_of


class Slice(NamedTuple):
    where: tuple[Where, ...]
    ids: Ints
    """Its tested sketches, the mistaken ones first."""
    accuracy: float
    low: float
    high: float
    rest: float
    """The accuracy on all the other sketches."""
    p: float
    """Corrected for the number of slices that were tried."""

    def __str__(self) -> str:
        return " and ".join(map(str, self.where))


@dataclass(frozen=True, eq=False)
class Slices(Result):
    """The `slices` on which a `run` does clearly worse than on the rest, the clearest first."""

    run: Run
    slices: list[Slice]
    method: str = ""
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        if not self.slices:
            return f"{self.run.caption} has no slice that is clearly weaker than the rest"
        return f"{self.run.caption} fails most on {some_of(list(map(str, self.slices)))}"

    def records(self) -> list[Record]:
        return [
            {"slice": str(each), "field": each.where[0].field, "sketches": len(each.ids)}
            | {key: getattr(each, key) for key in ("accuracy", "low", "high", "rest", "p")}
            | {"run": self.run.name, "in_sample": self.run.in_sample}
            for each in self.slices
        ]


@task()
def slices(
    collection: Collection, run: Run | str | None = None, *, progress: Progress = SILENT
) -> Slices:
    """Rank the values and ranges of every field on which a run fails more than chance explains.

    run: a run, or a saved one's name; by default the latest.
    """
    run = run_named(collection, run)
    if run.stale or collection.results.is_stale(run.provenance):
        raise StaleError(run.title)
    ids, rows, right = run.by_sketch()
    groups = run.evaluation.groups[rows]
    fields = [each for each in collection.fields().values() if _may_explain(each, run)]
    candidates = (
        candidate
        for field in progress.part(0, 0.7).track(fields, "Looking for weak slices")
        for candidate in _candidates(field, collection.columns([field.name], ids, stale=False))
    )
    weak, tried = weak_slices(right, groups, candidates, progress.part(0.7, 1))
    found = []
    for (where, inside), p in weak:
        # One participant's accuracy is that person's own, and needs no others to be estimated.
        units = groups[inside] if np.ptp(groups[inside]) else np.arange(len(inside))
        order = np.lexsort([-run.evaluation.confidence[rows[inside]], right[inside]])
        accuracy, rest = float(right[inside].mean()), float(np.delete(right, inside).mean())
        low, high = share_interval(right[inside], units)
        found.append(Slice(where, ids[inside[order]], accuracy, low, high, rest, p))
    method = (
        f"Tried {count(tried, 'value')} and ranges of {count(len(fields), 'field')} on"
        f" {count(len(ids), 'sketch')}. Listed are those with more mistakes than the rest"
        f" (p < {LEVEL}, corrected for the number tried), unless an earlier one explains them."
    )
    return Slices(run, found, method, (IN_SAMPLE,) * run.in_sample)


def _may_explain(field: Field, run: Run) -> bool:
    """Guesses and scores would only restate the mistakes."""
    if field.kind == "result":
        return field.name.startswith("style") and "." not in field.name
    is_guess = field.question is not None and field.question.kind == "guess"
    return not (is_guess or field.name in ("name", run.model) or "share_correct" in field.name)


def _candidates(field: Field, column: dict[str, list[Any]]) -> Iterator[Candidate]:
    """Each is keyed by its conditions."""
    values, is_ordered = column[field.name], field.type in ("number", "date")
    rows_of = defaultdict(list)
    for row, value in enumerate(values):
        if value is None or not is_ordered:
            for each in value if value and field.many else [value]:
                rows_of[each].append(row)
    for value, rows in rows_of.items():
        if len(rows) > 1:
            yield Candidate((Where(field.name, "=", value),), np.array(rows))
    if not is_ordered:
        return
    is_date = field.type == "date"
    numbers = np.array([v and v.toordinal() for v in values] if is_date else values, float)
    for (above, most), inside in ranges(numbers):
        first, last = numbers[inside[[0, -1]]]
        bounds = {"=": first} if first == last else {">": above, "<=": most}
        where = (
            Where(field.name, operator, date.fromordinal(int(bound)) if is_date else bound)
            for operator, bound in bounds.items()
            if bound is not None
        )
        yield Candidate(tuple(where), inside)

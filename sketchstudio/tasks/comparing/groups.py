"""How groups of sketches differ in one measure: means or shares, with 95% intervals."""

from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from sketchstudio import headings
from sketchstudio.analysis import grouping, intervals
from sketchstudio.analysis.grouping import Grouping
from sketchstudio.analysis.intervals import Estimates
from sketchstudio.arrays import Floats, Ints
from sketchstudio.cells import is_value
from sketchstudio.collection import (
    INCLUDED,
    Collection,
    Condition,
    Field,
    Filter,
    Where,
    conditions,
)
from sketchstudio.errors import StaleError, StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note
from sketchstudio.tasks.comparing.comparison import MOST_COLOURS, Comparison, Sample
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Design, is_categorical
from sketchstudio.tasks.comparing.ratings import rating_method
from sketchstudio.tasks.comparing.recognisability import ensure_recognisability
from sketchstudio.tasks.kept import steps_behind
from sketchstudio.tasks.participants import field_or_participant
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import FeaturesOption, features_option
from sketchstudio.wording import count

if TYPE_CHECKING:
    from sketchstudio.tasks.comparing.frame import ComparisonFrame

_MOST_UNBINNED = 20
_MOST_UNRANKED = 12
_MOST_ROWS = 500_000
_ENOUGH_FOR_BOUNDS = 10


class NoSketchesError(StudioError):
    """The scope has no included sketch, so no other question would do better."""


@task(binned="bins", color="colour")
def compare(
    collection: Collection,
    measure: str,
    by: str | None = None,
    *,
    unit: str | None = None,
    colour: str | None = None,
    where: Filter = None,
    bins: bool = True,
    width: float | None = None,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> "ComparisonFrame":
    """Give each `group`'s `n`, `mean` and 95% interval, `low` to `high`, as a DataFrame.

    measure: any field, or `recognisability`. For text there is a row for each `value`, with its
        `count`, and `mean` is its share.
    by: the field that makes the groups.
    unit: the field whose values the intervals take as independent. By default the
        participant; "" takes every sketch as independent.
    colour: a field that splits each group.
    where: which sketches.
    bins: cut a number or date with many values into bands.
    width: how wide the bands are, if `by` is a number.
    features: those that recognisability is measured by.
    """
    from sketchstudio.tasks.comparing.frame import ComparisonFrame  # pandas is slow to load

    design = Design(measure, by, unit, colour, bins, width)
    return ComparisonFrame.of(
        compare_groups(collection, design, where, features=features, progress=progress)
    )


def compare_groups(
    collection: Collection,
    question: Design,
    where: Filter = None,
    *,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> Comparison:
    scope, asked = conditions(where), features_option(collection, features, where) or None
    if "" in (question.measure, question.by, question.colour):
        raise StudioError("a field's name cannot be empty")
    if question.width is not None and not 0 < question.width < np.inf:
        raise StudioError(f"width must be above 0, not {question.width:g}")
    question = question._replace(unit=field_or_participant(collection, question.unit) or "")
    question, measured = ensure_recognisability(collection, question, scope, asked, progress)
    progress.report(None, "Comparing")
    fields = collection.fields()
    question = question.renamed({name: fields.named(name).name for name in question.fields})
    sample = _sample(collection, question, scope)
    if measured:
        notes = measured.notes_for(has_blanks=measured.field_name in sample.with_blanks)
        sample = sample._replace(notes=[*sample.notes, *notes])
        if question.measure == measured.field_name:
            sample = sample._replace(chance=measured.chance)
    progress.check()
    found = _estimated(question, sample)
    if not (found.is_shares or found.groups.is_ordered) and len(found.sizes) > _MOST_UNRANKED:
        found = found.ranked()
    return replace(found, stored_a_field=measured is not None and measured.values is not None)


def _sample(collection: Collection, question: Design, scope: tuple[Condition, ...]) -> Sample:
    every, unit = collection.fields(), question.unit
    fields = {name: every[name] for name in question.fields}
    if is_categorical(fields[question.measure]) and question.colour:
        raise StudioError(
            f"the values of {question.measure} take the colours; leave out {question.colour}"
        )
    stale = collection.results.stale_among(fields.values())
    if stale and not collection.shows_stale:
        raise StaleError(stale[0])

    # A sketch with no tags has none of them, which is an answer. One with no parts is uncoded.
    measure = None if question.measure == "tags" else question.measure
    needed = [name for name in (measure, question.by, question.colour, *question.adjust) if name]
    ids, columns, with_blanks, notes = _read(collection, scope, list(fields), needed)
    if unit and (blanks := columns[unit].count(None)):
        text = f"Counted as one unit: {count(blanks, 'sketch')} with no {unit}."
        notes.append(Note("caution", text, blanks))
    participant = collection.participant
    if participant and not unit:
        text = f"Every sketch is taken as independent, though {participant} tells who drew it."
        notes.append(Note("caution", text))
    if question.measure == "parts":
        partly = conditions(scope, INCLUDED, "parts!=", Where("parts_done", "=", False))
        if unfinished := collection.count(partly):
            text = f"Counted as they are: {count(unfinished, 'sketch')} with some strokes uncoded."
            notes.append(Note("caution", text, unfinished))
    if stale:
        text = f"Out of date, as the sketches have changed since: {', '.join(stale)}."
        notes.append(Note("stale", text))
    unit_of = grouping.codes_of(columns[unit])[1] if unit else np.arange(len(ids))
    noun = "sketch" if not unit else "participant" if unit == participant else "unit"
    rated = (rating_method(collection, f, ids) for f in fields.values() if f.kind == "rating")
    measuring = " ".join([*collection.results.methods_behind(fields.values()), *rated])
    stored = [name for name in fields if name != RECOGNISABILITY]  # which compare itself measures
    steps = steps_behind(collection, stored, scope)
    return Sample(scope, ids, fields, columns, unit_of, noun, with_blanks, notes, measuring, steps)


def _read(
    collection: Collection, scope: Filter, wanted: list[str], needed: list[str]
) -> tuple[Ints, dict[str, list[Any]], list[str], list[Note]]:
    """The included sketches with every needed value, the fields that others lack, and a note."""
    ids = collection.ids(conditions(scope, INCLUDED))
    in_scope = collection.count(scope)
    excluded = in_scope - len(ids)
    if not len(ids):
        reason = f"all {excluded:,} are excluded" if excluded else "none matches"
        raise NoSketchesError(f"no sketches to compare: {reason}")
    columns = collection.columns(wanted, ids)
    for name in wanted[:1] + needed:
        if all(value is None for value in columns[name]):
            raise StudioError(f"{name} is blank for all of these sketches")
    left_out = [f"{excluded:,} excluded"] if excluded else []
    with_blanks = []
    for name in needed:
        if blanks := columns[name].count(None):
            known = [value is not None for value in columns[name]]
            ids = ids[np.array(known)]
            columns = {each: list(compress(column, known)) for each, column in columns.items()}
            left_out.append(f"{blanks:,} with no {name}")
            with_blanks.append(name)
    if not len(ids):
        raise StudioError(f"no sketch has all of {', '.join(needed)}")
    note = Note("left_out", f"Left out: {', '.join(left_out)}.", in_scope - len(ids))
    return ids, columns, with_blanks, [note] if left_out else []


def _estimated(question: Design, sample: Sample) -> Comparison:
    measure, by = sample.fields[question.measure], sample.fields.get(question.by or "")
    coloured = question.measure if is_categorical(measure) else question.colour
    # A baseline such as 3 names one value, which no band should swallow.
    is_binned = question.binned and not is_value(question.baseline or "", "number")
    groups = grouped(sample, question, question.by, _MOST_UNBINNED * is_binned, question.width)
    series = grouped(sample, question, coloured, MOST_COLOURS * question.binned)
    if question.width and groups.numbers is None:
        raise StudioError("width is that of a number's bands, and the groups are not numbers")
    shape = len(groups.values), len(series.values)
    if shape[0] * shape[1] > _MOST_ROWS:
        raise StudioError(
            f"that makes {shape[0] * shape[1]:,} rows, and a comparison has at most"
            f" {_MOST_ROWS:,}; choose a field with fewer values"
        )
    rows, group_of = groups.members.nonzero()
    unit_of = sample.unit_of[rows]
    sizes, units = intervals.sizes(group_of, unit_of, shape[0])
    has = series.members[rows]
    pairs, series_of = has.nonzero()
    if is_categorical(measure):
        values, estimates = None, intervals.shares(has, group_of, unit_of, shape[0])
    else:
        values = np.array(sample.columns[measure.name], float)[rows[pairs]]
        cell_of = group_of[pairs] * shape[1] + series_of
        estimates = _means(measure, values, cell_of, unit_of[pairs], shape)
    behind = sample.ids[rows[pairs]], group_of[pairs], series_of, values
    return Comparison(
        question, sample, measure, by, groups, series, estimates, sizes, units, *behind
    )


def grouped(
    sample: Sample, question: Design, name: str | None, most: int = 0, width: float | None = None
) -> Grouping:
    """Group by this field. Past `most` values, unless that is 0, numbers and dates make bands."""
    if name is None:
        return grouping.single("All sketches", len(sample.ids))
    field, values = sample.fields[name], sample.columns[name]
    if field.many:
        return grouping.by_each(values)
    if field.type == "date":
        return grouping.by_date(values, most or len(values))
    if name != question.unit and not headings.matching([name], headings.PARTICIPANT):
        if field.type == "number":
            return grouping.by_number(values, most or None, width)
        if field.type == "text" and field.is_users and grouping.are_padded_numbers(values):
            return grouping.by_number(values, None, width)
    return grouping.by_value(values)


def _means(
    measure: Field, values: Floats, cell_of: Ints, unit_of: Ints, shape: tuple[int, int]
) -> Estimates:
    cells = shape[0] * shape[1]
    is_coded = measure.kind != "measure" and np.isin(values, (0, 1)).all()
    if measure.type == "yes/no" or is_coded:
        found = intervals.shares(sparse.csr_array(values[:, None]), cell_of, unit_of, cells)
    else:
        found = intervals.means(values, cell_of, unit_of, cells)
        # A duration has no negative mean, and a probability none above 1.
        is_telling = not measure.is_users or found.units.sum() >= _ENOUGH_FOR_BOUNDS
        if is_telling and values.min() >= 0:
            top = 1 if values.max() <= 1 and not measure.unit else np.inf
            found = found._replace(low=found.low.clip(0), high=found.high.clip(None, top))
    return found.map(lambda each: each.reshape(shape))

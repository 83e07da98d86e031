"""How groups of sketches differ in one measure: means or shares, with 95% intervals."""

from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from sketchstudio.analysis import grouping, intervals
from sketchstudio.analysis.grouping import Grouping
from sketchstudio.analysis.intervals import Estimates
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import INCLUDED, Collection, Field, Fields, Filter, conditions
from sketchstudio.errors import StaleError, StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note
from sketchstudio.tasks.comparing.comparison import MOST_COLOURS, Comparison
from sketchstudio.tasks.comparing.design import Design, is_categorical, likely_unit, names_a_person
from sketchstudio.tasks.comparing.recognisability import ensure_recognisability
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import scope_words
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
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> "ComparisonFrame":
    """Give each `group`'s `n`, `mean` and 95% interval, `low` to `high`, as a DataFrame.

    measure: any field, or `recognisability`. For text there is a row for each `value`, with its
        `count`, and `mean` is its share.
    by: the field that makes the groups.
    unit: the field whose values the intervals take as independent, such as the participant.
    colour: a field that splits each group.
    where: which sketches.
    bins: cut a number or date with many values into ranges.
    features: those that recognisability is measured by.
    """
    from sketchstudio.tasks.comparing.frame import ComparisonFrame  # pandas is slow to load

    design = Design(measure, by, unit, colour, bins)
    features = features_option(collection, features, where) or None
    return ComparisonFrame.of(
        compare_groups(collection, design, where, features=features, progress=progress)
    )


def compare_groups(
    collection: Collection,
    question: Design,
    where: Filter = None,
    *,
    features: str | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    scope = conditions(where)
    question, measured = ensure_recognisability(collection, question, scope, features, progress)
    progress.report(None, "Comparing")
    fields = collection.fields()
    measure, by, unit, colour = _fields_of(question, fields)
    by_name, unit_name, colour_name = (each.name if each else None for each in (by, unit, colour))
    question = Design(measure.name, by_name, unit_name, colour_name, question.binned)
    if is_categorical(measure) and colour:
        raise StudioError(f"the values of {measure.name} take the colours; leave out {colour.name}")

    used = [each for each in (measure, by, unit, colour) if each]
    stale = [each.name for each in used if len(collection.results.stale_ids(each, most=1))]
    if stale and not collection.shows_stale:
        raise StaleError(stale[0])

    # A sketch with no tags has none of them, which is an answer and not a blank.
    needed = [each for each in (None if measure.many else measure, by, colour) if each]
    ids, columns, notes = _read(collection, scope, [measure, by, unit, colour], needed)
    progress.check()
    found = _estimated(question, fields, ids, columns)
    if not (found.is_shares or found.groups.is_ordered) and len(found.sizes) > _MOST_UNRANKED:
        found = found.ranked()
    notes += _about_intervals(collection, found, columns[unit.name].count(None) if unit else 0)
    if stale:
        text = f"Out of date, as the sketches have changed since: {', '.join(stale)}."
        notes.append(Note("stale", text))
    method = (
        f"{'Shares of each value' if found.is_shares else 'Means'} of {found}{scope_words(scope)},"
        f" with 95% intervals that take each {question.unit or 'sketch'} as independent."
    )
    if measured:
        method, notes = f"{method} {measured.method}", [*notes, *measured.notes]
    is_new = measured is not None and measured.values is not None
    return replace(found, method=method, notes=notes, stored_a_field=is_new)


def _fields_of(
    question: Design, fields: Fields
) -> tuple[Field, Field | None, Field | None, Field | None]:
    optional = question.by, question.unit, question.colour
    by, unit, colour = (fields.named(name) if name else None for name in optional)
    return fields.named(question.measure), by, unit, colour


def _estimated(
    question: Design, fields: Fields, ids: Ints, columns: dict[str, list[Any]]
) -> Comparison:
    measure, by, unit, colour = _fields_of(question, fields)
    coloured = measure if is_categorical(measure) else colour
    groups = _grouped(by, columns, question, _MOST_UNBINNED, len(ids))
    series = _grouped(coloured, columns, question, MOST_COLOURS, len(ids))
    shape = len(groups.values), len(series.values)
    if shape[0] * shape[1] > _MOST_ROWS:
        raise StudioError(
            f"that makes {shape[0] * shape[1]:,} rows, and a comparison has at most"
            f" {_MOST_ROWS:,}; choose a field with fewer values"
        )
    rows, group_of = groups.members.nonzero()
    unit_of = grouping.codes_of(columns[unit.name])[1][rows] if unit else rows
    sizes, unit_counts = intervals.sizes(group_of, unit_of, shape[0])
    has = series.members[rows]
    pairs, series_of = has.nonzero()
    if is_categorical(measure):
        values, estimates = None, intervals.shares(has, group_of, unit_of, shape[0])
    else:
        values = np.array(columns[measure.name], float)[rows[pairs]]
        cell_of = group_of[pairs] * shape[1] + series_of
        estimates = _means(measure, values, cell_of, unit_of[pairs], shape)
    behind = ids[rows[pairs]], group_of[pairs], series_of, values
    return Comparison(question, measure, by, groups, series, estimates, sizes, unit_counts, *behind)


def _read(
    collection: Collection, scope: Filter, wanted: list[Field | None], needed: list[Field]
) -> tuple[Ints, dict[str, list[Any]], list[Note]]:
    """The included sketches that have every needed value, and what was left out."""
    ids = collection.ids(conditions(scope, INCLUDED))
    in_scope = collection.count(scope)
    excluded = in_scope - len(ids)
    if not len(ids):
        reason = f"all {excluded:,} are excluded" if excluded else "none matches"
        raise NoSketchesError(f"no sketches to compare: {reason}")
    columns = collection.columns(list(dict.fromkeys(each.name for each in wanted if each)), ids)
    for name, column in columns.items():
        if all(value is None for value in column):
            raise StudioError(f"{name} is blank for all of these sketches")
    left_out = [f"{excluded:,} excluded"] if excluded else []
    for each in needed:
        if blanks := columns[each.name].count(None):
            known = [value is not None for value in columns[each.name]]
            ids = ids[np.array(known)]
            columns = {name: list(compress(column, known)) for name, column in columns.items()}
            left_out.append(f"{blanks:,} with no {each.name}")
    if not len(ids):
        raise StudioError(f"no sketch has all of {', '.join(each.name for each in needed)}")
    note = Note("left_out", f"Left out: {', '.join(left_out)}.", in_scope - len(ids))
    return ids, columns, [note] if left_out else []


def _grouped(
    field: Field | None, columns: dict[str, list[Any]], question: Design, most: int, size: int
) -> Grouping:
    if field is None:
        return grouping.single("All sketches", size)
    values = columns[field.name]
    if field.many:
        return grouping.by_each(values)
    if field.type == "date":
        return grouping.by_date(values, most if question.binned else size)
    if field.type == "number" and field.name != question.unit and not names_a_person(field):
        return grouping.by_number(values, most if question.binned else size)
    return grouping.by_value(values)


def _means(
    measure: Field, values: Floats, cell_of: Ints, unit_of: Ints, shape: tuple[int, int]
) -> Estimates:
    cells = shape[0] * shape[1]
    if measure.type == "yes/no":
        found = intervals.shares(sparse.csr_array(values[:, None]), cell_of, unit_of, cells)
    else:
        found = intervals.means(values, cell_of, unit_of, cells)
        # A duration has no negative mean, and a probability none above 1.
        is_telling = not measure.is_users or found.units.sum() >= _ENOUGH_FOR_BOUNDS
        if is_telling and values.min() >= 0:
            top = 1 if values.max() <= 1 and not measure.unit else np.inf
            found = found._replace(low=found.low.clip(0), high=found.high.clip(None, top))
    return found.map(lambda each: each.reshape(shape))


def _about_intervals(collection: Collection, found: Comparison, blank_units: int) -> list[Note]:
    unit, notes = found.question.unit, []
    if blank_units:
        notes.append(f"Counted as one unit: {count(blank_units, 'sketch')} with no {unit}.")
    units = found.estimates.units[:, :1] if found.is_shares else found.estimates.units
    if lone := np.argwhere(units == 1).tolist():
        named = [found.title(group, None if found.is_shares else each) for group, each in lone[:3]]
        rest = f" and {len(lone) - 3:,} more" if len(lone) > 3 else ""
        notes.append(f"No interval, with one {unit or 'sketch'} ({'; '.join(named)}{rest}).")
    if not unit and (person := likely_unit(collection, found.ids)):
        notes.append(
            f"The intervals take every sketch as independent, though some share a {person}:"
            " choose it as the unit."
        )
    return [Note("caution", text) for text in notes]

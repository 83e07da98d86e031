"""Each sketch's similarity to the mean of a reference set, or to the sketch before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from sketchstudio.analysis.grouping import by_value, codes_of, combined
from sketchstudio.analysis.similarity import to_others, to_previous
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import (
    INCLUDED,
    Collection,
    Columns,
    Filter,
    Where,
    clean_name,
    conditions,
    scope_words,
)
from sketchstudio.errors import StaleError, StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record
from sketchstudio.tasks.kept import Kept
from sketchstudio.tasks.participants import field_or_participant
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import FeaturesOption, best_features, features_named, vectors_of
from sketchstudio.wording import count

SIMILARITY = "similarity"
MOST_SKETCHES = 200_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Similarity(Kept):
    """Each sketch's similarity, which is also stored as the field `key`."""

    kind = SIMILARITY

    ids: Ints
    values: Floats

    def __str__(self) -> str:
        mean = f"with a mean of {self.values.mean():.3f}"
        return f"Stored {self.key} for {count(len(self.ids), 'sketch')}, {mean}"

    def records(self) -> Iterator[Record]:
        names = self.collection.values("name", self.ids)
        for name, value in zip(names, self.values.tolist(), strict=True):
            yield {"name": name, SIMILARITY: value}

    def columns(self) -> Columns:
        return Columns(self.ids, {self.key: self.values})


@task()
def similarity(
    collection: Collection,
    *,
    to: "Filter" = None,
    previous: str | None = None,
    within: Sequence[str] | str = (),
    name: str = SIMILARITY,
    unit: str | None = None,
    where: Filter = None,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> Similarity:
    """Store each sketch's similarity to the mean of others, or to the one before it, as a field.

    It is the cosine of their vectors. With neither `to` nor `previous`, the others are all.

    to: conditions that choose the references. Those by the sketch's own participant are left out.
    previous: the field in whose order the sketch before is found. Where participants tie in it,
        that is the participant's own.
    within: fields whose values a sketch must share with what it is compared with.
    name: that of the field. An earlier similarity of this name is replaced.
    unit: the field that tells whose a sketch is. By default the participant; "" is none.
    where: which sketches get a value. It does not narrow what they are compared with.
    features: a feature set's name, or your own vectors.
    """
    to, unit, fields = conditions(to), field_or_participant(collection, unit), collection.fields()
    if to and previous:
        raise StudioError("give to or previous, not both")
    shared = [fields.named(each).name for each in ([within] if isinstance(within, str) else within)]
    needed = [*shared, *([previous := fields.named(previous).name] if previous else [])]
    if previous in shared:
        raise StudioError(f"sketches that share their {previous} have no order in it")
    if stale := collection.results.stale_among(fields[each] for each in needed):
        raise StaleError(stale[0])
    key = Similarity.free_key(collection, clean_name(name) or SIMILARITY)
    chosen_by = [each.field for each in conditions(to, where) if isinstance(each, Where)]
    read = [*needed, *chosen_by, *filter(None, [unit])]
    if key in (fields.named(each).name for each in read):
        raise StudioError(f"{key} cannot be replaced by what is measured with it; use another name")
    provenance = collection.results.provenance(INCLUDED, read)
    features = best_features(collection, features, where)

    wanted, references = (collection.ids(conditions(each, INCLUDED)) for each in (where, to))
    if not len(references):
        raise StudioError(f"there is no sketch to compare with{scope_words(to)}")
    sketches = Dataset.included(collection)
    sketches = sketches.take(np.isin(sketches.ids, np.union1d(wanted, references)))
    for each in needed:
        blanks = np.array([v is None for v in collection.values(each, sketches.ids)], bool)
        sketches = sketches.without(blanks, f"with no {each}")
    sketches = sketches.described_by(features).grouped_by(unit)
    if not (is_wanted := np.isin(sketches.ids, wanted)).any():
        raise sketches.error("there is no sketch to measure")
    strata = strata_of(collection, sketches.ids, shared)
    sketches = sketches.take(is_needed := np.isin(strata, strata[is_wanted]))
    strata, is_wanted = strata[is_needed], is_wanted[is_needed]
    vectors = unit_vectors(collection, sketches.ids, features, progress)

    if previous:
        steps = by_value(collection.values(previous, sketches.ids)).codes
        own = combined(strata, sketches.groups)
        has_own_series = combined(own, steps).max() > own.max()
        if unit and unit not in shared and has_own_series and _ties(strata, steps):
            strata, shared = own, [*shared, unit]
        if ties := _ties(strata, steps):
            text = f"Averaged, as they tie in {previous}: {count(ties, 'sketch')}."
            sketches = sketches.noting(Note("caution", text, ties))
        values = to_previous(vectors, strata, steps)
        against = f"those of the sketch before it in {previous}"
    else:
        values = to_others(vectors, np.isin(sketches.ids, references), strata, sketches.groups)
        others = f"those by any other {unit}" if unit else "the others"
        against = f"the mean of {others}{scope_words(to)}"
    values = values[is_wanted]
    sketches = sketches.take(is_wanted).without(np.isnan(values), "with nothing to compare with")
    if not len(sketches):
        raise sketches.error("no sketch has another to be compared with")
    progress.check()
    return Similarity(
        collection=collection,
        provenance=provenance,
        key=key,
        settled={"unit": unit or "", "features": features},
        features=features,
        method=f"The field {key} is the cosine between a sketch's {features} features and"
        f" {against}{sharing_words(shared)}, for {count(len(sketches), 'sketch')}"
        f"{scope_words(where)}. {features_named(features).definition}".strip(),
        notes=sketches.notes,
        ids=sketches.ids,
        values=values[~np.isnan(values)].round(6),
    ).save()


def strata_of(collection: Collection, ids: Ints, fields: Sequence[str]) -> Ints:
    """(ids,) equal for the sketches that share their values of all these fields."""
    codes = (codes_of(values)[1] for values in collection.columns(fields, ids).values())
    return reduce(combined, codes, np.zeros(len(ids), np.intp))


def sharing_words(fields: Sequence[str]) -> str:
    return f", with the same {' and '.join(fields)}" if fields else ""


def unit_vectors(collection: Collection, ids: Ints, features: str, progress: Progress) -> Floats:
    if len(ids) > MOST_SKETCHES:
        raise StudioError(f"similarity takes at most {MOST_SKETCHES:,} sketches, not {len(ids):,}")
    vectors = vectors_of(collection, ids, features, progress)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    return vectors


def _ties(strata: Ints, steps: Ints) -> int:
    sizes = np.bincount(combined(strata, steps))
    return int(sizes[sizes > 1].sum())

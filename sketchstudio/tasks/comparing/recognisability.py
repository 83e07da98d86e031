"""How recognisable each sketch is as what it is labelled, among the study's own categories."""

from dataclasses import dataclass, field, replace

import numpy as np

from sketchstudio.analysis.recognisability import (
    FEWEST_BY_OTHERS,
    is_large_enough,
    label_probabilities,
)
from sketchstudio.analysis.ridge import narrowed
from sketchstudio.arrays import numbered
from sketchstudio.collection import (
    INCLUDED,
    LABELLED,
    Collection,
    Columns,
    Condition,
    Filter,
    Where,
    conditions,
    scope_words,
)
from sketchstudio.models.catalogue import make_model
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Call, Note
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Design
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept
from sketchstudio.tasks.participants import field_or_participant
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import (
    default_features,
    features_named,
    is_in_sample,
    lazy_vectors,
    why_default,
)
from sketchstudio.wording import count, some_of

_MEASURED_WHOLE = 25_000
_SPELLINGS = (RECOGNISABILITY, "recognizability")


@dataclass(frozen=True, eq=False, kw_only=True)
class Recognisability(Kept):
    kind = RECOGNISABILITY

    unit: str | None
    asked: str | None
    """The features that the user named, if any."""
    chance: float | None = None
    """None in a result of the earlier method, by random folds, which is measured again."""
    values: Columns | None = field(default=None, metadata=FIELDS_ONLY)
    """None in a result that was loaded."""

    def __str__(self) -> str:
        return "Recognisability"

    @property
    def field_name(self) -> str:
        return f"{RECOGNISABILITY}.{self.key}" if self.key else RECOGNISABILITY

    def notes_for(self, has_blanks: bool) -> list[Note]:
        """Its notes for a comparison, which has its own scope and counts what it left out."""
        lacking = (f"{count(n.sketches or 0, 'sketch')} {n.reason}" for n in self.notes if n.reason)
        blanks = (Note("assumed", f"Recognisability is blank for {some}.") for some in lacking)
        others = [note for note in self.notes if note.kind != "left_out"]
        return [*blanks, *others] if has_blanks else others

    def columns(self) -> Columns | None:
        return self.values and Columns(
            self.values.ids, {self.field_name: self.values.values[RECOGNISABILITY]}
        )


def ensure_recognisability(
    collection: Collection,
    design: Design,
    scope: tuple[Condition, ...],
    features: str | None,
    progress: Progress,
) -> tuple[Design, Recognisability | None]:
    """Measure it if the design needs it. A field of the user's by that name is used as it is.

    Returns the design with the name of the field that was filled.
    """
    fields = collection.fields()
    own = {each.name.casefold() for each in fields.users}

    def is_ours(name: str) -> bool:
        return name.casefold() in set(_SPELLINGS) - own

    if not (ours := list(filter(is_ours, design.fields))):
        return design, None
    for name in design.fields:
        if name not in ours:
            fields.named(name)  # a misspelling should not wait for the long work
    scope = tuple(c for c in scope if not (isinstance(c, Where) and is_ours(c.field)))
    unit = field_or_participant(collection, design.unit)
    key, wanted = _place_for(collection, unit), conditions(scope, LABELLED, INCLUDED)
    found = earlier = Recognisability.load(collection, key)
    if not (
        found
        and found.chance
        and not found.stale
        and (found.unit, found.asked) == (unit, features)
        and collection.count(conditions(wanted, found.provenance.where)) == collection.count(wanted)
    ):
        # On the whole collection unless that is large, so that no filter changes a sketch's value.
        where = () if collection.count([LABELLED, INCLUDED]) <= _MEASURED_WHOLE else scope
        found = recognisability(
            collection, where=where, unit=unit, features=features, progress=progress
        )
        progress.check()
        found = replace(found, key=key).save()
        if earlier and earlier.unit != unit:
            text = f"These replace the values that left out each {earlier.unit or 'sketch'}."
            found = replace(found, notes=(*found.notes, Note("caution", text)))
    return design.renamed(dict.fromkeys(ours, found.field_name)), found


def _place_for(collection: Collection, unit: str | None) -> str:
    """The key to keep it under. Another unit's values go beside the participant's.

    With no participant, the plain field belongs to the unit that it was first measured for.
    """
    owner = collection.participant
    if owner is None:
        plain = Recognisability.load(collection)
        owner = plain.unit if plain and plain.unit in {None, *collection.fields()} else unit
    return "" if unit == owner else f"by_{unit}" if unit else "ungrouped"


def recognisability(
    collection: Collection,
    *,
    where: Filter = None,
    unit: str | None = None,
    features: str | None = None,
    progress: Progress = SILENT,
) -> Recognisability:
    """The calibrated probability of each sketch's label, with all categories equally likely.

    It comes from a model that saw neither that sketch, nor a copy, nor any with the same `unit`.
    """
    where, asked = conditions(where), features
    read = ["label", "label_source", *([unit] if unit else [])]
    provenance = collection.results.provenance(conditions(where, LABELLED, INCLUDED), read)
    dataset = Dataset.testable(collection, where).grouped_by(unit)
    dataset.learnable(unit)  # for its refusals; what it would drop is among the small categories
    dataset = _judged(dataset, unit)
    dataset.check_categories("recognisability", make_model("ridge"))
    features = features or default_features(collection, tested=dataset.ids)
    dataset = dataset.described_by(features)
    vectors = lazy_vectors(collection, dataset.ids, features, progress.part(0, 0.6))
    dataset = _judged(dataset.with_copies_grouped(vectors, progress.part(0.6, 0.7)), unit)
    progress.report(0.7, "Measuring recognisability")
    vectors = narrowed(lazy_vectors(collection, dataset.ids, features))
    categories, labels = numbered(dataset.labels)
    probability = label_probabilities(
        vectors, labels, dataset.groups, dataset.copy_of, progress.part(0.7, 1)
    )
    notes = why_default(asked, features) + dataset.noting_copies().notes
    if is_in_sample(collection, dataset.ids, features_named(features).trained_on):
        text = "In-sample: these features learned these labels, so it is inflated."
        notes += (Note("in_sample", text),)
    return Recognisability(
        collection=collection,
        provenance=provenance,
        call=Call("compare", {"measure": RECOGNISABILITY, "where": list(where) or None}),
        settled={"unit": unit or "", "features": asked},
        features=features,
        method=f"Recognisability is the probability that a classifier gives to a sketch's own"
        f" label, for {dataset}{scope_words(where)}. Chance is {1 / len(categories):.2g}. The"
        f" classifier is a ridge regression on {features} features with a calibrated softmax,"
        f" fitted with the categories weighted equally and each {unit or 'sketch'} left out in"
        f" turn. {features_named(features).definition}".strip(),
        notes=notes,
        unit=unit,
        asked=asked,
        chance=1 / len(categories),
        values=Columns(dataset.ids, {RECOGNISABILITY: probability}),
    )


def _judged(dataset: Dataset, unit: str | None) -> Dataset:
    """Without the categories that are too small to judge."""
    enough = is_large_enough(numbered(dataset.labels)[1], dataset.groups)
    needed = f"{FEWEST_BY_OTHERS + 1} different sketches"
    if unit:
        needed = f"{FEWEST_BY_OTHERS} sketches besides those of any one {unit}"
    if len(np.unique(dataset.labels[enough])) < 2:
        raise dataset.error(f"recognisability needs at least two categories with {needed}")
    small = some_of(np.unique(dataset.labels[~enough]).tolist())
    return dataset.without(~enough, f"of categories without {needed} ({small})")

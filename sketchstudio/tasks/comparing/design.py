"""What a comparison can be asked, and what to ask first."""

import re
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Field, Fields, Overview

RECOGNISABILITY = "recognisability"
_PROBES = 1_000
_FEW_GROUPS = 20
_QUICK_TO_RECOGNISE = 3_000
_PEOPLE = (
    *("participant", "subject", "subj", "pid", "prolific", "child", "kid", "student", "pupil"),
    *("patient", "person", "drawer", "sketcher", "artist", "author", "writer", "worker", "player"),
    *("user", "session", "game"),
)
_PERSON = re.compile(rf"({'|'.join(_PEOPLE)})[\W_]*(p?id|code|name|number|num|no)?", re.IGNORECASE)
_CONDITION = re.compile(r"(\b|_)age(\b|_)|condition|group|grade|cohort|diagnosis", re.IGNORECASE)
_NOT_COMPARED = ("name", "note", "excluded")


class Design(NamedTuple):
    """Each is a field's name."""

    measure: str
    by: str | None = None
    unit: str | None = None
    colour: str | None = None
    binned: bool = True
    """Whether a number or date with many values is cut into ranges."""


class Choices(NamedTuple):
    measures: list[str]
    groups: list[str]
    units: list[str]
    categorical: set[str]
    """The measures whose values take the colours."""
    suggested: Design


def choices(collection: Collection, overview: Overview) -> Choices:
    """The fields for each part of a question, the user's own first."""
    fields = collection.fields()
    usable = [each for each in fields.values() if each.name not in _NOT_COMPARED]
    usable.sort(key=lambda each: (each.name != "label", not each.is_users))
    numbers_first = sorted(usable, key=lambda each: each.type not in ("number", "yes/no"))
    measures = [RECOGNISABILITY, *(each.name for each in numbers_first if each.type != "date")]
    units = [each.name for each in usable if each.is_users or each.name == "label"]
    groups = [each.name for each in usable]
    categorical = {each.name for each in usable if is_categorical(each)}
    suggested = _suggested(collection, fields, overview)
    return Choices(list(dict.fromkeys(measures)), groups, units, categorical, suggested)


def is_categorical(measure: Field) -> bool:
    """As a measure it has a share for each value, in place of a mean."""
    return measure.type in ("text", "date")


def names_a_person(field: Field) -> bool:
    return field.is_users and _PERSON.fullmatch(field.name) is not None


def likely_unit(collection: Collection, ids: Ints) -> str | None:
    """A field that is named like a participant and has several, some with several sketches."""
    people = [each.name for each in collection.fields().values() if names_a_person(each)]
    people.sort(
        key=lambda name: [name.casefold().startswith(word) for word in _PEOPLE], reverse=True
    )
    probed = _probe(collection, people, ids)
    return next((name for name in people if 1 < len(set(probed[name])) < len(probed[name])), None)


def _probe(collection: Collection, names: list[str], ids: Ints) -> dict[str, list[Any]]:
    """The values, without blanks, of the first sketches and of an even spread of the rest."""
    some = np.union1d(ids[:_PROBES], ids[:: len(ids) // _PROBES + 1])
    columns = collection.columns(names, some)
    return {name: [v for v in values if v is not None] for name, values in columns.items()}


def _suggested(collection: Collection, fields: Fields, overview: Overview) -> Design:
    ids = collection.ids()
    own = [each.name for each in fields.users if not names_a_person(each)]
    levels = {name: len(set(values)) for name, values in _probe(collection, own, ids).items()}
    candidates = [name for name in own if _CONDITION.search(name) and levels[name] > 1]
    if len(overview.categories) > 1:
        candidates.append("label")
    candidates += [name for name in own if 1 < levels[name] <= _FEW_GROUPS]
    learnable = sum(size > 1 for size in overview.categories.values()) > 1
    if learnable and overview.sketches <= _QUICK_TO_RECOGNISE:
        measure = RECOGNISABILITY
    else:
        measure = "strokes" if overview.has_strokes else "ink_area"
    return Design(measure, next(iter(candidates), None), likely_unit(collection, ids))

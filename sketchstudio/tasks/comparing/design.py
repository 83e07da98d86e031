"""What a comparison can be asked, and what to ask first."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sketchstudio import headings
from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Field, Fields, Overview

RECOGNISABILITY = "recognisability"
_PROBES = 1_000
_FEW_GROUPS = 20
_QUICK_TO_RECOGNISE = 3_000
_CONDITION = re.compile(r"(\b|_)age(\b|_)|condition|group|grade|cohort|diagnosis", re.IGNORECASE)
_NOT_COMPARED = ("name", "note", "excluded")


class Design(NamedTuple):
    """A question about the sketches, in terms of their fields' names."""

    measure: str
    by: str | None = None
    unit: str | None = None
    """None is the participant, and "" is no field."""
    colour: str | None = None
    binned: bool = True
    """Whether a number or date with many values is cut into bands."""
    width: float | None = None
    """Of a number's bands, in place of a round one."""
    adjust: tuple[str, ...] = ()
    baseline: str | None = None
    """The name of the group that the others are compared with. A number then has no slope."""

    @property
    def fields(self) -> list[str]:
        """The names of those that it reads, the measure first."""
        return list(dict.fromkeys([*filter(None, self[:4]), *self.adjust]))

    def renamed(self, names: Mapping[str, str]) -> "Design":
        """The design with the new names of any fields that have one."""
        parts: dict[str, Any] = {
            part: names.get(name, name)
            for part in ("measure", "by", "unit", "colour")
            if (name := getattr(self, part))
        }
        return self._replace(**parts, adjust=tuple(names.get(name, name) for name in self.adjust))


class Choices(NamedTuple):
    measures: list[str]
    groups: list[str]
    adjusters: list[str]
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
    adjusters = [each.name for each in usable if not each.many]
    groups = [each.name for each in usable]
    categorical = {each.name for each in usable if is_categorical(each)}
    suggested = _suggested(collection, fields, overview)
    return Choices(list(dict.fromkeys(measures)), groups, adjusters, categorical, suggested)


def is_categorical(measure: Field) -> bool:
    """Whether a measure has a share for each value, in place of a mean."""
    return measure.type in ("text", "date")


def _probe(collection: Collection, names: list[str], ids: Ints) -> dict[str, list[Any]]:
    """The values, without blanks, of the first sketches and of an even spread of the rest."""
    some = np.union1d(ids[:_PROBES], ids[:: len(ids) // _PROBES + 1])
    columns = collection.columns(names, some)
    return {name: [v for v in values if v is not None] for name, values in columns.items()}


def _suggested(collection: Collection, fields: Fields, overview: Overview) -> Design:
    ids = collection.ids()
    names, participant = [each.name for each in fields.users], collection.participant
    people = headings.matching(names, headings.PARTICIPANT + headings.SITTING)
    own = [name for at, name in enumerate(names) if at not in people and name != participant]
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
    return Design(measure, next(iter(candidates), None))

"""The one way in which a collection keeps a result, and finds it out of date."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from sketchstudio.collection import Collection, Columns, Condition, Provenance, Where
from sketchstudio.collection.conditions import from_record, to_record
from sketchstudio.collection.results import Saved
from sketchstudio.result import Call, Note, Result
from sketchstudio.tasks.task import running_call
from sketchstudio.tasks.vectors import recipe_of
from sketchstudio.version import __version__
from sketchstudio.wording import numbered_names

T = TypeVar("T")
FIELDS_ONLY = {"stored": False}
"""Marks values that are stored only as the collection's fields, through `columns`."""
_NOT_IN_RECORD = ("collection", "provenance", "key", "name", "stale", "call", "notes")
_STALE = Note("stale", "Out of date: the sketches have changed since.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Kept(Result):
    """A result that is stored with its collection, field by field, and may fill its table."""

    kind: ClassVar[str]

    collection: Collection
    provenance: Provenance
    key: str = ""
    """Equal for the results of one kind that replace each other."""
    name: str | None = None
    """What the names of its fields start with, as in `ova-svm.prediction`."""
    features: str = ""
    recipe: str | None = None
    """The features' recipe when it was saved."""
    method: str = ""
    notes: tuple[Note, ...] = ()
    call: Call | None = field(default_factory=running_call)
    settled: Mapping[str, Any] | None = None
    """The options that pin the call to this very result. None if no program should repeat it."""
    version: str = __version__
    stale: bool = False

    def columns(self) -> Columns | None:
        """The values that it adds to the collection's table."""
        return None

    def save(self) -> Self:
        record = self._to_record()
        arrays = {name: value for name, value in record.items() if isinstance(value, np.ndarray)}
        summary = {name: value for name, value in record.items() if name not in arrays}
        name = self.collection.results.save(
            self.kind,
            self.key,
            summary,
            arrays,
            self.provenance,
            columns=self.columns(),
            name=self.name,
        )
        return replace(self, name=name, recipe=record["recipe"])

    @classmethod
    def load(cls, collection: Collection, key: str = "") -> Self | None:
        if (saved := collection.results.load(cls.kind, key)) is None:
            return None
        record = {"version": "0.2.0 or earlier"} | saved.summary | saved.arrays
        stale = is_out_of_date(collection, saved)
        notes = [Note(*parts) for parts in record.get("notes", ())] + [_STALE] * stale
        record |= {"collection": collection, "provenance": saved.provenance, "stale": stale}
        record |= {"key": key, "name": saved.name, "notes": tuple(notes)}
        return cls._from_record(record | {"call": _call_of(saved)})

    @classmethod
    def load_all(cls, collection: Collection) -> list[Self]:
        """Every saved result of this kind, oldest first."""
        found = (cls.load(collection, key) for key in collection.results.listed(cls.kind))
        return [each for each in found if each is not None]

    @classmethod
    def free_key(cls, collection: Collection, name: str) -> str:
        """A key that can also name its field: this one, numbered if something else has it."""
        fields, own = collection.fields(), collection.results.listed(cls.kind)
        names = numbered_names(name, "{}_{}")
        return next(n for n in names if not (f := fields.find(n)) or (n in own and not f.is_users))

    def _to_record(self) -> dict[str, Any]:
        record = _flattened(self)
        notes = (note for note in self.notes if note != _STALE)
        record["notes"] = [(n.kind, str(n), n.sketches, None, n.reason) for n in notes]
        record["recipe"] = recipe_of(self.collection, self.features) if self.features else None
        if self.call:
            options = dict(self.call.options)
            if not isinstance(options.get("features", ""), str):
                options["features"] = self.features  # the name that the user's array is kept under
            record["call_json"] = json.dumps([self.call.task, options], default=_encoded)
        return record

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        """Overridden to rebuild nested values, and what earlier releases stored another way."""
        return built(cls, record)


def built(kind: type[T], record: Mapping[str, Any]) -> T:
    """A dataclass, from those of the record's values that are its fields."""
    assert is_dataclass(kind)
    return kind(**{each.name: record[each.name] for each in fields(kind) if each.name in record})


def is_out_of_date(collection: Collection, saved: Saved) -> bool:
    """Whether the sketches that it read have changed, or would get other vectors now."""
    features, recipe = saved.summary.get("features"), saved.summary.get("recipe")
    has_new_recipe = features and recipe and recipe_of(collection, features) not in (recipe, None)
    return bool(has_new_recipe) or collection.results.is_stale(saved.provenance)


def steps_behind(
    collection: Collection, names: Iterable[str], scope: Iterable[Condition]
) -> list[Call]:
    """The calls that make the results which these fields and this scope read, earliest first."""
    fields, seen, steps = collection.fields(), set(), []

    def visit(names: Iterable[str], scope: Iterable[Condition]) -> None:
        for each in map(fields.find, [*names, *(c.field for c in scope if isinstance(c, Where))]):
            for saved in collection.results.behind(each) if each else ():
                call, settled = _call_of(saved), saved.summary.get("settled")
                if call and settled and (identity := repr((call, settled))) not in seen:
                    seen.add(identity)
                    visit(saved.provenance.fields, saved.provenance.where)
                    options = {**call.options, **settled}.items()
                    steps.append(Call(call.task, {k: v for k, v in options if v is not None}))

    visit(names, scope)
    return steps


def _call_of(saved: Saved) -> Call | None:
    call = saved.summary.get("call_json")
    return Call(*json.loads(call, object_hook=_decoded)) if call else None


def _flattened(value: Any) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for each in fields(value):
        if each.name not in _NOT_IN_RECORD and each.metadata != FIELDS_ONLY:
            part = getattr(value, each.name)
            record |= _flattened(part) if is_dataclass(part) else {each.name: part}
    return record


def _encoded(option: object) -> object:
    return {"condition": to_record(option)} if isinstance(option, Condition) else repr(option)


def _decoded(option: dict[str, Any]) -> object:
    return from_record(option["condition"]) if option.keys() == {"condition"} else option

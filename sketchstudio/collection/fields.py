"""A collection's columns. Whatever its kind, a field is a typed expression of a sketch's row."""

import hashlib
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np
import orjson

from sketchstudio.arguments import fitted
from sketchstudio.cells import FieldType
from sketchstudio.collection.cells import reading
from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import MEASURED_PART, facts_of
from sketchstudio.collection.part_table import part_names
from sketchstudio.errors import StudioError
from sketchstudio.sketch.measures import UNITS
from sketchstudio.sketch.ratings import Question
from sketchstudio.wording import numbered_names, some_of

Kind = Literal["annotation", "measure", "result", "rating"]
MOST_FIELDS = 1_000
TOO_MANY_FIELDS = f"a collection has at most {MOST_FIELDS:,} fields of your own"
MOST_COLUMNS = 1_900
"""With those of deleted fields, which undo needs. SQLite allows a table 2,000."""
_IMPORTED, VEILED = "from ", "hashed "
CHECKSUMS = "checksums"
"""The last column of an exported table, and so no field's name."""


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    kind: Kind
    sql: str = field(repr=False)
    unit: str = ""
    editable: bool = False
    many: bool = False
    """A sketch has a list of values, as it has tags. `sql` gives a JSON array."""
    id: int | None = field(default=None, repr=False)
    """None for a built-in field."""
    source_key: str | None = field(default=None, repr=False)
    question: Question | None = field(default=None, repr=False)
    """What raters are asked, if this is their mean or their commonest answer."""

    @property
    def is_users(self) -> bool:
        """The user's own, to rename, delete or give another type."""
        return self.kind == "annotation" and self.id is not None

    @property
    def column(self) -> str:
        """Where an editable field is stored, in the table `sketch`."""
        return self.name if self.id is None else f"f{self.id}"

    def decoded(self, values: list[Any]) -> list[Any]:
        """What `sql` gave, as text, numbers, booleans, datetimes or tuples. Blank is None."""
        if self.many:
            return [value and tuple(orjson.loads(value)) for value in values]
        if self.type == "yes/no":
            return [None if value is None else bool(value) for value in values]
        if self.type == "date":
            return list(self.as_array(values).tolist())
        return values

    def as_array(self, values: list[Any]) -> np.ndarray:
        """What `sql` gave, as objects for text, as dates, or as floats with NaN for a blank."""
        if self.type == "text":
            return np.fromiter(self.decoded(values), object, len(values))
        kind = "datetime64[ms]" if self.type == "date" else "float64"
        if values and values[0] is None and values.count(None) == len(values):
            return np.array([None], kind).repeat(len(values))  # None is slow to convert
        return np.fromiter(values, kind, len(values))


_PARTS = "FROM part WHERE id = sketch.id AND part.name != ''"
_PART_NAMES = f"iif(parts = '{{}}', NULL, (SELECT nullif(json_group_array(name), '[]') {_PARTS}))"
_PARTS_DONE = "(SELECT min(name) != '' FROM part WHERE id = sketch.id)"
BUILT_IN = (
    Field("name", "text", "annotation", "name"),
    Field("label", "text", "annotation", "label", editable=True),
    Field("tags", "text", "annotation", "nullif(tags, '[]')", editable=True, many=True),
    Field("note", "text", "annotation", "nullif(note, '')", editable=True),
    Field("imported_label", "text", "annotation", "imported_label"),
    Field("label_source", "text", "annotation", "iif(label IS NULL, NULL, label_source)"),
    Field("excluded", "yes/no", "annotation", "excluded", editable=True),
    Field("relabelled", "yes/no", "annotation", "(label IS NOT imported_label)"),
    Field("parts", "text", "annotation", _PART_NAMES, many=True),
)
MEASURES = (
    Field("strokes", "number", "measure", "nullif(strokes, 0)"),
    *(
        Field(name, "number", "measure", f"(SELECT {name} FROM measure WHERE id = sketch.id)", unit)
        for name, unit in UNITS.items()
    ),
)
STORED_MEASURES = {each.sql: f"measure.{each.name}" for each in MEASURES if each.name in UNITS}
"""By a measure's `sql`, the column that gives it in a join with the table `measure`."""

PART_FIELDS = (
    Field("parts_source", "text", "annotation", f"(SELECT parts_source {_PARTS})"),
    Field("parts_done", "yes/no", "annotation", f"iif(strokes, {_PARTS_DONE} IS 1, NULL)"),
    Field("part_count", "number", "measure", f"(SELECT nullif(count(*), 0) {_PARTS})"),
)
# Each measure of a part: its column, its unit, and its value in a finished sketch without it.
_PART_MEASURES = {
    "count": ("pieces", "strokes", 0),
    "ink_share": ("100 * ink_share", "% of the ink", 0),
    "order": ("begun", "1 is first", "NULL"),
}


class Fields(Mapping[str, Field]):
    """The fields by name, in order: annotations, the user's own, measures, ratings, results.

    The fields about parts are found by name at any time, but listed only once they are of use.
    """

    def __init__(self, db: Connection) -> None:
        rows = db.execute(
            "SELECT id, name, type, kind, source_key, question FROM field"
            " WHERE NOT deleted ORDER BY id"
        )
        stored = [_stored(*row) for row in rows.fetchall()]
        own = [each for each in stored if each.is_users]
        derived = [each for each in stored if not each.is_users]
        self._parts = part_names(db)
        measured = [name for name in facts_of(db, MEASURED_PART) if name in self._parts]
        of_parts = [*PART_FIELDS] if self._parts else []
        of_parts += [_part_measure(name, what) for name in measured for what in _PART_MEASURES]
        self._fields: dict[str, Field] = {}
        self._folded: dict[str, Field] = {}
        for each in (*BUILT_IN, *own, *MEASURES, *of_parts, *derived):
            # Undo can bring back a field whose name an import or a result has taken meanwhile.
            name = self.free_name(each.name) if each.name in self._fields else each.name
            named = each if name == each.name else replace(each, name=name)
            for listed in (named, *_about_raters(named)):
                self._fields.setdefault(listed.name, listed)
                self._folded.setdefault(listed.name.casefold(), listed)

    def __repr__(self) -> str:
        return f"<Fields: {', '.join(self)}>"

    def __getitem__(self, name: str) -> Field:
        if name in self._fields:
            return self._fields[name]
        part, _, what = str(name).rpartition(".")
        if what in _PART_MEASURES and part in self._parts:
            return _part_measure(part, what)
        return {each.name: each for each in PART_FIELDS}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    @property
    def users(self) -> list[Field]:
        return [each for each in self.values() if each.is_users]

    @property
    def questions(self) -> dict[str, Field]:
        return {name: each for name, each in self.items() if each.question}

    def find(self, name: str) -> Field | None:
        """The field of this name, in upper or lower case."""
        name = fitted("a field's name", name, str)
        return self.get(name) or self._folded.get(name.casefold())

    def named(self, name: str) -> Field:
        """The field that a user's typed name means, or an error that offers the nearest."""
        if found := self.find(name):
            return found
        if close := get_close_matches(name, self, 1) or [n for n in self if name in n]:
            raise StudioError(f"no field is called {name}; did you mean {close[0]}?")
        raise StudioError(f"no field is called {name}; there are {some_of(list(self), 40)}")

    def free_name(self, name: str) -> str:
        return next(each for each in numbered_names(name, "{}_{}") if not self._is_taken(each))

    def name_for(self, heading: str) -> str:
        """The user's field that a column goes to: its own name, unless that is built in."""
        for name in numbered_names(heading, "{}_{}"):
            if (found := self.find(name)) and found.is_users:
                return found.name
            if not self._is_taken(name):
                break
        return name

    def _is_taken(self, name: str) -> bool:
        return name.casefold() == CHECKSUMS or self.find(name) is not None


def add_field(
    db: Connection,
    name: str,
    kind: FieldType | None,
    source_key: str | None = None,
    *,
    deleted: int = False,
    question: str | None = None,
) -> int:
    """A field of the user's own, or with a `question` one of ratings. It starts blank."""
    shown, columns = field_counts(db)
    if shown >= MOST_FIELDS and not question:
        raise StudioError(f"{name}: {TOO_MANY_FIELDS}")
    if columns >= MOST_COLUMNS and not question:
        raise StudioError(
            f"{name}: a collection has at most {MOST_COLUMNS:,} fields, with deleted ones"
        )
    # Copies that import the same column agree on a token, though a question's scale may differ.
    tokens = [_IMPORTED + source_key] if source_key else []
    tokens += [secrets.token_hex(8)] if question or not source_key else []
    number = db.execute(
        "INSERT INTO field (name, type, kind, source_key, deleted, question, tokens)"
        " VALUES (?1, ?2, iif(?5 IS NULL, 'annotation', 'rating'), ?3, ?4, ?5, ?6)",
        [name, kind, source_key, deleted, question, orjson.dumps(tokens).decode()],
    ).lastrowid
    assert number is not None
    if not question:
        db.execute(f"ALTER TABLE sketch ADD COLUMN f{number}")
    return number


def veiled(token: str) -> str:
    """A field's token, without the heading that it was imported under."""
    if token.startswith(_IMPORTED):
        return VEILED + hashlib.sha256(token.encode()).hexdigest()[:16]
    return token


def field_counts(db: Connection) -> tuple[int, int]:
    """The user's own fields: those that are listed, and all that have a column."""
    sql = (
        "SELECT count(*) FILTER (WHERE NOT deleted), count(*) FROM field WHERE kind = 'annotation'"
    )
    shown, columns = db.execute(sql).fetchone()
    return shown, columns


def _stored(
    number: int,
    name: str,
    declared: FieldType | None,
    kind: Kind,
    key: str | None,
    asked: str | None,
) -> Field:
    read_as = declared or "text"
    if asked:
        question = Question.from_record(orjson.loads(asked))
        answers = _answers(number)
        # A tie goes to the rater whose name comes first, which favours no answer.
        commonest = f"answer {answers} GROUP BY answer ORDER BY count(*) DESC, min(rater) LIMIT 1"
        sql = f"(SELECT avg(answer) {answers})" if question.is_scale else f"(SELECT {commonest})"
        return Field(name, read_as, kind, sql, id=number, source_key=key, question=question)
    if kind == "annotation":
        sql = reading(f"f{number:d}", read_as)
        return Field(name, read_as, kind, sql, editable=True, id=number, source_key=key)
    sql = f"(SELECT value FROM result_cell WHERE field = {number:d} AND id = sketch.id)"
    return Field(name, read_as, kind, sql, id=number)


def _part_measure(part: str, what: str) -> Field:
    column, unit, absent = _PART_MEASURES[what]
    name = f"CAST(x'{part.encode().hex()}' AS TEXT)"  # so that no name can be taken for SQL
    own = f"SELECT {column} FROM part WHERE id = sketch.id AND name = {name}"
    sql = f"coalesce(({own}), iif({_PARTS_DONE}, {absent}, NULL))"
    return Field(f"{part}.{what}", "number", "measure", sql, unit)


def _about_raters(rated: Field) -> Iterator[Field]:
    """How many answered and, of guesses, the share that name the label."""
    if rated.question and rated.id:
        answers = _answers(rated.id)
        yield Field(f"{rated.name}.raters", "number", "rating", f"(SELECT count(*) {answers})")
        if rated.question.kind == "guess":
            right = f"(SELECT avg(lower(answer) = lower(sketch.label)) {answers})"
            yield Field(f"{rated.name}.share_correct", "number", "rating", right)


def _answers(number: int) -> str:
    return f"FROM rating WHERE field = {number:d} AND sketch = sketch.id AND answer NOT NULL"

"""Which sketches: conditions that narrow each other. Together they are a scope."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sketchstudio import cells
from sketchstudio.arguments import checked
from sketchstudio.arrays import Ints
from sketchstudio.collection.cells import reading
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.rows import AMONG, Ids, checked_ids, id_list
from sketchstudio.errors import StudioError

Clause = tuple[str, list[Any]]
"""SQL, and the values of its parameters."""

_SYNTAX = re.compile(r"\s*(.+?)\s*(==|!=|<=|>=|=|<|>|~)\s*(.*?)\s*", re.DOTALL)
_SYMBOLS = {"!=": "≠", "<=": "≤", ">=": "≥", "~": "contains"}
_OPERATORS = ("=", "!=", "<", "<=", ">", ">=", "~", "between")


@dataclass(frozen=True, init=False)
class Where:
    """A condition: a field's value is one of several, is in a range, or contains some text.

    operator: `=`, `!=`, `<`, `<=`, `>`, `>=`, `between`, or `~` for text.
    values: None stands for blank. `between` takes two values, and includes both.
    """

    field: str
    operator: str
    values: tuple[Any, ...]

    @checked
    def __init__(self, field: str, operator: str, *values: Any) -> None:
        if operator not in _OPERATORS:
            raise StudioError(f"{operator} is not one of {', '.join(_OPERATORS)}")
        if operator not in ("=", "!=") and len(values) != 1 + (operator == "between"):
            raise StudioError(
                f"{operator} takes {'two values' if operator == 'between' else 'one'}"
            )
        plain = tuple(value.item() if isinstance(value, np.generic) else value for value in values)
        object.__setattr__(self, "field", field)
        object.__setattr__(self, "operator", operator)
        object.__setattr__(self, "values", plain)

    @classmethod
    def parse(cls, text: str) -> "Where":
        """Read `age>=6`, `label=cat,dog`, `label="a, b"`, `note~blue`, or `label=` for blank."""
        if not (match := _SYNTAX.fullmatch(text)):
            raise StudioError(f"{text}: a condition looks like age>=6 or label=cat,dog")
        name, operator, given = match[1], match[2].replace("==", "="), match[3]
        if operator not in ("=", "!="):
            return cls(name, operator, given)
        [values] = csv.reader([given.replace("\n", " ")], skipinitialspace=True)
        return cls(name, operator, *(value.strip() or None for value in values or [""]))

    def __repr__(self) -> str:
        return f"ss.Where{(self.field, self.operator, *self.values)!r}"

    def __str__(self) -> str:
        shown = [_shown(value) for value in self.values]
        if self.operator == "between":
            return f"{shown[0]} ≤ {self.field} ≤ {shown[1]}"
        listed = ", ".join(shown) if len(shown) <= 4 else f"{shown[0]} and {len(shown) - 1:,} more"
        return f"{self.field} {_SYMBOLS.get(self.operator, self.operator)} {listed}"

    def clause(self, fields: Fields) -> Clause:
        target = fields.named(self.field)
        if self.operator in ("=", "!="):
            sql, values = self._equals(target)
            return (sql if self.operator == "=" else f"({sql}) IS NOT TRUE"), values
        if self.operator == "~":
            if target.type in ("date", "yes/no"):
                raise StudioError(f"{target.name} is {target.type}, so it contains no text")
            return _contains([_as_text(target)], str(self.values[0]))
        if target.type == "text":
            target = _ordered_like(target, self.values)
        least, greatest = _span(target, self.values[0])[0], _span(target, self.values[-1])[1]
        if self.operator == "between":
            return f"{target.sql} BETWEEN ? AND ?", [least, greatest]
        bound = greatest if self.operator in ("<=", ">") else least
        return f"{target.sql} {self.operator} ?", [bound]

    def misfit(self, fields: Fields) -> tuple[str, str] | None:
        """If it orders text as numbers or dates: SQL for a misfit, and what was expected."""
        target = fields.named(self.field)
        if self.operator in ("=", "!=", "~") or target.type != "text":
            return None
        ordered = _ordered_like(target, self.values)
        sql = f"iif({ordered.sql} IS NULL, {target.sql}, NULL)"
        return None if ordered is target else (sql, cells.EXPECTED[ordered.type])

    def _equals(self, target: Field) -> Clause:
        given = [None if target.type != "text" and cells.is_blank(v) else v for v in self.values]
        spans = [_span(target, value) for value in given if value is not None]
        values = [first for first, _ in spans]
        marks = ", ".join("?" * len(spans))
        if target.type == "date":
            tests = [f"{target.sql} BETWEEN ? AND ?" for _ in spans]
            values = [bound for span in spans for bound in span]
        elif target.many:
            inside = f"SELECT 1 FROM json_each({target.sql}) WHERE value IN ({marks})"
            tests = [f"{target.sql} IS NOT NULL AND EXISTS ({inside})"]
        else:
            tests = [f"{target.sql} IN ({marks})"] if spans else []
        if None in given:
            tests.append(f"{target.sql} IS NULL")
        return " OR ".join(tests) or "0", values


@dataclass(frozen=True)
class Search:
    """A condition: `text` occurs, in any case, in a name, label, tag, note or text field."""

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise StudioError(f"Search takes text, not {self.text!r}")

    def __repr__(self) -> str:
        return f"ss.Search({self.text!r})"

    def __str__(self) -> str:
        return f"“{self.text}”"

    def clause(self, fields: Fields) -> Clause:
        own = [each.column for each in fields.users if each.type == "text"]
        return _contains(["name", "label", _as_text(fields["tags"]), "note", *own], self.text)


@dataclass(frozen=True, eq=False, init=False)
class Among:
    """A condition: the sketch has one of these `ids`. The scope keeps their order.

    title: what the window and a result's method call them.
    """

    ids: Ints = field(repr=False)
    title: str

    def __init__(self, ids: Ids, title: str = "chosen sketches") -> None:
        object.__setattr__(self, "ids", checked_ids(ids if np.ndim(ids) == 1 else np.ravel(ids)))
        object.__setattr__(self, "title", title)

    def __repr__(self) -> str:
        return f"ss.Among({self.ids.tolist()})"

    def __str__(self) -> str:
        return self.title

    def clause(self, fields: Fields) -> Clause:
        return f"id IN {AMONG}", [id_list(np.sort(self.ids))]


Condition = Where | Search | Among
Filter = Iterable[Condition | str] | Condition | str | None
"""What every `where` takes. Text is read by `Where.parse`."""

LABELLED = Where("label", "!=", None)
UNLABELLED = Where("label", "=", None)
INCLUDED = Where("excluded", "=", False)
WITH_STROKES = Where("strokes", "!=", None)


def conditions(*scopes: Filter) -> tuple[Condition, ...]:
    """All of these scopes at once."""
    found: list[Condition] = []
    for scope in scopes:
        is_list = isinstance(scope, Iterable) and not isinstance(scope, str)
        for each in scope if is_list else [scope] if scope else []:  # type: ignore[union-attr]
            if not isinstance(each, str | Condition):
                raise StudioError(
                    f'where takes conditions, such as "age>=6" or Among(ids), not {each!r}'
                )
            found.append(Where.parse(each) if isinstance(each, str) else each)
    return tuple(found)


def scope_words(where: Filter) -> str:
    """A scope as words to follow a count of sketches, such as ", where age ≥ 6"."""
    scope = conditions(where)
    return f", where {' and '.join(map(str, scope))}" if scope else ""


def where_clause(scope: Sequence[Condition], fields: Fields) -> Clause:
    clauses = [condition.clause(fields) for condition in scope]
    by_label = any(isinstance(c, Where) and (c.field, c.operator) == ("label", "=") for c in scope)
    # The plus keeps SQLite off the label index when a plain scan is several times faster.
    tests = ["removed = 0" if by_label else "+removed = 0", *(f"({sql})" for sql, _ in clauses)]
    return " AND ".join(tests), [value for _, values in clauses for value in values]


def to_record(condition: Condition) -> dict[str, Any]:
    """A condition as saved results store it."""
    if isinstance(condition, Search):
        return {"search": condition.text}
    if isinstance(condition, Among):
        return {"among": condition.ids.tolist(), "title": condition.title}
    values = [v if isinstance(v, int | float | None) else str(v) for v in condition.values]
    return {"field": condition.field, "operator": condition.operator, "values": values}


def from_record(record: dict[str, Any]) -> Condition:
    if "search" in record:
        return Search(record["search"])
    if "among" in record:
        return Among(record["among"], record["title"])
    return Where(record["field"], record["operator"], *record["values"])


def _ordered_like(target: Field, bounds: Sequence[Any]) -> Field:
    """A text field, read as numbers or dates if its bounds are: the id `01` is less than 4."""
    kinds: tuple[cells.FieldType, ...] = ("number", "date")
    for kind in kinds:
        if all(cells.is_value(str(bound), kind) for bound in bounds):
            return replace(target, type=kind, sql=reading(target.sql, kind))
    return target


def _span(target: Field, value: Any) -> tuple[Any, Any]:
    """The least and greatest stored value that `value` stands for: a day has many moments."""
    text = unicodedata.normalize("NFC", str(value))
    if target.type == "text":
        return text, text
    if not cells.is_value(text, target.type):
        raise StudioError(f"{target.name} takes {cells.EXPECTED[target.type]}, not “{value}”")
    if target.type == "date":
        start = cells.milliseconds(text) or 0
        return start, start + (cells.MS_PER_DAY - 1 if ":" not in text else 0)
    number = float(text) if target.type == "number" else int(cells.is_yes(text))
    return number, number


def _as_text(target: Field) -> str:
    joined = f"(SELECT group_concat(value, char(10)) FROM json_each({target.sql}))"
    return f"iif({target.sql} IS NULL, NULL, {joined})" if target.many else target.sql


def _contains(columns: Sequence[str], text: str) -> Clause:
    """SQLite's own matching: calling Python for each row is ten times slower."""
    text = unicodedata.normalize("NFC", text)[:1000]
    if text.isascii():
        test, pattern = r"LIKE ? ESCAPE '\'", "%" + re.sub(r"([%_\\])", r"\\\1", text) + "%"
    else:  # LIKE ignores case only in ASCII
        test, pattern = "GLOB ?", "*" + "".join(map(_either_case, text)) + "*"
    # Unlike a chain of OR, a CASE may have any number of branches.
    branches = " ".join(f"WHEN {column} {test} THEN 1" for column in columns)
    return f"CASE {branches} END", [pattern] * len(columns)


def _either_case(letter: str) -> str:
    forms = {form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1}
    return f"[{''.join(forms)}]" if len(forms) > 1 or letter in "*?[" else letter


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.12g}"
    return "blank" if value is None else str(value).removesuffix(" 00:00:00")

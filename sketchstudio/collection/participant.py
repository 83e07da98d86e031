"""Which field tells who drew each sketch: the one that the user chose, or else a proposal."""

import json
from typing import NamedTuple

from sketchstudio import headings
from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import PARTICIPANT, facts_of
from sketchstudio.collection.fields import Field, Fields, veiled

_NO_FIELD = json.dumps([None, "none"])
_PLAIN_ID = ("u?id",)  # a person's only where it repeats
_PROBED = 20_000
_MOST_VISITS = 9
_LENGTH_OF_AN_ID = 8


class Participant(NamedTuple):
    field: str | None
    is_chosen: bool
    """False for a proposal, which follows the data until the user answers."""


def participant_of(db: Connection) -> Participant:
    fields = Fields(db).users
    if stored := facts_of(db, PARTICIPANT).get(""):
        token, _ = json.loads(stored)
        chosen = next((each.name for each in fields if token in _tokens(db, each)), None)
        if chosen or token is None:
            return Participant(chosen, True)
    return Participant(_proposal(db, fields), False)


def fact_naming(db: Connection, field: Field | None) -> str:
    """The token finds the field after a rename or in another copy. A merge shows the name."""
    return json.dumps([min(_tokens(db, field)), field.name]) if field else _NO_FIELD


def _tokens(db: Connection, field: Field) -> set[str]:
    [(tokens,)] = db.execute("SELECT tokens FROM field WHERE id = ?", [field.id])
    return set(map(veiled, json.loads(tokens)))


def _proposal(db: Connection, fields: list[Field]) -> str | None:
    """Of the fields with a fitting heading and fitting values, the one that fits best."""
    possible = [each for each in fields if each.type in ("text", "number")]
    lists = (headings.PARTICIPANT, headings.RESPONSE, headings.SITTING, _PLAIN_ID)
    doubts = {}
    for patterns in lists:
        for column in headings.matching([each.name for each in possible], patterns):
            field = possible[column]
            rows = db.execute(
                f"SELECT {field.sql} AS value, label FROM sketch"
                f" WHERE +removed = 0 AND value NOT NULL LIMIT {_PROBED}"
            ).fetchall()
            people = {value for value, _ in rows}
            if patterns is _PLAIN_ID and len(people) == len(rows):
                continue
            if _are_people(rows) and not (patterns is headings.SITTING and _are_visits(people)):
                may_number_rows = len(people) == len(rows) and patterns is not headings.PARTICIPANT
                doubts[field.name] = len(rows), len(people) < 3, may_number_rows
    fullest = max((filled for filled, *_ in doubts.values()), default=0)
    return min(doubts, key=lambda n: (2 * doubts[n][0] < fullest, *doubts[n][1:]), default=None)


def _are_people(rows: list[tuple[object, str | None]]) -> bool:
    """Not if they answer yes or no, or if `subject` is what was drawn."""
    people, labels = {value for value, _ in rows}, {label for _, label in rows}
    is_the_label = all(str(value).casefold() == str(label).casefold() for value, label in rows)
    is_the_label |= len(people) == len(labels) == len(set(rows)) < len(rows) and not any(
        character.isdigit() for value in people for character in str(value)
    )
    return len(people) > 1 and people != {0, 1} and not is_the_label


def _are_visits(values: set[object]) -> bool:
    """A few numbers or words, as in `session` = 1 or 2, are shared by everyone."""
    are_ids = all(
        len(text) >= _LENGTH_OF_AN_ID and sum(map(str.isdigit, text)) > 2
        for text in map(str, values)
    )
    return len(values) <= _MOST_VISITS and not are_ids

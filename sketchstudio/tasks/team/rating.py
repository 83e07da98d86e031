"""Putting sketches to a rater, and getting everyone's ratings out as a table."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import INCLUDED, Collection, Filter, cells, conditions
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import WRITTEN_SUFFIXES, write_table
from sketchstudio.sketch.ratings import Answer, Question, as_number
from sketchstudio.tasks.exporting import check_not_a_source
from sketchstudio.tasks.task import task

if TYPE_CHECKING:
    import pandas as pd


class Workload(NamedTuple):
    waiting: Ints
    """In the rater's own order."""
    total: int


class Turnout(NamedTuple):
    rated: dict[str, int]
    """How many sketches of the scope each of the question's raters has answered."""
    everyone: list[str]
    """The raters of any question."""


def turnout(collection: Collection, question: str, where: Filter = None) -> Turnout:
    given = collection.ratings.to(question, conditions(where, INCLUDED))
    return Turnout(
        dict(sorted(Counter(each.rater for each in given).items())), collection.ratings.raters()
    )


def keyed_answers(question: Question) -> dict[str, Answer]:
    """The answer that each digit gives. None if there are too many, so that they must be typed."""
    low, high = question.low, question.high
    if question.is_scale and low % 1 == high % 1 == 0 and 0 <= low <= high <= min(low + 9, 10):
        return {str(number % 10): number for number in range(int(low), int(high) + 1)}
    if question.kind == "choice" and len(question.choices) <= 10:
        return {str(place % 10): choice for place, choice in enumerate(question.choices, 1)}
    return {}


def typed_answer(question: Question, typed: str, categories: Iterable[str]) -> Answer | None:
    """Words are spelled as the choice or category that they name, and else in lower case."""
    answer: Answer
    if not question.is_scale:
        spelling = {word.casefold(): word for word in (*categories, *question.choices)}
        answer = spelling.get(typed.casefold(), typed.lower())
    elif cells.is_value(typed := typed.replace(",", "."), "number"):
        answer = as_number(typed)
    else:
        return None
    return answer if question.takes(answer) else None


def workload(collection: Collection, question: str, rater: str, where: Filter = None) -> Workload:
    """The order is the same at every sitting, and any narrower scope keeps it."""
    scope = conditions(where, INCLUDED)
    ids = collection.ids(scope)
    done = [each.id for each in collection.ratings.to(question, scope, rater=rater)]
    waiting = ids[~np.isin(ids, done)]
    key = f"{collection.fields().named(question).id}/{rater}".encode()
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest()))
    places = rng.random(int(ids.max(initial=0)) + 1)
    return Workload(waiting[np.argsort(places[waiting])], len(ids))


@task()
def ratings(collection: Collection, where: Filter = None) -> "pd.DataFrame":
    """Give the ratings as a DataFrame: a row for each sketch and rater, a column a question.

    where: which sketches.
    """
    import pandas as pd  # here, to keep it off the window's start

    header, rows = _table(collection, where)
    return pd.DataFrame(rows, columns=header)


def export_ratings(collection: Collection, target: Path | str, where: Filter = None) -> int:
    """Write `ratings`, which `annotate` reads back. Returns the number of sketches."""
    path = Path(target)
    if path.suffix.lower() not in WRITTEN_SUFFIXES:
        raise StudioError(f"{path}: ratings go to a table: {', '.join(WRITTEN_SUFFIXES)}")
    check_not_a_source(collection, path)
    header, rows = _table(collection, where)
    if not rows:
        raise StudioError("none of these sketches has a rating")
    write_table(path, header, rows)
    return len({name for name, *_ in rows})


def ratings_header(collection: Collection) -> list[str]:
    return ["name", "label", "rater", *collection.fields().questions]


def _table(collection: Collection, where: Filter) -> tuple[list[str], list[list[Any]]]:
    questions = list(collection.fields().questions)
    answers: dict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for question in questions:
        for sketch_id, rater, answer in collection.ratings.to(question, where):
            answers[sketch_id, rater][question] = answer
    keys = sorted(answers)
    about = collection.columns(["name", "label"], [sketch_id for sketch_id, _ in keys])
    rows = [
        [name, label, key[1], *map(answers[key].get, questions)]
        for key, name, label in zip(keys, *about.values(), strict=True)
    ]
    return ratings_header(collection), rows

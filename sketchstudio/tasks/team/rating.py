"""Putting sketches to a rater, and getting everyone's ratings out as a table."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.cells import cell_text, is_value
from sketchstudio.collection import INCLUDED, Collection, Condition, Filter, Where, conditions
from sketchstudio.collection.blinding import Assignment
from sketchstudio.collection.facts import ASSIGNMENT
from sketchstudio.collection.ratings import question_named
from sketchstudio.sketch.ratings import Answer, Question, as_number
from sketchstudio.tasks.exporting import rating_rows, ratings_header
from sketchstudio.tasks.task import task

if TYPE_CHECKING:
    import pandas as pd

_IF_BLANK = {"label": "drawing"}


class Workload(NamedTuple):
    waiting: Ints
    """In the rater's own order."""
    total: int


class Turnout(NamedTuple):
    rated: dict[str, int]
    """How many sketches of the scope each of the question's raters has answered."""
    everyone: list[str]
    """The raters of any question."""
    total: int


def assignment_in(collection: Collection) -> Assignment | None:
    raters, questions = collection.facts(ASSIGNMENT), collection.fields().questions.values()
    return next((Assignment(q, raters[str(q.id)]) for q in questions if str(q.id) in raters), None)


def asked_about(collection: Collection, question: str, where: Filter) -> tuple[Condition, ...]:
    """The scope's included sketches, and only those of the question's sample if it has one."""
    asked = question_named(collection.fields(), question).question
    sample = [Where("tags", "=", asked.sample)] if asked and asked.sample else []
    if sample and assignment_in(collection) and not collection.count(sample):
        sample = []  # an assistant's copy is the sample, and has no tags
    return conditions(where, INCLUDED, sample)


def prompt_for(collection: Collection, name: str, question: Question, sketch_id: int) -> str:
    """The prompt, with the sketch's own values for the fields that it names."""
    named = list(filter(collection.fields().find, question.named)) if question.named else []
    values = collection.columns(named, [sketch_id], as_given=True)
    texts = {key: cell_text(value) or _IF_BLANK.get(key, "…") for key, [value] in values.items()}
    return question.worded(name, texts)


def turnout(collection: Collection, question: str, where: Filter = None) -> Turnout:
    scope = asked_about(collection, question, where)
    rated = Counter(each.rater for each in collection.ratings.to(question, scope))
    return Turnout(
        dict(sorted(rated.items())), collection.ratings.raters(), collection.count(scope)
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
    elif is_value(typed := typed.replace(",", "."), "number"):
        answer = as_number(typed)
    else:
        return None
    return answer if question.takes(answer) else None


def workload(collection: Collection, question: str, rater: str, where: Filter = None) -> Workload:
    """The order is the same at every sitting, and any narrower scope keeps it."""
    scope = asked_about(collection, question, where)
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

    return pd.DataFrame(rating_rows(collection, where), columns=ratings_header(collection))

"""Asking raters a question, and saving their answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sketchstudio.arguments import checked
from sketchstudio.collection.edits.base import Editor, required_name
from sketchstudio.collection.edits.fields import checked_name
from sketchstudio.collection.edits.sketches import retag
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.history import Recording, Step
from sketchstudio.collection.ratings import (
    Rating,
    add_question,
    find_question,
    known_raters,
    pack_question,
    question_named,
)
from sketchstudio.collection.rows import Ids, check_known, clean_name
from sketchstudio.errors import StudioError
from sketchstudio.sketch.ratings import Answer, Question
from sketchstudio.wording import count


class RatingEdits(Editor):
    @checked
    def add_question(self, name: str, question: Question, sample: Ids = ()) -> Step | None:
        """Add a question, whose mean or commonest answer becomes the field `name`.

        The sketches of `sample` get the tag that the question names as its own `sample`.
        """
        with self._record(f"Add the question “{name}”", sample) as edit:
            retag(edit, sample, [question.sample], [])
            _add(edit, checked_name(edit, name), _checked(question), None)
        return edit.step

    def change_question(
        self, name: str, question: Question, new_name: str | None = None
    ) -> Step | None:
        """Refused if an answer that has been given would no longer fit."""
        with self._record(f"Change the question “{name}”") as edit:
            target, question = question_named(Fields(edit.db), name), _checked(question)
            if (target.type == "number") != question.is_scale:
                raise StudioError(f"{name}: only a scale takes numbers; add another question")
            sql = "SELECT DISTINCT answer FROM rating WHERE field = ? AND answer NOT NULL"
            _check_answers(name, question, [a for (a,) in edit.db.execute(sql, [target.id])])
            edit.set("question", "?", "id = ?", pack_question(question), target.id)
            if new_name is not None:
                edit.set("name", "?", "id = ?", checked_name(edit, new_name, target), target.id)
        return edit.step

    @checked
    def rate(self, question: str, rater: str, answers: Mapping[int, Answer | None]) -> Step | None:
        """One rater's answers, by sketch id. None takes an answer back."""
        name = required_name(rater, "rater")
        with self._record(f"Rate {count(len(answers), 'sketch')}") as edit:
            target = question_named(Fields(edit.db), question)
            assert target.question
            rows = [(int(i), name, _plain(answer)) for i, answer in answers.items()]
            _check_answers(target.name, target.question, [a for *_, a in rows if a is not None])
            _store(edit, target, rows)
        return edit.step

    def add_ratings(
        self, title: str, columns: Mapping[str, tuple[Question, Sequence[Rating]]]
    ) -> Step | None:
        """The ratings of a table, by heading. Questions are added, or widened, as needed."""
        with self._record(title) as edit:
            for heading, (question, ratings) in columns.items():
                fields = Fields(edit.db)
                target = find_question(fields, heading)
                if target is None:
                    target = _add(edit, fields.free_name(heading), question, heading)
                assert target.question
                wider = target.question.widened(each.answer for each in ratings)
                edit.set("question", "?", "id = ?", pack_question(wider), target.id)
                _store(edit, target, ratings)
        return edit.step


def _add(edit: Recording, name: str, question: Question, heading: str | None) -> Field:
    number = add_question(edit.db, name, question, key=heading, deleted=True)  # for undo
    edit.set("deleted", "0", "id = ?", number)
    return Fields(edit.db)[name]


def _store(edit: Recording, target: Field, rows: Sequence[tuple[int, str, Answer | None]]) -> None:
    check_known(edit.db, [sketch_id for sketch_id, _, _ in rows])
    raters = known_raters(edit.db)
    rows = [(sketch_id, raters.spelled(rater), answer) for sketch_id, rater, answer in rows]
    edit.db.executemany(
        "INSERT OR IGNORE INTO rating (field, sketch, rater) VALUES (?, ?, ?)",
        ((target.id, sketch_id, rater) for sketch_id, rater, _ in rows),
    )
    edit.set_each(
        "answer",
        "?",
        "field = ? AND sketch = ? AND rater = ?",
        [(answer, target.id, sketch_id, rater) for sketch_id, rater, answer in rows],
    )


def _plain(answer: Answer | None) -> Answer | None:
    if isinstance(answer, str):
        return clean_name(answer)
    return answer.item() if isinstance(answer, np.generic) else answer


def _check_answers(name: str, question: Question, answers: Iterable[Answer]) -> None:
    for answer in answers:
        if not question.takes(answer):
            raise StudioError(f"“{answer}” is no answer to {name}, which takes {question.expected}")


def _checked(question: Question) -> Question:
    choices = tuple(dict.fromkeys(filter(None, map(clean_name, question.choices))))
    if question.is_scale and question.low >= question.high:
        raise StudioError("a scale must go from a lower number to a higher one")
    if odd := [point for point, _ in question.words if not question.takes(point)]:
        raise StudioError(f"{odd[0]} has words, but is not on the scale")
    if question.kind == "choice" and len(choices) < 2:
        raise StudioError("a choice needs at least two answers to choose from")
    return Question.from_record(replace(question, choices=choices).to_record())

"""Storing and reading ratings: one answer for each question, sketch and rater."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sketchstudio.cells import FieldType
from sketchstudio.collection.conditions import Filter, conditions, where_clause
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.fields import Field, Fields, add_field
from sketchstudio.collection.measuring import Backlog
from sketchstudio.collection.rows import AMONG, Ids, clean_name, id_list
from sketchstudio.collection.schema import ABSENT
from sketchstudio.errors import StudioError
from sketchstudio.sketch.ratings import Answer, Question, Rated, Raters
from sketchstudio.wording import some_of


class Rating(NamedTuple):
    id: int
    """The sketch's."""
    rater: str
    answer: Answer


class Ratings:
    def __init__(self, database: Database, backlog: Backlog) -> None:
        self._database, self._backlog = database, backlog

    def to(self, question: str, where: Filter = None, *, rater: str | None = None) -> list[Rating]:
        """The answers to a question, by sketch and then by rater."""
        self._backlog.fill_for_scope(where)
        with self._database.reading() as db:
            fields = Fields(db)
            test, values = where_clause(conditions(where), fields)
            spelled = rater and known_raters(db).spelled(rater)
            rows = db.execute(
                "SELECT sketch, rater, answer FROM rating"
                " WHERE field = ? AND answer NOT NULL AND rater = coalesce(?, rater)"
                f" AND EXISTS (SELECT 1 FROM sketch WHERE id = rating.sketch AND {test})"
                " ORDER BY sketch, rater",
                [question_named(fields, question).id, spelled, *values],
            )
            return list(map(Rating._make, rows))

    def of(self, ids: Ids) -> dict[int, dict[str, Rated]]:
        """Each sketch's ratings by question. A sketch with none is left out."""
        found: dict[int, dict[str, Rated]] = defaultdict(dict)
        with self._database.reading() as db:
            for name, field in Fields(db).questions.items():
                assert field.question
                rows = db.execute(
                    "SELECT sketch, json_group_object(rater, answer) FROM rating"
                    f" WHERE field = ? AND answer NOT NULL AND sketch IN {AMONG} GROUP BY sketch",
                    [field.id, id_list(ids)],
                )
                for sketch_id, answers in rows:
                    found[sketch_id][name] = Rated(field.question, json.loads(answers))
        return dict(found)

    def raters(self) -> list[str]:
        with self._database.reading() as db:
            rows = db.execute("SELECT DISTINCT rater FROM rating WHERE answer NOT NULL")
            return sorted(rater for (rater,) in rows)


def known_raters(db: Connection) -> Raters:
    return Raters(name for (name,) in db.execute("SELECT DISTINCT rater FROM rating"))


def find_question(fields: Fields, name: str) -> Field | None:
    """Find a question by its name, or by the heading that it came under.

    A column `label` becomes `label_2`.
    """
    if (found := fields.find(name)) and found.question:
        return found
    return next((each for each in fields.questions.values() if each.source_key == name), None)


def question_named(fields: Fields, name: str) -> Field:
    if found := find_question(fields, name):
        return found
    if fields.questions:
        listed = some_of(list(fields.questions), 20)
        raise StudioError(f"{name} is not a question that raters answer; those are: {listed}")
    raise StudioError(f"{name} has no raters; add a question, or apply a table of ratings")


def pack_question(question: Question) -> str:
    return json.dumps(question.to_record(), ensure_ascii=False)


def unpack_question(packed: str) -> Question:
    return Question.from_record(json.loads(packed))


def add_question(
    db: Connection, name: str, question: Question, *, key: str | None, deleted: bool = False
) -> int:
    kind: FieldType = "number" if question.is_scale else "text"
    return add_field(db, name, kind, key, deleted=deleted, question=pack_question(question))


def place_ratings(db: Connection, rated: Iterable[tuple[int, Mapping[str, Rated]]]) -> None:
    """Store an import's ratings, filling only the answers that were never given."""
    grouped: dict[tuple[str, Question], list[Rating]] = defaultdict(list)
    for sketch_id, ratings in rated:
        for name, (question, answers) in ratings.items():
            grouped[name, question] += (Rating(sketch_id, *each) for each in answers.items())
    raters = known_raters(db) if grouped else Raters(())
    for (name, question), rows in grouped.items():
        number, stored = _question_for(db, name, question)
        wider = pack_question(stored.widened(row.answer for row in rows))
        db.execute("UPDATE field SET question = ? WHERE id = ?", [wider, number])
        db.executemany(
            f"INSERT OR IGNORE INTO rating VALUES (NULL, {number:d}, ?, ?, ?)",
            [row._replace(rater=raters.spelled(row.rater)) for row in rows],
        )


def _question_for(db: Connection, name: str, question: Question) -> tuple[int, Question]:
    """As with other fields, importing again undoes neither a renaming nor a deletion."""
    rows = db.execute(
        "SELECT id, question FROM field WHERE question NOT NULL AND deleted < ?2"
        " AND (source_key = ?1 OR (name = ?1 AND NOT deleted)) ORDER BY deleted",
        [name, ABSENT],
    )
    for number, packed in rows.fetchall():
        stored = unpack_question(packed)
        if stored.pools_with(question, exact=False):
            return number, stored
    free = Fields(db).free_name(clean_name(name) or "unnamed")
    return add_question(db, free, question, key=name), question

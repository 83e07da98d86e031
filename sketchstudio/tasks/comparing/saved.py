"""Comparisons that a collection keeps by name: the question, to ask again of today's data."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from sketchstudio.collection import Collection, Condition, Field, Provenance, Search, Where
from sketchstudio.collection.conditions import from_record, to_record
from sketchstudio.collection.erasing import SAVED_QUESTION
from sketchstudio.collection.rows import Ids
from sketchstudio.errors import StudioError
from sketchstudio.tasks.comparing.design import Design


class SavedComparison(NamedTuple):
    question: Design
    scope: tuple[Condition, ...] = ()
    labels: tuple[str | None, ...] = ()
    """The figure's title and axis labels, where the user wrote their own."""

    def to_record(self, fields: Mapping[str, Field]) -> dict[str, Any]:
        """The comparison as stored, with the ids by which renamed fields are found again."""
        named = set(self.question.fields)
        named |= {each.field for each in self.scope if isinstance(each, Where)}
        return {
            "question": self.question._asdict(),
            "scope": list(map(to_record, self.scope)),
            "labels": self.labels,
            "ids": {name: each.id for name, each in fields.items() if name in named and each.id},
        }

    @classmethod
    def from_record(
        cls, record: Mapping[str, Any], fields: Mapping[str, Field]
    ) -> "SavedComparison":
        now = {each.id: name for name, each in fields.items() if each.is_users or each.question}
        names = {name: now[number] for name, number in record["ids"].items() if number in now}
        scope = (
            Where(names.get(each.field, each.field), each.operator, *each.values)
            if isinstance(each, Where)
            else each
            for each in map(from_record, record["scope"])
        )
        return cls(
            Design(**record["question"]).renamed(names), tuple(scope), tuple(record["labels"])
        )

    def singles_out(self, collection: Collection, ids: Ids) -> bool:
        """Whether it quotes a value that only these sketches have, such as a participant's id."""
        quoted: list[Condition] = [each for each in self.scope if isinstance(each, Search)]
        for each in self.scope:
            if isinstance(each, Where) and each.operator in ("=", "!=", "~"):
                operator = "~" if each.operator == "~" else "="
                quoted += (Where(each.field, operator, value) for value in each.values if value)
        if self.question.by and self.question.baseline:
            quoted.append(Where(self.question.by, "=", self.question.baseline))
        for condition in quoted:
            with suppress(StudioError):  # its field is gone, or its baseline is a band
                if (found := {*collection.ids_with_removed(condition)}) and found <= {*ids}:
                    return True
        return False

    def save(self, collection: Collection, name: str) -> None:
        """Replaces any of that name. It holds no numbers, so it cannot go out of date."""
        record = self.to_record(collection.fields())
        collection.results.save(SAVED_QUESTION, name, record, {}, Provenance((), (), ""))

    @staticmethod
    def delete(collection: Collection, name: str) -> None:
        collection.results.delete(SAVED_QUESTION, name)


def saved_comparisons(collection: Collection) -> dict[str, SavedComparison]:
    """The named comparisons, oldest first."""
    fields, saved = collection.fields(), collection.results.listed(SAVED_QUESTION)
    return {name: SavedComparison.from_record(each.summary, fields) for name, each in saved.items()}

"""Everyone's ratings as a table: a row for each sketch and rater, a column for each question."""

from collections import defaultdict
from typing import Any

from sketchstudio.collection import Collection, Filter


def ratings_header(collection: Collection) -> list[str]:
    return ["name", "label", "rater", *collection.fields().questions]


def rating_rows(collection: Collection, where: Filter) -> list[list[Any]]:
    questions = list(collection.fields().questions)
    answers: dict[tuple[int, str], dict[str, Any]] = defaultdict(dict)
    for question in questions:
        for sketch_id, rater, answer in collection.ratings.to(question, where):
            answers[sketch_id, rater][question] = answer
    keys = sorted(answers)
    about = collection.columns(["name", "label"], [sketch_id for sketch_id, _ in keys])
    return [
        [name, label, key[1], *map(answers[key].get, questions)]
        for key, name, label in zip(keys, *about.values(), strict=True)
    ]

"""What a methods paragraph says of a field that comes from raters."""

from sketchstudio.arrays import Ints
from sketchstudio.collection import Among, Collection, Field
from sketchstudio.wording import count

_DERIVED = {"raters": "number of answers", "share_correct": "share of right answers"}


def rating_method(collection: Collection, field: Field, ids: Ints) -> str:
    """The question, and how many answered it about these sketches."""
    stem, _, ending = field.name.rpartition(".")
    asked = field if field.question else collection.fields()[stem]
    question = asked.question
    assert question
    summary = "mean answer" if question.is_scale else "commonest answer"
    ratings = collection.ratings.to(asked.name, Among(ids, "the compared sketches"))
    raters = count(len({each.rater for each in ratings}), "rater")
    return (
        f"The field {field.name} is a sketch's {summary if field.question else _DERIVED[ending]}"
        f" to “{question.worded(asked.name)}” ({question.expected}), with"
        f" {count(len(ratings), 'answer')} from {raters} in all."
    )

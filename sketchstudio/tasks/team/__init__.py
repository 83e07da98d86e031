"""Work that several people share: rating, agreement and merging."""

from sketchstudio.tasks.team.agreeing import LEVELS, Agreement, agreement
from sketchstudio.tasks.team.merging import as_each_has_it, merge
from sketchstudio.tasks.team.rating import (
    Turnout,
    Workload,
    export_ratings,
    keyed_answers,
    ratings,
    ratings_header,
    turnout,
    typed_answer,
    workload,
)

__all__ = [
    "LEVELS",
    "Agreement",
    "Turnout",
    "Workload",
    "agreement",
    "as_each_has_it",
    "export_ratings",
    "keyed_answers",
    "merge",
    "ratings",
    "ratings_header",
    "turnout",
    "typed_answer",
    "workload",
]

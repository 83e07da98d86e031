"""Work that several people share: rating, agreement, merging, sharing and erasing."""

from sketchstudio.tasks.team.agreeing import LEVELS, Agreement, agreement
from sketchstudio.tasks.team.erasing import ERASING_MEANS, NOT_ERASED, Erasure, erase
from sketchstudio.tasks.team.merging import as_each_has_it, merge
from sketchstudio.tasks.team.rating import (
    Turnout,
    Workload,
    keyed_answers,
    ratings,
    turnout,
    typed_answer,
    workload,
)
from sketchstudio.tasks.team.sharing import share

__all__ = [
    "ERASING_MEANS",
    "LEVELS",
    "NOT_ERASED",
    "Agreement",
    "Erasure",
    "Turnout",
    "Workload",
    "agreement",
    "as_each_has_it",
    "erase",
    "keyed_answers",
    "merge",
    "ratings",
    "share",
    "turnout",
    "typed_answer",
    "workload",
]

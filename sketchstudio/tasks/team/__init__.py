"""Work that several people share: rating, agreement, merging, sharing and erasing."""

from sketchstudio.collection.blinding import Assignment
from sketchstudio.tasks.team.agreeing import LEVELS, Agreement, agreement
from sketchstudio.tasks.team.asking import add_question, ask
from sketchstudio.tasks.team.erasing import ERASING_MEANS, NOT_ERASED, Erasure, erase
from sketchstudio.tasks.team.merging import as_each_has_it, merge
from sketchstudio.tasks.team.rating import (
    Turnout,
    Workload,
    assignment_in,
    keyed_answers,
    prompt_for,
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
    "Assignment",
    "Erasure",
    "Turnout",
    "Workload",
    "add_question",
    "agreement",
    "as_each_has_it",
    "ask",
    "assignment_in",
    "erase",
    "keyed_answers",
    "merge",
    "prompt_for",
    "ratings",
    "share",
    "turnout",
    "typed_answer",
    "workload",
]

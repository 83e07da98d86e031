"""Changes that would hide or distort the other copy's work, and so become conflicts."""

from collections.abc import Iterable

from sketchstudio.collection.merging.differences import Difference, Place
from sketchstudio.collection.merging.lineage import UNKNOWN
from sketchstudio.collection.ratings import unpack_question

HIDING = ("removed", "deleted")


def contest(found: list[Difference], only_ours: Iterable[Place]) -> set[Difference]:
    """Removing what the other side has edited, or rescaling what it has rated, is a conflict.

    `only_ours` are our edits of rows that they lack. Returns the open conflicts for which their
    edits of a sketch or field have to wait.
    """
    known = [each for each in found if each.id not in each.column.rows.new]
    removals = [each for each in known if each.column.name in HIDING and each.differs]
    questions = [each for each in known if each.column.name == "question" and each.differs]
    if not (removals or questions):
        return set()
    ours, theirs = set(only_ours), set[Place]()
    for each in found:
        if each.column.name not in HIDING and each.differs:
            for places, side, other in (
                (ours, each.ours, each.theirs),
                (theirs, each.theirs, each.ours),
            ):
                # An answer is someone's work even if an import brought it.
                is_answer = each.column.name == "answer" and side.value is not None
                if each.merged != other.value and (is_answer or side.acts - other.acts):
                    places.add(each.place)

    edited_by_us, edited_by_them = ({o for p in side for o in p.owners} for side in (ours, theirs))
    for each in removals:
        if each.merged and each.place in (edited_by_them if each.ours.value else edited_by_us):
            each.merged = UNKNOWN
    rated_by_us, rated_by_them = ({p.field for p in side if p.sketch} for side in (ours, theirs))
    for each in questions:
        first, second = (unpack_question(side.value) for side in (each.ours, each.theirs))
        if not first.is_scale or first.pools_with(second):
            continue
        if each.merged == each.ours.value and each.id not in rated_by_them:
            continue
        if each.merged != each.theirs.value or each.id in rated_by_us:
            each.merged = UNKNOWN
    waiting = [each for each in removals if each.ours.value] + questions
    return {each for each in waiting if each.merged is UNKNOWN}

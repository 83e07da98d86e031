"""Destroying sketches for good, as when a participant withdraws."""

from collections.abc import Sequence
from dataclasses import dataclass

from sketchstudio.collection import Collection, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.task import task
from sketchstudio.tasks.workspace import forget_drawings
from sketchstudio.wording import count

ERASING_MEANS = (
    "This cannot be undone. Their drawings, names, values, ratings and history leave the file and"
    " the cache, and no later merge or import brings them back. Saved results of analyses are"
    " deleted too."
)
NOT_ERASED = "Source files, other copies, exports and trained models are not touched."


@dataclass(frozen=True, repr=False)
class Erasure(Result):
    """How many sketches were destroyed, counting those that had been removed."""

    erased: int
    notes: Sequence[Note] = ()

    def records(self) -> list[Record]:
        return [{"erased": self.erased}]

    def __str__(self) -> str:
        return f"Erased {count(self.erased, 'sketch')}"


@task()
def erase(
    collection: Collection, where: Filter, *, yes: bool = False, progress: Progress = SILENT
) -> Erasure:
    """Destroy sketches for good, leaving no trace in the file, its history or the cache.

    No later merge or import brings them back. The results of analyses are deleted with them, and
    so is a named comparison that quotes a value which only they had.

    where: which sketches, removed ones included.
    yes: confirms it. Without this, nothing is erased and the error says how many would be.
    """
    if not conditions(where):
        raise StudioError("erasing needs a condition that says which sketches")
    ids = collection.ids_with_removed(where)
    if len(ids) and not yes:
        raise StudioError(
            f"this would erase {count(len(ids), 'sketch')} for good; confirm it with the option yes"
        )
    progress.report(0, "Erasing")
    notes = []
    if len(ids):
        from sketchstudio.tasks.comparing import saved_comparisons  # loads scikit-learn

        saved = saved_comparisons(collection)
        naming = [name for name, each in saved.items() if each.singles_out(collection, ids)]
        forget_drawings(collection.erase(ids, naming, progress))
        for name in naming:
            notes.append(Note("left_out", f"Deleted the comparison “{name}”, which named them."))
        notes.append(Note("caution", NOT_ERASED))
    collection.compact()  # even for none, to finish an erasure that was cut short
    return Erasure(len(ids), notes)

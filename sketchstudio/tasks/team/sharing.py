"""Saving a copy of a collection that is safe to pass on."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sketchstudio.collection import SUFFIX, Collection, Filter, clean_name
from sketchstudio.collection.blinding import Assignment
from sketchstudio.collection.ratings import question_named
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, Result
from sketchstudio.sketch.ratings import Raters
from sketchstudio.tasks.exporting import scope_ids
from sketchstudio.tasks.task import task
from sketchstudio.tasks.team.rating import asked_about
from sketchstudio.wording import count


@dataclass(frozen=True, repr=False)
class SharedCopy(Result):
    """A copy that was saved to share, and how many sketches it holds."""

    shared: int
    path: Path

    def records(self) -> list[Record]:
        return [{"shared": self.shared, "written": str(self.path)}]

    def __str__(self) -> str:
        return f"Saved {count(self.shared, 'sketch')} to share, as {self.path}"


@task()
def share(
    collection: Collection,
    target: Path | str,
    where: Filter = None,
    *,
    question: str | None = None,
    rater: str | None = None,
    progress: Progress = SILENT,
) -> SharedCopy:
    """Save a copy that holds only what you see, and that can be merged back.

    It has no source paths, removed sketches, deleted fields, history, saved results, cropped-off
    parts or picture metadata.

    target: the `.sketches` file to write. It may replace only a shared copy that nobody has edited.
    where: which sketches it holds.
    question, rater: make it an assistant's copy, which opens straight into this rater's blind
        rating. It holds only the drawings to rate, the question, the fields that its prompt names
        and this rater's answers.
    """
    assignment = None
    if question and (name := clean_name(rater)):
        asked = question_named(collection.fields(), question)
        assignment = Assignment(asked, Raters(collection.ratings.raters()).spelled(name))
        where = asked_about(collection, question, where)
    elif question or rater:
        raise StudioError("an assistant's copy needs both a question and a rater")
    path, ids = Path(target), scope_ids(collection, where)
    if path.suffix.lower() != SUFFIX:
        raise StudioError(f"{path}: the name must end in {SUFFIX}")
    if path.exists() and not _is_unused_copy(path, collection):
        raise StudioError(f"{path}: already exists and may hold work; choose another name")
    collection.save_shared(path, ids, progress, assignment)
    return SharedCopy(len(ids), path)


def _is_unused_copy(path: Path, collection: Collection) -> bool:
    if not path.samefile(collection.path):
        with suppress(StudioError), Collection(path, read_only=True) as old:
            has_work = old.history.next_undo() or old.history.next_redo() or old.sources()
            return old.identity == collection.identity and not has_work
    return False

"""A collection of sketches: opening it, adding to it, merging, erasing and copying it."""

import os
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from sketchstudio.collection.adding import place, source_id
from sketchstudio.collection.blinding import Assignment
from sketchstudio.collection.conditions import Filter, conditions
from sketchstudio.collection.database import Database
from sketchstudio.collection.edits import Edits
from sketchstudio.collection.erasing import Erased, erase
from sketchstudio.collection.history import History
from sketchstudio.collection.merging import Choices, MergeReport, merge
from sketchstudio.collection.migration import upgrade
from sketchstudio.collection.model_labels import labels_before_models
from sketchstudio.collection.origins import Origins
from sketchstudio.collection.part_table import PartList, part_lists
from sketchstudio.collection.participant import Participant, participant_of
from sketchstudio.collection.reading import DrawingReader, ScopeReader, ValueReader
from sketchstudio.collection.rows import Ids
from sketchstudio.collection.sharing import write_shared
from sketchstudio.errors import StudioError
from sketchstudio.locations import atomically
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch

SUFFIX = ".sketches"


class Collection(ScopeReader, ValueReader, DrawingReader):
    """A collection of sketches, opened from its file: a table with a row for each sketch.

    Ids never change, and any thread may use any method.

    path: a `.sketches` file.
    create: make the file if it is not there.
    read_only: never write to it. Results then last until it is closed.
    progress: follows the update of a file in an earlier format.
    """

    def __init__(
        self,
        path: Path | str,
        *,
        create: bool = False,
        read_only: bool = False,
        progress: Progress = SILENT,
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise StudioError(f"a collection is opened by its path, not {path!r}")
        upgrading = partial(upgrade, progress=progress)
        super().__init__(Database(Path(path), upgrading, create=create, read_only=read_only))
        self.path = self._database.path
        self.read_only = self._database.read_only
        self.history = History(self._database)
        self.edit = Edits(self.history)
        self.origins = Origins(self._database)
        self.identity: str = self._rows("SELECT token FROM identity")[0][0]
        """The same in every copy of this collection, and in no other."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Collection({str(self.path)!r})"

    def __len__(self) -> int:
        return self.count()

    def __bool__(self) -> bool:
        return True  # even when empty, and without a query

    def close(self) -> None:
        """Close the file. Every edit is already in it."""
        self._database.close()

    def revision(self) -> int:
        """Grows whenever anyone writes. Raises `FileLostError` if the file is no longer there."""
        return self._database.revision()

    def mark(self) -> str:
        return self._database.mark()

    def has_passed(self, mark: str) -> bool:
        """Whether this file was once in the state that `mark` named."""
        return self._database.has_passed(mark)

    def add(self, entries: Iterable[Entry]) -> int:
        """Copy entries in, in one transaction. Returns how many were new; removed ones are not."""
        batch = list(entries) if isinstance(entries, Iterable) else [entries]
        if not all(map(_is_entry, batch)):
            raise StudioError("add takes entries, such as Entry(name, sketch, label)")
        with self._database.writing() as db:
            return sum(new for _, new in place(db, batch))

    def add_sources(self, paths: Iterable[Path]) -> None:
        """Remember where sketches came from, so that no export is ever written there."""
        with self._database.writing() as db:
            for path in paths:
                source_id(db, str(path))

    def sources(self) -> list[Path]:
        """List the files and folders that sketches or tables were read from."""
        return [Path(os.fsdecode(path)) for (path,) in self._rows("SELECT path FROM source")]

    @property
    def participant(self) -> str | None:
        """The field that tells who drew each sketch: the user's choice, or else a proposal."""
        return self.participant_choice().field

    def participant_choice(self) -> Participant:
        return self._database.remembered("participant", participant_of)

    def labels_before_models(self) -> dict[int, str]:
        """The label that each sketch had before a model's was accepted, by id."""
        with self._database.reading() as db:
            return labels_before_models(db)

    def without_erased(self, entries: Sequence[Entry]) -> list[Entry]:
        with self._database.reading() as db:
            erased = Erased(db)
        return [entry for entry in entries if entry.sketch not in erased]

    def part_lists(self) -> dict[str, PartList]:
        """Each category's list of parts, with "" for the unlabelled."""
        with self._database.reading() as db:
            return part_lists(db)

    def merge_from(
        self,
        other: "Collection",
        where: Filter,
        choices: Choices,
        *,
        preview: bool,
        progress: Progress,
    ) -> MergeReport:
        """Merge another collection into this one, as the task `merge` describes."""
        wanted = set(other.ids(where).tolist()) if conditions(where) else None
        return merge(
            self.history,
            other._database,
            wanted=wanted,
            choices=choices,
            preview=preview,
            progress=progress,
        )

    def erase(
        self, ids: Ids, comparisons: Sequence[str] = (), progress: Progress = SILENT
    ) -> set[bytes]:
        """Destroy sketches and saved comparisons. Returns their digests; `compact` must follow."""
        with self._database.writing() as db:
            db.execute("PRAGMA secure_delete = ON")
            return erase(db, ids, comparisons, progress)

    def compact(self) -> None:
        """Write the file anew, without the free space in which old values linger."""
        try:
            with self._database.reading() as db:
                db.execute("VACUUM")
        except StudioError as error:
            raise StudioError(
                f"{self.path}: could not be written anew, so traces of erased sketches may remain;"
                " free some disk space, close other programs that use it, and erase again"
            ) from error

    def save_shared(
        self, path: Path, ids: Ids, progress: Progress, assignment: Assignment | None = None
    ) -> None:
        """Save a copy that holds only what is seen of these sketches, by you or an assistant."""
        with atomically(path) as staged:
            write_shared(self._database, ids, staged, assignment, progress)

    def save_copy(self, path: Path | str) -> None:
        """Copy the collection, even after its own file has been moved or deleted."""
        if self._database.is_file(Path(path)):
            raise StudioError(f"{path}: that is the open collection; choose another name")
        with atomically(Path(path)) as staged:
            self._database.copy_to(staged)


def _is_entry(item: object) -> bool:
    return (
        isinstance(item, Entry)
        and isinstance(item.name, str | int)
        and isinstance(item.sketch, Sketch)
        and isinstance(item.label, Hashable)
    )

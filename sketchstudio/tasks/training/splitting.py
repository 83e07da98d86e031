"""Dividing a collection into training, validation and test sets that do not leak."""

from dataclasses import dataclass

import numpy as np

from sketchstudio.advice import Advice
from sketchstudio.analysis.copies import merged
from sketchstudio.collection import Collection, Filter, scope_words
from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import short_digests
from sketchstudio.models.splits import side_numbers
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.participants import field_or_participant
from sketchstudio.tasks.task import Natural, task
from sketchstudio.tasks.training.dataset import Dataset
from sketchstudio.tasks.vectors import FAST, lazy_vectors
from sketchstudio.wording import count, some_of

_FIELD = "split"
_SIDES = np.array(["train", "valid", "test"])


@dataclass(frozen=True, eq=False)
class Split(Result):
    """How many sketches each side has."""

    train: int
    valid: int
    test: int
    method: str = ""
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        return f"Wrote {_FIELD}: {self.train:,} train, {self.valid:,} valid, {self.test:,} test"

    def records(self) -> list[Record]:
        return [{"train": self.train, "valid": self.valid, "test": self.test}]


@task()
def split(
    collection: Collection,
    test: float = 0.2,
    valid: float = 0,
    *,
    where: Filter = None,
    group: str | None = None,
    seed: Natural = 0,
    progress: Progress = SILENT,
) -> Split:
    """Write `train`, `valid` or `test` in the field `split`, as one undo step.

    Each category is divided alike, as far as keeping participants and copies together allows.

    test, valid: those sides' shares of the sketches.
    where: which sketches. Any other, and any that is excluded, gets a blank.
    group: a field whose equal values share a side: by default the participant, or "" for none.
    seed: which deal.
    """
    shares = np.array([1 - test - valid, valid, test], float)
    if not (shares[0] > 1e-9 and valid >= 0 and test > 0):
        raise StudioError(
            "test and valid are shares, such as 0.2 and 0.1, that leave some to train"
        )
    dataset, group = Dataset.included(collection, where), field_or_participant(collection, group)
    ids, labels = dataset.ids, dataset.labels
    if len(ids) < 2:
        raise StudioError(f"{collection.path.name}: a split needs at least two sketches")
    dataset = dataset.grouped_by(group)
    vectors = lazy_vectors(collection, ids, FAST, progress.part(0, 0.7))
    dataset = dataset.with_copies_grouped(vectors, progress.part(0.7, 1))
    groups = merged(dataset.groups, dataset.copy_of)
    contents = short_digests(collection.digests(ids))
    side_of = side_numbers(labels, shares, int(seed), groups, contents)
    sizes = np.bincount(side_of, minlength=len(_SIDES))
    together = f"each {group}'s sketches and copies" if group else "copies"
    if not sizes[shares > 0].all():
        raise StudioError(
            f"keeping {together} together leaves {count(len(np.unique(groups)), 'group')},"
            " which is too few for these shares",
            advice=Advice({"group": ""}) if group else None,
        )
    notes = []
    if np.abs(sizes / len(ids) - shares).max() > 0.05:
        notes.append(Note("caution", f"Keeping {together} together changed the shares."))
    if untaught := np.setdiff1d(labels, [*np.unique(labels[side_of == 0]), ""]).tolist():
        notes.append(Note("caution", f"The training side has no {some_of(untaught)}."))
    name, values = collection.fields().name_for(_FIELD), dict[int, str | None]()
    if name in collection.fields():
        values = dict.fromkeys(collection.ids(f"{name}!=").tolist())
        notes.append(Note("caution", f"The earlier {name} was replaced; undo brings it back."))
    values |= zip(ids.tolist(), _SIDES[side_of].tolist(), strict=True)
    collection.edit.annotate(f"Split {count(len(ids), 'sketch')}", {name: values})
    method = (
        f"Divided {count(len(ids), 'sketch')}{scope_words(where)}, stratified by label, with seed"
        f" {seed}, keeping {together} together ({count(dataset.copies, 'copy')})."
    )
    return Split(int(sizes[0]), int(sizes[1]), int(sizes[2]), method, tuple(notes))

"""The labelled sketches that a model learns from or is tested on, and what was left out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sketchstudio.analysis.copies import merged
from sketchstudio.analysis.validation import learnable
from sketchstudio.arrays import Ints, Labels, Mask, Rows
from sketchstudio.collection import INCLUDED, Collection, Condition, Filter, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import cell_text
from sketchstudio.models.base import MAX_CATEGORIES, Classifier
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.recogniser import short_digests
from sketchstudio.models.splits import stratified_sample
from sketchstudio.progress import Progress
from sketchstudio.result import Note, left_out
from sketchstudio.tasks.vectors import (
    copy_groups,
    has_vector,
    identical_groups,
    in_memory,
    why_no_vector,
)
from sketchstudio.wording import count, sample_of, some_of

_FROM_MODEL = Where("label_source", "=", "model")


@dataclass(frozen=True, eq=False)
class Dataset:
    collection: Collection
    ids: Ints
    labels: Labels
    groups: Ints
    """Equal for sketches that no split may part."""
    copy_of: Ints
    """Equal for identical and near-identical sketches."""
    notes: tuple[Note, ...] = ()
    unsampled: int = 0
    """How many more there were before sampling."""

    @classmethod
    def labelled(cls, collection: Collection, where: Filter = None) -> Self:
        """The labelled sketches that are not excluded."""
        ids, labels = collection.labelled(where)
        return cls(collection, ids, labels.astype(str), np.arange(len(ids)), np.arange(len(ids)))

    @classmethod
    def included(cls, collection: Collection, where: Filter = None) -> Self:
        """The sketches that are not excluded. The unlabelled have an empty label."""
        ids = np.sort(collection.ids(conditions(where, INCLUDED)))
        labels = np.array([label or "" for label in collection.values("label", ids)], str)
        return cls(collection, ids, labels, np.arange(len(ids)), np.arange(len(ids)))

    @classmethod
    def testable(cls, collection: Collection, where: Filter = None) -> Self:
        """The sketches with the labels that people gave: agreeing with a model proves nothing.

        One that a model relabelled has its earlier label, or the hard cases would leave the test.
        """
        earlier = collection.labels_before_models()
        restored = _still_in_scope(collection, earlier, conditions(where))
        ids, labels = collection.labelled(conditions(where, Where("label_source", "!=", "model")))
        ids = np.append(ids, np.array(restored, np.int64))
        labels = np.append(labels, np.array([earlier[each] for each in restored], object))
        order, rows = np.argsort(ids), np.arange(len(ids))
        dataset = cls(collection, ids[order], labels[order].astype(str), rows, rows)
        if restored:
            what = count(len(restored), "sketch")
            text = f"Judged by the label from before a model's was accepted: {what}."
            dataset = dataset.noting(Note("assumed", text, len(restored)))
        accepted = collection.ids(conditions(where, _FROM_MODEL, INCLUDED))
        if untested := len(np.setdiff1d(accepted, list(earlier))):
            dataset = dataset.noting(left_out(untested, "with a label accepted from a model"))
        return dataset

    def __len__(self) -> int:
        return len(self.ids)

    def __str__(self) -> str:
        size = sample_of(len(self), len(self) + self.unsampled, "stratified sample")
        return f"{size} in {count(len(np.unique(self.labels)), 'category')}"

    @property
    def copies(self) -> int:
        """How many sketches are the same, or nearly, as an earlier one."""
        return len(self) - len(np.unique(self.copy_of))

    def noting_copies(self) -> Self:
        if not self.copies:
            return self
        apart = len(np.unique(merged(self.groups, self.copy_of))) < len(np.unique(self.groups))
        rule = "are never trained on to test each other" if apart else "share a fold"
        text = f"Identical and near-identical sketches {rule} ({count(self.copies, 'copy')})."
        return self.noting(Note("assumed", text, self.copies))

    def take(self, rows: Ints | Mask) -> Self:
        return replace(
            self,
            ids=self.ids[rows],
            labels=self.labels[rows],
            groups=self.groups[rows],
            copy_of=self.copy_of[rows],
        )

    def noting(self, note: Note) -> Self:
        return replace(self, notes=(*self.notes, note))

    def noting_unknown(self, known: Labels) -> Self:
        unknown = self.labels[~np.isin(self.labels, known)]
        if not len(unknown):
            return self
        names = some_of(np.unique(unknown).tolist())
        text = (
            f"Counted as wrong: {count(len(unknown), 'sketch')} of categories that the model does"
            f" not know ({names})."
        )
        return self.noting(Note("caution", text, len(unknown)))

    def without(self, unwanted: Mask, reason: str) -> Self:
        if not unwanted.any():
            return self
        return self.take(~unwanted).noting(left_out(unwanted.sum(), reason))

    def described_by(self, features: str) -> Self:
        reason = why_no_vector(features)
        return self.without(~has_vector(self.collection, self.ids, features), reason)

    def sampled(self, most: int | None) -> Self:
        """A sample chosen by content, so that adding sketches keeps most of it and its vectors."""
        if most is None or len(self) <= most:
            return self
        order = np.argsort(short_digests(self.collection.digests(self.ids)), kind="stable")
        some = self.take(stratified_sample(self.labels, most, order))
        return replace(some, unsampled=self.unsampled + len(self) - len(some))

    def texts(self, field: str) -> Labels:
        """A field's values as they were given; "" where blank."""
        [values] = self.collection.columns([field], self.ids, as_given=True).values()
        return np.array([cell_text(value).strip() for value in values], str)

    def on_side(self, split: str, side: str) -> Self:
        """The sketches whose value of the field `split` is `train`, or `test`."""
        values = self.texts(split)
        chosen = np.char.lower(values) == side
        if not chosen.any():
            found = some_of([value or "blank" for value in np.unique(values).tolist()], 5)
            raise self.error(
                f"a split needs the values train and test, but no labelled sketch has"
                f" {split} = {side}, only {found or 'none'}"
            )
        return self.take(chosen)

    def with_copies_grouped(self, vectors: Rows | None, progress: Progress) -> Self:
        """Find the copies and group them. Without vectors, only identical ones are found."""
        if vectors is None:
            groups = identical_groups(self.collection, self.ids)
        else:
            groups = copy_groups(self.collection, self.ids, self.labels, vectors, progress)
        return self.with_copies(groups)

    def with_copies(self, copy_of: Ints) -> Self:
        """Copies become a group, unless in one already: a few would chain all participants."""
        alone = np.bincount(self.groups)[self.groups] == 1
        joined = np.where(alone, copy_of, -1 - np.arange(len(self)))
        return replace(self, groups=merged(self.groups, joined), copy_of=copy_of)

    def grouped_by(self, field: str | None) -> Self:
        """Keep equal values of a field together. Sketches with no value each form a group."""
        if field is None:
            return self
        values = self.collection.values(field, self.ids)
        if values and all(value is None for value in values):
            raise self.error(f"{field} is blank for all of these sketches")
        first: dict[object, int] = {}
        rows = [row if v is None else first.setdefault(v, row) for row, v in enumerate(values)]
        return replace(self, groups=merged(self.groups, np.array(rows, np.intp)))

    def learnable(self, group: str | None = None) -> Self:
        """The dataset without the categories that cannot be both trained and tested on."""
        usable = learnable(self.labels, self.groups)
        if len(np.unique(self.labels[usable])) < 2:
            group = group if len(np.unique(self.labels)) > 1 else None  # then labels are lacking
            needed = f"two values of {group}" if group else "two different labelled sketches"
            remedy = ", or else no grouping" if group else ""
            raise self.error(f"this needs at least two categories with {needed} each{remedy}")
        if usable.all():
            return self
        lone = some_of(np.unique(self.labels[~usable]).tolist())
        reason = f"come from only one {group}" if group else "have only one sketch each"
        text = f"Left out, since these categories {reason}: {lone}."
        return self.take(usable).noting(Note("left_out", text, int((~usable).sum())))

    def pool(self, vectors: Rows) -> VectorPool:
        """The vectors as models take them: in memory if a kernel matrix could hold them."""
        fits = len(self) <= MAX_SKETCHES
        return VectorPool.of(in_memory(vectors) if fits else vectors, self.groups)

    def check_categories(self, name: str, model: Classifier) -> None:
        """Refuse at once what would run for hours. Usually the labels are not categories."""
        if (found := len(np.unique(self.labels))) <= model.most_categories:
            return
        others = f"; ridge, gda, knn and neural-net take {MAX_CATEGORIES:,}"
        raise self.error(
            f"{name} takes at most {model.most_categories:,} categories, and these sketches have"
            f" {found:,}{others if found <= MAX_CATEGORIES else ''}"
        )

    def error(self, problem: str) -> StudioError:
        return StudioError(" ".join([f"{self.collection.path.name}: {problem}.", *self.notes]))


def _still_in_scope(
    collection: Collection, labels: dict[int, str], scope: tuple[Condition, ...]
) -> list[int]:
    """Which of these sketches that a model labelled would be in the scope with these labels."""
    if not labels:
        return []
    of_label = [c for c in scope if isinstance(c, Where) and c.field.casefold() == "label"]
    others = [each for each in scope if each not in of_label]
    wanted = collection.overview(of_label).categories if of_label else set(labels.values())
    ids = collection.ids(conditions(others, _FROM_MODEL, INCLUDED)).tolist()
    return [each for each in ids if labels.get(each) in wanted]

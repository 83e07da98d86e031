"""Training and testing models under one protocol, on sketches that are prepared once."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sketchstudio.analysis.evaluation import Evaluation
from sketchstudio.analysis.validation import (
    TRAINING_SAMPLE,
    cross_validate,
    learnable,
    validate_on_split,
)
from sketchstudio.arrays import RowsOf
from sketchstudio.collection import (
    INCLUDED,
    LABELLED,
    Collection,
    Condition,
    Filter,
    Provenance,
    conditions,
    scope_words,
)
from sketchstudio.collection.conditions import to_record
from sketchstudio.models.base import Classifier
from sketchstudio.models.splits import training_rows
from sketchstudio.progress import Progress
from sketchstudio.result import Note
from sketchstudio.tasks.participants import grouping_field
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import features_named, is_in_sample, lazy_vectors


@dataclass(frozen=True)
class Protocol:
    where: tuple[Condition, ...] = ()
    group: str | None = None
    """A field, or None for no grouping. The window keeps the option here, unresolved."""
    split: str | None = None
    folds: int = 10
    seed: int = 0

    @classmethod
    def asked(
        cls, collection: Collection, where: Filter, group: str | None, split: str | None, *rest: int
    ) -> Self:
        """The protocol for a task's options, in which `group` is by default the participant."""
        return cls(conditions(where), grouping_field(collection, group, where), split, *rest)

    def to_record(self) -> dict[str, Any]:
        """The scope is stored as a count: so many of the provenance's first conditions."""
        return vars(self) | {"where": len(self.where)}

    @classmethod
    def from_record(cls, record: dict[str, Any], provenance: Provenance) -> Self:
        return replace(cls(**record), where=provenance.where[: record["where"]])

    def provenance(self, collection: Collection, *also: str) -> Provenance:
        fields = ["label", "label_source", *filter(None, [self.group, self.split]), *also]
        return collection.results.provenance((*self.where, LABELLED, INCLUDED), fields)

    def key(self, *run: object) -> str:
        """A run's key. Under the default protocol it is the one that collection format 1 had."""
        choices = [self.group, self.split, self.seed, [to_record(each) for each in self.where]]
        if not any(choices):
            return json.dumps(run)
        return json.dumps([*run, hashlib.sha256(json.dumps(choices).encode()).hexdigest()[:16]])

    def method(self, opening: str) -> str:
        grouped = f", grouped by {self.group}" if self.group else ""
        seed = f", with seed {self.seed}" if self.seed and not self.split else ""
        return f"{opening}{grouped}{seed}{scope_words(self.where)}."


def scored_side(collection: Collection, protocol: Protocol) -> Dataset:
    """The sketches on which a model that is already trained is scored."""
    dataset = Dataset.testable(collection, protocol.where)
    if not len(dataset):
        raise dataset.error("there are no labelled sketches to test on")
    if protocol.split:
        dataset = dataset.on_side(protocol.split, "test")
        only = f"Only those whose {protocol.split} is test were scored."
        dataset = dataset.noting(Note("assumed", only))
    return dataset.grouped_by(protocol.group)


def prepare(
    collection: Collection,
    models: Sequence[tuple[str, Classifier]],
    features: str,
    protocol: Protocol,
    progress: Progress,
) -> list["Experiment"]:
    """An experiment for each named model. Those that can take the same sketches share one."""
    provenance = protocol.provenance(collection)
    dataset = Dataset.testable(collection, protocol.where).described_by(features)
    if protocol.split:
        taught = dataset.on_side(protocol.split, "train")
    else:
        taught = dataset.take(learnable(dataset.labels, dataset.groups))
    for name, model in models:
        taught.check_categories(name, model)
    size = len(taught if protocol.split else dataset)
    limits = [min(model.most_sketches or size, size) for _, model in models]
    distinct = sorted(set(limits), reverse=True)
    prepared = {
        most: Experiment(
            dataset, provenance, features, protocol, most, progress.step(i, len(distinct))
        )
        for i, most in enumerate(distinct)
    }
    return [prepared[most] for most in limits]


class Experiment:
    """Sketches made ready to test models on, which share its vectors, folds and kernel matrix."""

    def __init__(
        self,
        dataset: Dataset,
        provenance: Provenance,
        features: str,
        protocol: Protocol,
        most: int,
        progress: Progress,
    ) -> None:
        """The models learn from at `most` so many sketches."""
        self.provenance, self.features, self.protocol = provenance, features, protocol
        if protocol.split:
            opening = self._prepare_split(dataset, protocol.split, most, progress)
        else:
            opening = self._prepare_folds(dataset.sampled(most), progress)
        self.method = protocol.method(opening)
        learned_from = features_named(features).trained_on
        self.in_sample = is_in_sample(dataset.collection, self.tested.ids, learned_from)

    def results(self, model: Classifier, progress: Progress) -> Iterator[Evaluation]:
        """Train and test a model, giving its evaluation as it stands after each fold."""
        data, labels, protocol = self._test_data, self.tested.labels, self.protocol
        if protocol.split:
            yield validate_on_split(model, *self._training, data, labels, progress)
        else:
            yield from cross_validate(
                model,
                data,
                labels,
                copy_of=self.tested.copy_of,
                folds=protocol.folds,
                seed=protocol.seed,
                progress=progress,
            )

    def _prepare_folds(self, dataset: Dataset, progress: Progress) -> str:
        group = self.protocol.group
        dataset = dataset.grouped_by(group).learnable(group)
        vectors = lazy_vectors(
            dataset.collection, dataset.ids, self.features, progress.part(0, 0.9)
        )
        tested = dataset.with_copies_grouped(vectors, progress.part(0.9, 1)).learnable(group)
        tested = tested.noting_copies()
        if len(tested) < len(dataset):
            vectors = RowsOf(vectors, np.flatnonzero(np.isin(dataset.ids, tested.ids)))
        if len(tested) * (1 - 1 / self.protocol.folds) > TRAINING_SAMPLE:
            sampled = f"Training accuracy is on {TRAINING_SAMPLE:,} sketches per fold."
            tested = tested.noting(Note("assumed", sampled))
        self.copies = tested.copies
        self.tested, self._test_data = tested, tested.pool(vectors)
        folds = min(self.protocol.folds, len(np.unique(tested.groups)))
        return f"Stratified {folds}-fold cross-validation on {tested}"

    def _prepare_split(self, dataset: Dataset, split: str, most: int, progress: Progress) -> str:
        group = self.protocol.group
        train = dataset.on_side(split, "train").sampled(most)
        test = dataset.on_side(split, "test")
        both = dataset.take(np.isin(dataset.ids, np.r_[train.ids, test.ids])).grouped_by(group)
        vectors = lazy_vectors(both.collection, both.ids, self.features, progress.part(0, 0.9))
        both = both.with_copies_grouped(vectors, progress.part(0.9, 1))
        in_test, in_train = np.isin(both.ids, test.ids), np.isin(both.ids, train.ids)
        usable = training_rows(in_test, both.groups, both.copy_of)
        leaked = ~np.isin(train.ids, both.ids[usable])
        shared = f" or shares {group} with" if group else ""
        train = replace(train, groups=both.groups[in_train]).without(
            leaked, f"of the training side that a test sketch copies{shared}"
        )
        if len(np.unique(train.labels)) < 2:
            remedy = f", from other values of {group} or else with no grouping" if group else ""
            raise train.error(f"the training side needs at least two categories{remedy}")
        if len(train) > TRAINING_SAMPLE:
            sampled = f"Training accuracy is on {TRAINING_SAMPLE:,} sketches."
            train = train.noting(Note("assumed", sampled))
        test = replace(test, groups=both.groups[in_test], notes=train.notes)
        self.tested, self.copies = test.noting_unknown(train.labels), both.copies
        self._test_data = self.tested.pool(RowsOf(vectors, np.flatnonzero(in_test)))
        self._training = train.pool(RowsOf(vectors, usable)), train.labels
        return f"Split by {split}: trained on {train}, and tested on {test}"

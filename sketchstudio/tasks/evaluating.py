"""Cross-validating models on a collection, and keeping the results with it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from sketchstudio.analysis.evaluation import (
    TRAINING_SAMPLE,
    Evaluation,
    FoldReport,
    cross_validate,
    learnable,
)
from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import PAPER_FEATURES, feature_set
from sketchstudio.models.catalogue import MODELS, PAPER_MODELS, editable_parameters, make_model
from sketchstudio.models.pool import VectorPool
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.training import training_set
from sketchstudio.tasks.vectors import is_in_sample, vectors_of
from sketchstudio.wording import count, some_of

_KIND = "evaluation"
_ARRAYS = ("categories", "truth", "fold_of", "guesses", "confidence")
_TU_BERLIN_SHAPE = (250, 80)


@dataclass(frozen=True, eq=False)
class Run:
    """One model's cross-validation, with how it was measured."""

    model: str
    features: str
    settings: dict[str, Any]
    """Those that differ from the model's defaults."""
    protocol: str
    stamp: str
    in_sample: bool
    """The features were learned from these sketches' labels, so the scores are inflated."""
    ids: Ints = field(repr=False)
    evaluation: Evaluation = field(repr=False)

    @property
    def key(self) -> str:
        return json.dumps([self.model, self.features, self.settings, self.evaluation.folds])

    @property
    def title(self) -> str:
        changed = ", ".join(f"{key} = {value}" for key, value in self.settings.items())
        return MODELS[self.model].title + (f" ({changed})" if changed else "")

    @property
    def method(self) -> str:
        """How the figures were measured, in full."""
        sampled = len(self.ids) * (1 - 1 / self.evaluation.folds) > TRAINING_SAMPLE
        sample = f" Training accuracy is on {TRAINING_SAMPLE:,} sketches a fold." * sampled
        warning = " In-sample: these features learned these labels, so the scores are inflated."
        return self.protocol + sample + warning * self.in_sample

    @property
    def paper_accuracy(self) -> float | None:
        """Only on TU-Berlin itself, known by its shape and a few of its names."""
        counts = np.bincount(self.evaluation.truth)
        whole = (len(counts), int(np.median(counts))) == _TU_BERLIN_SHAPE
        named = {"sponge bob", "bear (animal)", "walkie talkie"} <= set(self.evaluation.categories)
        return MODELS[self.model].paper_accuracy if whole and named else None

    @property
    def mistakes(self) -> Ints:
        return self._most_confident_first(self.evaluation.guesses[:, 0] != self.evaluation.truth)

    def is_stale(self, stamp: str | None) -> bool:
        """Given the collection's present `TrainingSet.stamp`, if that is known."""
        return stamp not in (None, self.stamp)

    def sketches_in(self, truth: Sequence[int], guessed: Sequence[int] | None = None) -> Ints:
        """Ids of sketches of these categories, or only of those that were taken for `guessed`."""
        chosen = np.isin(self.evaluation.truth, truth)
        if guessed is not None:
            chosen &= np.isin(self.evaluation.guesses[:, 0], guessed)
        return self._most_confident_first(chosen)

    def exemplars(self) -> Ints:
        """For each category, the id of the sketch most confidently recognised as it."""
        result = self.evaluation
        merit = result.confidence * result.tested * (result.guesses[:, 0] == result.truth)
        order = np.argsort(-merit, kind="stable")
        return self.ids[order[np.unique(result.truth[order], return_index=True)[1]]]

    def _most_confident_first(self, chosen: Mask) -> Ints:
        chosen = chosen & self.evaluation.tested
        return self.ids[chosen][np.argsort(-self.evaluation.confidence[chosen], kind="stable")]


def evaluate(
    collection: Collection,
    models: Sequence[str] = PAPER_MODELS,
    features: str = PAPER_FEATURES,
    *,
    folds: int = 10,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    progress: Progress = SILENT,
) -> Iterator[Run]:
    """Yield each model's finished run. Every fold is also saved and published as it ends."""
    if folds < 2:
        raise StudioError("cross-validation needs at least two folds")
    estimators = {name: make_model(name, (settings or {}).get(name)) for name in models}
    training = training_set(collection)
    try:
        usable = learnable(training.labels)
    except StudioError as error:
        raise StudioError(f"{collection.path.name}: {error}") from error
    ids, labels, lone = (
        training.ids[usable],
        training.labels[usable],
        training.labels[~usable].tolist(),
    )
    used = replace(training, ids=ids, labels=labels, available=training.available - len(lone))
    protocol = f"Stratified {min(folds, len(ids))}-fold cross-validation on {used}."
    if lone:
        protocol += f" Left out, with one sketch each: {some_of(lone)}."
    in_sample = is_in_sample(collection, feature_set(features).trained_on)
    data = VectorPool.of(vectors_of(collection, ids, features, progress.part(0, 0.1)))

    best = 0.0
    for step, (name, estimator) in enumerate(estimators.items()):
        part = progress.part(0.1, 1).step(step, len(estimators))
        part.report(0, f"{MODELS[name].title}, {count(folds, 'fold')}")
        defaults = editable_parameters(make_model(name))
        changed = {k: v for k, v in editable_parameters(estimator).items() if v != defaults[k]}
        for result in cross_validate(estimator, data, labels, folds=folds, progress=part):
            run = Run(name, features, changed, protocol, training.stamp, in_sample, ids, result)
            _save(collection, run)
            progress.publish(run)
        if not in_sample and result.test_accuracy > best:
            best = result.test_accuracy
            guesses = zip(
                ids, result.categories[result.guesses[:, 0]], result.confidence, strict=True
            )
            collection.results.save_guesses(guesses, f"{run.title} on {features}, out of fold")
        yield run


def saved_runs(collection: Collection) -> list[Run]:
    return [run for key in collection.results.summaries(_KIND) if (run := _load(collection, key))]


def forget_run(collection: Collection, run: Run) -> None:
    collection.results.delete(_KIND, run.key)


def _save(collection: Collection, run: Run) -> None:
    """An unfinished run never replaces a finished one that is still current."""
    earlier = collection.results.summaries(_KIND).get(run.key)
    finished = earlier and len(earlier["reports"]) == run.evaluation.folds
    if earlier and finished and earlier["stamp"] == run.stamp and not run.evaluation.is_complete:
        return
    summary = {key: value for key, value in vars(run).items() if key not in ("ids", "evaluation")}
    summary["reports"] = [asdict(report) for report in run.evaluation.reports]
    arrays = {name: getattr(run.evaluation, name) for name in _ARRAYS}
    collection.results.save(_KIND, run.key, summary, {"ids": run.ids, **arrays})


def _load(collection: Collection, key: str) -> Run | None:
    saved = collection.results.load(_KIND, key)
    if saved is None:
        return None
    summary, arrays = dict(saved.summary), dict(saved.arrays)
    reports = tuple(FoldReport(**report) for report in summary.pop("reports"))
    return Run(**summary, ids=arrays.pop("ids"), evaluation=Evaluation(**arrays, reports=reports))

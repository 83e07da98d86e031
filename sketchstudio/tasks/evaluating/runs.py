"""One model's results on a collection: how they are kept, and how two are compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from sketchstudio.analysis.copies import merged
from sketchstudio.analysis.evaluation import Evaluation, FoldReport
from sketchstudio.analysis.significance import paired_difference
from sketchstudio.analysis.validation import TRAINING_SAMPLE
from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Collection, Columns, Ids, Provenance
from sketchstudio.collection.results import Saved
from sketchstudio.errors import StudioError
from sketchstudio.models.catalogue import MODELS
from sketchstudio.tasks.evaluating.experiments import Protocol
from sketchstudio.tasks.vectors import is_own

_KIND = "evaluation"
_TU_BERLIN_SHAPE = (250, 80)
_IN_SAMPLE = "In-sample: the model or its features learned these labels, so scores are inflated."


@dataclass(frozen=True, eq=False)
class Run:
    key: str
    """Equal for runs that replace each other."""
    model: str
    """A name in the catalogue, a trained model's name, a class's name, or a field of guesses."""
    title: str
    features: str
    protocol: str
    ids: Ints = field(repr=False)
    evaluation: Evaluation = field(repr=False)
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that differ from the model's defaults."""
    from_catalogue: bool = False
    in_sample: bool = False
    copies: int = 0
    """How many sketches were the same, or nearly, as an earlier one."""
    stale: bool = False
    name: str | None = None
    """What its fields' names start with, as in `ova-svm.prediction`."""
    tested_by: Protocol | None = None
    """None in a run from collection format 1."""

    @property
    def can_train(self) -> bool:
        """Whether `train` can make a model like it."""
        return self.from_catalogue and not is_own(self.features)

    @property
    def method(self) -> str:
        """How the figures were measured, in full."""
        notes = [self.protocol]
        if len(self.ids) * (1 - 1 / self.evaluation.folds) > TRAINING_SAMPLE:
            notes.append(f"Training accuracy is on {TRAINING_SAMPLE:,} sketches per fold.")
        if self.in_sample:
            notes.append(_IN_SAMPLE)
        return " ".join(notes)

    @property
    def paper_accuracy(self) -> float | None:
        """Only on TU-Berlin itself, known by its shape and a few of its names."""
        counts = np.bincount(self.evaluation.truth)
        whole = (len(counts), int(np.median(counts))) == _TU_BERLIN_SHAPE
        named = {"sponge bob", "bear (animal)", "walkie talkie"} <= set(self.evaluation.categories)
        return (
            MODELS[self.model].paper_accuracy if self.from_catalogue and whole and named else None
        )

    @property
    def mistakes(self) -> Ints:
        return self._most_confident_first(~self.evaluation.right)

    def mistake_captions(self, ids: Ids) -> list[str]:
        """Such as "cup → mug 71%", or "cup 93%" where it was right; "" if it was not tested."""
        result = self.evaluation
        rows = dict(
            zip(self.ids[result.tested].tolist(), np.flatnonzero(result.tested), strict=True)
        )

        def caption(row: int) -> str:
            truth, guess = result.categories[[result.truth[row], result.guesses[row, 0]]]
            text = str(truth) if truth == guess else f"{truth} → {guess}"
            confidence = result.confidence[row]
            return text if np.isnan(confidence) else f"{text} {confidence:.0%}"

        return [caption(int(rows[int(i)])) if i in rows else "" for i in ids]

    def sketches_in(self, truth: Sequence[int], guessed: Sequence[int] | None = None) -> Ints:
        """Ids of sketches of these categories, or only of those that were taken for `guessed`."""
        chosen = np.isin(self.evaluation.truth, truth)
        if guessed is not None:
            chosen &= np.isin(self.evaluation.guesses[:, 0], guessed)
        return self._most_confident_first(chosen)

    def exemplars(self) -> Ints:
        """For each category, the sketch most surely recognised as it, or else one taken for it."""
        result = self.evaluation
        order = np.lexsort([-result.confidence, ~(result.right & result.tested)])
        shown_as = np.concatenate([result.truth[order], result.guesses[order, 0]])
        return self.ids[order[np.unique(shown_as, return_index=True)[1] % len(order)]]

    def _most_confident_first(self, chosen: Mask) -> Ints:
        chosen = chosen & self.evaluation.tested
        return self.ids[chosen][np.argsort(-self.evaluation.confidence[chosen], kind="stable")]


class PairedTest(NamedTuple):
    """Two runs on the sketches that both tested."""

    sketches: int
    difference: float
    """The first's accuracy less the second's. `low` and `high` are its 95% interval."""
    low: float
    high: float
    p_value: float
    only_first: Ints
    """Ids of the sketches that the first gets right and the second wrong."""
    only_second: Ints


def compare_runs(first: Run, second: Run) -> PairedTest:
    a, b = first.evaluation, second.evaluation
    ids, i, j = np.intersect1d(first.ids, second.ids, return_indices=True)
    alike = a.tested[i] & b.tested[j] & (a.categories[a.truth[i]] == b.categories[b.truth[j]])
    if not alike.any():
        raise StudioError(f"{first.title} and {second.title} tested none of the same sketches")
    ids, i, j = ids[alike], i[alike], j[alike]
    test = paired_difference(a.right[i], b.right[j], merged(a.groups[i], b.groups[j]))
    return PairedTest(len(ids), *test, ids[a.right[i] & ~b.right[j]], ids[b.right[j] & ~a.right[i]])


def saved_runs(collection: Collection) -> list[Run]:
    loaded = {key: collection.results.load(_KIND, key) for key in collection.results.listed(_KIND)}
    found = {key: saved for key, saved in loaded.items() if saved}
    bases = {saved.provenance.to_json(): saved.provenance for saved in found.values()}
    stale = {text: collection.results.is_stale(provenance) for text, provenance in bases.items()}
    return [
        _from_record(key, saved, stale[saved.provenance.to_json()]) for key, saved in found.items()
    ]


def latest_choices(collection: Collection) -> tuple[Protocol, str] | None:
    """The protocol, less its scope, and the features of the last comparison."""
    for saved in reversed(collection.results.listed(_KIND).values()):
        if saved.summary.get("from_catalogue", True):
            return replace(_tested_by(saved) or Protocol(), where=()), saved.summary["features"]
    return None


def forget_run(collection: Collection, run: Run) -> None:
    collection.results.delete(_KIND, run.key)


def save_run(collection: Collection, run: Run, provenance: Provenance) -> Run:
    """An unfinished run never replaces a finished one that is still current."""
    result = run.evaluation
    earlier = collection.results.listed(_KIND).get(run.key)
    if (
        earlier
        and earlier.provenance.stamp == provenance.stamp
        and len(result.reports) < len(earlier.summary["reports"]) == result.folds
    ):
        return run
    summary = {
        "model": run.model,
        "title": run.title,
        "features": run.features,
        "settings": run.settings,
        "from_catalogue": run.from_catalogue,
        "protocol": run.protocol,
        "tested_by": run.tested_by and vars(run.tested_by) | {"where": len(run.tested_by.where)},
        "in_sample": run.in_sample,
        "copies": run.copies,
        "reports": [
            {
                "train_accuracy": report.train_accuracy,
                "test_accuracy": report.test_accuracy,
                "seconds": report.seconds,
                "diagnostics": report.diagnostics,
            }
            for report in result.reports
        ],
    }
    arrays = {
        "ids": run.ids,
        "categories": result.categories,
        "truth": result.truth,
        "fold_of": result.fold_of,
        "groups": result.groups,
        "guesses": result.guesses,
        "confidence": result.confidence,
        "true_probability": result.true_probability,
    }
    columns = _columns(run) if result.is_complete and not run.in_sample else None
    name = collection.results.save(
        _KIND, run.key, summary, arrays, provenance, columns=columns, name=run.name
    )
    return replace(run, name=name)


def catalogue_title(model: str, settings: dict[str, Any]) -> str:
    changed = ", ".join(f"{key} = {value}" for key, value in settings.items())
    return f"{MODELS[model].title} ({changed})" if changed else MODELS[model].title


def _columns(run: Run) -> Columns:
    result = run.evaluation
    values = {"prediction": result.categories[result.guesses[:, 0]], "correct": result.right}
    if not np.isnan(result.confidence).all():
        values |= {"confidence": result.confidence, "true_probability": result.true_probability}
    if result.folds > 1:
        values["fold"] = result.fold_of + 1
    return Columns(run.ids, values)


def _from_record(key: str, saved: Saved, stale: bool) -> Run:
    """The defaults are for what collection format 1 did not store."""
    summary, arrays = saved.summary, saved.arrays
    reports = tuple(
        FoldReport(r["train_accuracy"], r["test_accuracy"], r["seconds"], r["diagnostics"])
        for r in summary["reports"]
    )
    known = np.where(arrays["guesses"][:, 0] == arrays["truth"], arrays["confidence"], np.nan)
    evaluation = Evaluation(
        arrays["categories"],
        arrays["truth"],
        arrays["fold_of"],
        arrays.get("groups", np.arange(len(known))),
        arrays["guesses"],
        arrays["confidence"],
        arrays.get("true_probability", known),
        reports,
    )
    return Run(
        key,
        summary["model"],
        summary.get("title") or catalogue_title(summary["model"], summary["settings"]),
        summary["features"],
        summary["protocol"],
        arrays["ids"],
        evaluation,
        summary["settings"],
        summary.get("from_catalogue", True),
        summary["in_sample"],
        summary.get("copies", 0),
        stale,
        saved.name,
        _tested_by(saved),
    )


def _tested_by(saved: Saved) -> Protocol | None:
    """Its scope is stored as a count: so many of the provenance's conditions, from the first."""
    record = saved.summary.get("tested_by")
    return (
        Protocol(**record | {"where": saved.provenance.where[: record["where"]]})
        if record
        else None
    )

"""One model's results on a collection: and how two runs are compared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sketchstudio.analysis.copies import merged
from sketchstudio.analysis.evaluation import Evaluation, FoldReport
from sketchstudio.analysis.significance import paired_difference
from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.collection import Collection, Columns, Ids
from sketchstudio.errors import StudioError
from sketchstudio.models.catalogue import MODELS
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.evaluating.experiments import Protocol
from sketchstudio.tasks.kept import Kept, built
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import is_own
from sketchstudio.wording import some_of

_TU_BERLIN_SHAPE = (250, 80)
IN_SAMPLE = Note(
    "in_sample",
    "In-sample: the model or its features learned these labels, so scores are inflated.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Kept):
    """One model's guesses about the sketches that it was tested on, and their scores."""

    kind = "evaluation"

    model: str
    """A name in the catalogue, a trained model's name, a class's name, or a field of guesses."""
    title: str
    ids: Ints
    """A sketch that several people guessed comes once for each."""
    evaluation: Evaluation
    settings: dict[str, Any] = field(default_factory=dict)
    """Those that differ from the model's defaults."""
    from_catalogue: bool = False
    in_sample: bool = False
    copies: int = 0
    """How many sketches were the same, or nearly, as an earlier one."""
    protocol: dict[str, Any] | None = None
    """`Protocol.to_record`. None in a run from collection format 1."""

    def __str__(self) -> str:
        low, high = (100 * end for end in self.evaluation.interval)
        score = f"{self.evaluation.test_accuracy:.1%} ({low:.1f} to {high:.1f})"
        return f"{self.title}: {score}{', in-sample' * self.in_sample}{', stale' * self.stale}"

    @property
    def caption(self) -> str:
        """The title, for where the notes are not shown. Its mark leads, so is never cut off."""
        return "In-sample: " * self.in_sample + self.title

    @property
    def warning(self) -> str:
        return IN_SAMPLE * self.in_sample

    def records(self) -> list[Record]:
        result = self.evaluation
        return [
            {
                "model": self.model,
                "features": self.features or None,
                "run": self.name,
                "train_accuracy": result.train_accuracy,
                "test_accuracy": result.test_accuracy,
                "test_spread": result.test_spread,
                "low": result.interval[0],
                "high": result.interval[1],
                "baseline_accuracy": result.baseline_accuracy,
                "top5_accuracy": result.top_accuracy(5),
                "macro_f1": result.macro_f1,
                "calibration_error": result.calibration_error,
                "seconds": round(result.seconds, 3),
                "folds": result.folds,
                "sketches": self.sketches,
                "guesses": len(self.ids),
                "copies": self.copies,
                "in_sample": self.in_sample,
                "stale": self.stale,
            }
        ]

    def columns(self) -> Columns | None:
        result = self.evaluation
        if self.in_sample or not result.is_complete or self.sketches < len(self.ids):
            return None
        values = {"prediction": result.categories[result.guesses[:, 0]], "correct": result.right}
        if not np.isnan(result.confidence).all():
            values |= {"confidence": result.confidence, "true_probability": result.true_probability}
        if result.folds > 1:
            values["fold"] = result.fold_of + 1
        return Columns(self.ids, values)

    def save(self) -> Self:
        """An unfinished run never replaces a finished one that is still current."""
        result, earlier = self.evaluation, self.collection.results.listed(self.kind).get(self.key)
        if (
            earlier
            and earlier.provenance.stamp == self.provenance.stamp
            and len(result.reports) < len(earlier.summary["reports"]) == result.folds
        ):
            return self
        return super().save()

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        if "method" not in record:  # as collection formats 1 and 2 stored it
            record |= {"method": record["protocol"], "protocol": record.get("tested_by")}
            record["notes"] += (IN_SAMPLE,) * record["in_sample"]
        if "title" not in record:  # format 1
            is_right = record["guesses"][:, 0] == record["truth"]
            record |= {
                "title": catalogue_title(record["model"], record["settings"]),
                "from_catalogue": True,
                "groups": np.arange(len(is_right)),
                "true_probability": np.where(is_right, record["confidence"], np.nan),
            }
        record["reports"] = tuple(built(FoldReport, each) for each in record["reports"])
        return built(cls, record | {"evaluation": built(Evaluation, record)})

    @cached_property
    def sketches(self) -> int:
        return len(np.unique(self.ids))

    def by_sketch(self) -> tuple[Ints, Ints, Floats]:
        """Each tested sketch's id, its first row, and the share of its guesses that were right."""
        rows = np.flatnonzero(self.evaluation.tested)
        ids, first, place = np.unique(self.ids[rows], return_index=True, return_inverse=True)
        shares = np.bincount(place, self.evaluation.right[rows]) / np.bincount(place)
        return ids, rows[first], shares

    @property
    def tested_by(self) -> Protocol | None:
        return Protocol.from_record(self.protocol, self.provenance) if self.protocol else None

    @property
    def can_train(self) -> bool:
        """Whether `train` can make a model like it."""
        return self.from_catalogue and not is_own(self.features)

    @property
    def paper_accuracy(self) -> float | None:
        """The paper's figure, on TU-Berlin alone, known by its shape and a few of its names."""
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
        """Captions such as "cup → mug 71%", "cup 93%" where right, or "" where not tested."""
        result = self.evaluation
        right_first = np.argsort(~result.right, kind="stable")  # so that a wrong guess is shown
        tested = right_first[result.tested[right_first]]
        rows = dict(zip(self.ids[tested].tolist(), tested, strict=True))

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
        ids = self.ids[chosen][np.argsort(-self.evaluation.confidence[chosen], kind="stable")]
        return np.asarray(ids[np.sort(np.unique(ids, return_index=True)[1])])


class Runs(list[Run], Result):
    """Several runs, as a list."""

    def __init__(self, runs: Iterable[Run] = ()) -> None:
        super().__init__(runs)
        self.notes = list(dict.fromkeys(note for run in self for note in run.notes))

    def __str__(self) -> str:
        return "; ".join(map(str, self)) or "No runs"

    def records(self) -> list[Record]:
        return [record for run in self for record in run.records()]

    @property
    def method(self) -> str:
        """Each way of testing, with the models tested so, and a paired test of the best two."""
        titles = defaultdict(list)
        for run in self:
            titles[run.method].append(run.caption + f" on {run.features}" * bool(run.features))
        sentences = [f"{', '.join(models)}. {method}" for method, models in titles.items()]
        honest = [run for run in self if not (run.in_sample or run.stale)]
        if len(honest) > 1:
            first, second = sorted(honest, key=lambda run: -run.evaluation.test_accuracy)[:2]
            with suppress(StudioError):  # they may have been tested on different sketches
                sentences.append(f"{compare_runs(first, second)}.")
        return " ".join(sentences)


@dataclass(frozen=True, eq=False)
class PairedTest(Result):
    """Two runs on the sketches that both tested."""

    first: str
    second: str
    sketches: int
    difference: float
    """The first's accuracy less the second's. `low` and `high` are its 95% interval."""
    low: float
    high: float
    p_value: float
    only_first: Ints
    """Ids of the sketches that the first gets right and the second wrong."""
    only_second: Ints
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        difference, low, high = (100 * each for each in (self.difference, self.low, self.high))
        return (
            f"{self.first} against {self.second} on the same {self.sketches:,}:"
            f" {difference:+.1f} points ({low:+.1f} to {high:+.1f}), p = {self.p_value:.2g}"
        )

    def records(self) -> list[Record]:
        keys = ("first", "second", "sketches", "difference", "low", "high", "p_value")
        return [{key: getattr(self, key) for key in keys}]


@task()
def compare_runs(first: Run, second: Run) -> PairedTest:
    """Test whether two runs differ in accuracy, on the sketches that both were tested on.

    first, second: runs from `evaluate` or `saved_runs`.
    """
    a, b = first.evaluation, second.evaluation
    (a_ids, a_rows, a_right), (b_ids, b_rows, b_right) = first.by_sketch(), second.by_sketch()
    ids, i, j = np.intersect1d(a_ids, b_ids, return_indices=True)
    alike = a.categories[a.truth[a_rows[i]]] == b.categories[b.truth[b_rows[j]]]
    if not alike.any():
        raise StudioError(f"{first.title} and {second.title} tested none of the same sketches")
    ids, i, j = ids[alike], i[alike], j[alike]
    groups = merged(a.groups[a_rows[i]], b.groups[b_rows[j]])
    test = paired_difference(a_right[i], b_right[j], groups)
    mostly_a, mostly_b = a_right[i] > 0.5, b_right[j] > 0.5
    only = ids[mostly_a & ~mostly_b], ids[mostly_b & ~mostly_a]
    notes = (IN_SAMPLE,) * (first.in_sample or second.in_sample)
    notes += tuple({note for note in (*first.notes, *second.notes) if note.kind == "stale"})
    return PairedTest(first.model, second.model, len(ids), *test, *only, notes)


@task()
def saved_runs(collection: Collection) -> Runs:
    """Give the runs that are stored with a collection, oldest first. Each says if it is `stale`."""
    runs, participant = Run.load_all(collection), collection.participant
    ungrouped = Note("caution", f"Not grouped by {participant}, so it may not hold for new people.")
    return Runs(
        replace(run, notes=(*run.notes, ungrouped))
        if participant and not (run.protocol or {}).get("group")
        else run
        for run in runs
    )


def run_named(collection: Collection, run: Run | str | None) -> Run:
    """A saved run by its name, or without one the latest."""
    if isinstance(run, Run):
        return run
    keys = {saved.name: key for key, saved in collection.results.listed(Run.kind).items()}
    if not keys:
        raise StudioError(f"{collection.path.name}: has no runs yet; evaluate a model first")
    if found := Run.load(collection, keys.get(run or list(keys)[-1], "")):
        return found
    raise StudioError(f"no run is called {run}: there are {some_of(list(map(str, keys)), 20)}")


def latest_choices(collection: Collection) -> tuple[Protocol, str | None] | None:
    """The last comparison's features, and its protocol less its scope, as options.

    Grouping that was turned off comes back as the default, which is the participant.
    """
    for key, saved in reversed(collection.results.listed(Run.kind).items()):
        if saved.summary.get("from_catalogue", True) and (run := Run.load(collection, key)):
            protocol = run.tested_by or Protocol()
            asked = run.call.options.get("group") if run.call else protocol.group
            features = run.features if run.call and "features" in run.call.options else None
            return replace(protocol, where=(), group=asked or None), features
    return None


def catalogue_title(model: str, settings: dict[str, Any]) -> str:
    changed = ", ".join(f"{key} = {value}" for key, value in settings.items())
    return f"{MODELS[model].title} ({changed})" if changed else MODELS[model].title

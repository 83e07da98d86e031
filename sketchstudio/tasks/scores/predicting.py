"""Learning a number from the sketches that have it, and predicting it for all."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from sketchstudio.advice import Advice
from sketchstudio.analysis.prediction import (
    FEWEST_RATED,
    correlation,
    learning_curve,
    predicted,
    r_interval,
)
from sketchstudio.analysis.ridge import WIDEST, narrowed
from sketchstudio.arrays import Floats, Ints, Rows, RowsOf
from sketchstudio.collection import INCLUDED, Collection, Columns, Filter, conditions, scope_words
from sketchstudio.errors import StaleError, StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept
from sketchstudio.tasks.participants import field_or_participant
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    best_features,
    features_named,
    in_memory,
    lazy_vectors,
)
from sketchstudio.wording import count

_SIMPLE_MEASURES = ("ink_area", "ink_length", "strokes", "width", "height")
_FEWEST_GROUPS = 5
_NUMBERS_IN_MEMORY = 20_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Prediction(Kept):
    """How well a number can be told from the drawings. Only if `learned` is it stored.

    r, low, high: the correlation of held-out predictions with the values, and its 95% interval.
    baseline_r: the same from simple measures, such as the amount of ink.
    ids, actual, held_out: the sketches that have the number, with it and with its prediction.
    """

    kind = "prediction"

    target: str
    r: float
    low: float
    high: float
    baseline_r: float
    scored: int
    ids: Ints = field(metadata=FIELDS_ONLY)
    actual: Floats = field(metadata=FIELDS_ONLY)
    held_out: Floats = field(metadata=FIELDS_ONLY)
    groups: Ints = field(metadata=FIELDS_ONLY)
    copy_of: Ints = field(metadata=FIELDS_ONLY)
    values: Columns = field(metadata=FIELDS_ONLY)

    @property
    def learned(self) -> bool:
        return self.r > self.baseline_r and self._beats_chance

    @property
    def numbers(self) -> str:
        simple = f"{self.baseline_r:z.2f} from simple measures".replace("-", "−")
        return f"{_r_words(self.r, self.low, self.high)}, against {simple}"

    def __str__(self) -> str:
        source = f"{self.target} from {count(len(self.ids), 'sketch')}"
        if self.learned:
            return f"Learned {source}: {self.numbers}. Stored {self.key} for {self.scored:,}"
        rival = "simple measures" if self._beats_chance else "chance"
        return f"Could not learn {source} better than {rival}: {self.numbers}. Nothing is stored"

    def records(self) -> Iterator[Record]:
        numbers = {name: getattr(self, name) for name in ("r", "low", "high", "baseline_r")}
        yield {
            "field": self.target,
            **{name: None if np.isnan(value) else value for name, value in numbers.items()},
            "learned": self.learned,
            "rated": len(self.ids),
            "scored": self.scored * self.learned,
            "stored": self.key if self.learned else None,
        }

    def columns(self) -> Columns:
        return self.values

    @property
    def _beats_chance(self) -> bool:
        return self.low > 0 or self.r > 1 - 1e-9  # a perfect r has no interval


@task()
def predict(
    collection: Collection,
    field: str,
    *,
    where: Filter = None,
    group: str | None = None,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> Prediction:
    """Learn a number from the sketches that have it, and store `FIELD.predicted` for all.

    A sketch that has the number is predicted without its participant's and its copies. Nothing is
    stored unless that does better than chance, and than simple measures such as the amount of ink.

    field: a number, such as a question's mean or an age.
    where: which sketches are learned from and scored.
    group: the field whose values are left out in turn. By default the participant; "" is none.
    features: a feature set's name, or your own vectors.
    """
    target, group = collection.fields().named(field), field_or_participant(collection, group)
    if target.type != "number":
        raise StudioError(f"only a number can be predicted, and {target.name} is {target.type}")
    if collection.results.stale_among([target]):
        raise StaleError(target.name)
    scope = conditions(where, INCLUDED)
    provenance = collection.results.provenance(scope, [target.name, *filter(None, [group])])
    features = best_features(collection, features, where)
    sketches = Dataset.included(collection, where).described_by(features).grouped_by(group)
    values = np.array(collection.values(target.name, sketches.ids), float)
    is_rated = ~np.isnan(values)
    rated, actual = sketches.take(is_rated), values[is_rated]
    _check(rated, actual, target.name, group)  # before the long work

    vectors = _vectors(collection, sketches.ids, features, progress.part(0, 0.7))
    known = RowsOf(vectors, np.flatnonzero(is_rated))
    rated = rated.with_copies_grouped(known, progress.part(0.7, 0.8)).noting_copies()
    _check(rated, actual, target.name, group)  # as copies count once
    progress.report(0.8, f"Learning {target.name}")
    scores = predicted(vectors, values, rated.groups, rated.copy_of, progress.part(0.8, 0.95))
    held_out = scores[is_rated]
    r = correlation(held_out, actual)
    low, high = r_interval(known, actual, held_out, rated.groups, rated.copy_of)
    simple = _simple_measures(collection, rated.ids, target.name)
    baseline_r = _r_from(np.transpose(list(simple.values())), rated, actual) if simple else 0
    key = Prediction.free_key(collection, f"{target.name}.predicted")
    found = Prediction(
        collection=collection,
        provenance=provenance,
        key=key,
        settled={"group": group or "", "features": features},
        features=features,
        method=f"Predictions of {target.name} were learned from {count(len(rated), 'sketch')}"
        f"{scope_words(where)}, by ridge regression on {features} features with a fixed penalty."
        f" With each {group or 'sketch'} left out in turn, they reach Pearson's"
        f" {_r_words(r, low, high, 'jackknife interval')}, against {baseline_r:z.2f} from the"
        f" logarithms of {', '.join(simple) or 'no measure'}."
        f" {features_named(features).definition}".strip(),
        notes=(*rated.notes, *_label_notes(rated, actual, r)),
        target=target.name,
        r=r,
        low=low,
        high=high,
        baseline_r=baseline_r,
        scored=len(sketches),
        ids=rated.ids,
        actual=actual,
        held_out=held_out,
        groups=rated.groups,
        copy_of=rated.copy_of,
        values=Columns(sketches.ids, {key: scores.round(6)}),
    )
    progress.check()
    return found.save() if found.learned else found


def growth_of(found: Prediction, progress: Progress = SILENT) -> dict[int, float]:
    """r by the number of sketches that were learned from, up to all that have the number."""
    vectors = _vectors(found.collection, found.ids, found.features, progress.part(0, 0.1))
    step = progress.part(0.1, 1)
    fewer = learning_curve(vectors, found.actual, found.groups, found.copy_of, step)
    return fewer | {len(found.ids): found.r}


def _r_words(r: float, low: float, high: float, kind: str = "interval") -> str:
    interval = f" (95% {kind} {low:.2f} to {high:.2f})" * (low <= high)
    return f"r = {r:z.2f}{interval}".replace("-", "−")


def _check(rated: Dataset, actual: Floats, name: str, group: str | None) -> None:
    if len(rated) < FEWEST_RATED:
        raise StudioError(
            f"{name} needs at least {FEWEST_RATED} sketches to learn from, and has {len(rated)}"
        )
    if not np.ptp(actual):
        raise StudioError(f"{name} is the same for all of these sketches")
    if min(len(np.unique(each)) for each in (rated.groups, rated.copy_of)) < _FEWEST_GROUPS:
        different = f"values of {group}" if group else "drawings"
        raise StudioError(
            f"a fair test needs {name} for at least {_FEWEST_GROUPS} different {different}",
            advice=Advice({"group": ""}, lead="To test on the same people, give")
            if group
            else None,
        )


def _vectors(collection: Collection, ids: Ints, features: str, progress: Progress) -> Rows:
    vectors = narrowed(lazy_vectors(collection, ids, features, progress))
    return in_memory(vectors) if np.prod(vectors.shape) <= _NUMBERS_IN_MEMORY else vectors


def _simple_measures(collection: Collection, ids: Ints, target: str) -> dict[str, Floats]:
    """As standardised logarithms. A blank takes the mean."""
    found = {}
    for name, column in collection.columns(_SIMPLE_MEASURES, ids).items():
        values = np.array(column, float)
        known = values[~np.isnan(values)]
        if name != target and len(known) and np.ptp(known):
            logs = np.log(values + known.mean() / 100)
            found[name] = np.nan_to_num((logs - np.nanmean(logs)) / np.nanstd(logs))
    return found


def _r_from(columns: Floats, rated: Dataset, actual: Floats) -> float:
    return correlation(predicted(columns, actual, rated.groups, rated.copy_of), actual)


def _label_notes(rated: Dataset, actual: Floats, r: float) -> list[Note]:
    """Where the number differs by category, telling the categories apart already gives a high r."""
    labels = np.unique(rated.labels)
    if 1 < len(labels) <= min(WIDEST, _NUMBERS_IN_MEMORY // len(rated)):
        alone = _r_from(np.equal.outer(rated.labels, labels).astype(np.float32), rated, actual)
        if alone**2 > r**2 / 2 and min(alone, r) > 0:
            return [Note("caution", f"The label alone gives r = {alone:.2f}.")]
    return []

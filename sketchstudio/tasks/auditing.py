"""Likely wrong labels, duplicates and outliers, and the user's verdicts on them."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis import audit as checks
from sketchstudio.analysis.evaluation import learnable
from sketchstudio.analysis.neighbours import sample
from sketchstudio.arrays import Floats, Ints, Labels
from sketchstudio.collection import Collection, Query
from sketchstudio.collection.edits import DISMISSED
from sketchstudio.features.catalogue import feature_set
from sketchstudio.models.calibration import probabilities
from sketchstudio.models.catalogue import make_model
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.pool import VectorPool
from sketchstudio.models.splits import fold_numbers, stratified_sample
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import ink
from sketchstudio.tasks.vectors import compact_vectors, default_features, is_in_sample, vectors_of
from sketchstudio.wording import count, sample_of
from sketchstudio.workers import batched, in_workers

KINDS = ("label", "duplicate", "outlier")
MOST_AUDITED = 150_000
_SAVED = "audit"
_PAIRS_AT_ONCE = 32


class Finding(NamedTuple):
    id: int
    name: str
    label: str | None
    """At the time of the audit."""
    kind: str
    score: float
    suggested: str | None
    """A better label, or the name of the sketch that this one copies."""
    twin: int | None = None

    @property
    def key(self) -> str:
        """A dismissal holds for as long as the sketch keeps the label it was judged under."""
        return json.dumps([self.kind, self.id, None if self.kind == "duplicate" else self.label])


class Audit(NamedTuple):
    findings: list[Finding]
    """Worst first within each kind."""
    method: str
    stale: bool = False
    """Categories have been renamed, merged or deleted since."""


def audit(
    collection: Collection, features: str | None = None, progress: Progress = SILENT
) -> Audit:
    features = features or default_features(collection)
    kind = feature_set(features)
    everything = collection.ids(Query(states=("included",)))
    ids = everything[sample(len(everything), MOST_AUDITED)]
    if not len(ids):
        return Audit([], "There are no sketches to audit.")
    points = compact_vectors(collection, ids, features, 128, progress.part(0, 0.4))
    labels = np.array(collection.column("label", ids), object)
    known = labels.astype(bool)
    named = labels[known].astype(str)

    progress.report(0.4, "Checking labels")
    honest = not is_in_sample(collection, kind.trained_on)
    can_judge = (np.unique(named, return_counts=True)[1] >= 2).sum() >= 2
    doubts = _doubts(collection, ids[known], named, features, honest, progress.part(0.4, 0.8))
    rows = list(doubts) if can_judge else []
    progress.report(0.8, "Looking for copies")
    rows += _copies(collection, ids, points, progress.part(0.8, 0.98))
    strays = checks.stray_scores(points[known], named, progress.part(0.98, 1))
    rows += [(ids[known][i], "outlier", strays[i], None, None) for i in np.flatnonzero(strays)]

    rows.sort(key=lambda row: (KINDS.index(row[1]), -row[2]))
    flagged = [row[0] for row in rows]
    details = zip(
        collection.column("name", flagged), collection.column("label", flagged), strict=True
    )
    findings = [
        Finding(int(sketch_id), name, label, what, round(float(score), 4), suggested, twin)
        for (sketch_id, what, score, suggested, twin), (name, label) in zip(
            rows, details, strict=True
        )
    ]
    scope = sample_of(len(ids), len(everything))
    method = f"Audited {scope} by {features} features; labels by out-of-fold SVM guesses."
    if not can_judge:
        method = f"Audited {scope}. Labels were not checked: that needs two categories of two."
    elif not honest:
        method += " In-sample: these features learned these labels, so they hide mistakes."
    collection.results.save(
        _SAVED,
        "",
        {
            "findings": findings,
            "method": method,
            "categories": list(collection.overview().categories),
        },
        {},
    )
    return Audit(_still_open(collection, findings), method)


def saved_audit(collection: Collection) -> Audit | None:
    """The last audit, less what has been dealt with since."""
    saved = collection.results.load(_SAVED, "")
    if saved is None:
        return None
    findings = [Finding(*row) for row in saved.summary["findings"]]
    stale = not set(saved.summary["categories"]) <= set(collection.overview().categories)
    return Audit(_still_open(collection, findings), saved.summary["method"], stale)


def accept(collection: Collection, findings: Sequence[Finding]) -> None:
    """Of one kind: take the suggested labels, or exclude the duplicates or outliers."""
    if findings[0].kind == "label":
        collection.edit.accept({each.id: str(each.suggested) for each in findings})
    else:
        collection.edit.exclude([each.id for each in findings])


def dismiss(collection: Collection, findings: Sequence[Finding]) -> None:
    title = f"Dismiss {count(len(findings), 'finding')}"
    collection.edit.decide(title, DISMISSED, {each.key: "dismissed" for each in findings})


_Row = tuple[int, str, float, str | None, int | None]


def _doubts(
    collection: Collection, ids: Ints, labels: Labels, features: str, keep: bool, progress: Progress
) -> Iterator[_Row]:
    """Every sketch is judged by its fold's model, even where training had to take a sample."""
    usable = learnable(labels)
    ids, labels = ids[usable], labels[usable]
    taught = stratified_sample(labels, MAX_SKETCHES)
    folds = 10 if len(taught) <= 5_000 else 5
    fold_of = np.empty(len(ids), np.intp)
    for part in (taught, np.delete(np.arange(len(ids)), taught)):
        fold_of[part] = fold_numbers(labels[part], folds)
    data = VectorPool.of(vectors_of(collection, ids[taught], features, progress.part(0, 0)))
    for fold in np.unique(fold_of):
        step, train = progress.step(fold, folds), np.flatnonzero(fold_of[taught] != fold)
        # A softer margin than the default, as some of these labels are wrong.
        model = make_model("ova-svm", {"C": 3})
        model.learn_calibrated(data.take(train), labels[taught][train], step)
        inverse_temperature = model.inverse_temperature_
        judged = np.flatnonzero(fold_of == fold)
        for some in np.array_split(judged, len(judged) // 5_000 + 1):
            vectors = vectors_of(collection, ids[some], features, step.part(1, 1))
            decisions = model.scores(vectors, step.part(1, 1))
            best = model.classes_[decisions.argmax(axis=1)]
            if keep:
                confidence = probabilities(decisions, inverse_temperature).max(axis=1)
                guesses = zip(ids[some], best, confidence, strict=True)
                collection.results.save_guesses(
                    guesses, f"The audit's SVM on {features}, out of fold"
                )
            targets = np.searchsorted(model.classes_, labels[some])
            for i, doubt in checks.label_doubts(decisions, targets, inverse_temperature).items():
                yield ids[some][i], "label", doubt, str(best[i]), None


def _copies(collection: Collection, ids: Ints, points: Floats, progress: Progress) -> list[_Row]:
    """Features only propose a pair; the inks decide."""
    twins = {copy: (first, 1.0) for first, *rest in collection.copies() for copy in rest}
    close = (ids[list(rows)].tolist() for rows in checks.close_pairs(points, progress.part(0, 0.2)))
    batches = list(batched((pair for pair in close if pair[0] not in twins), _PAIRS_AT_ONCE))
    sketches = ([collection.sketches(pair) for pair in batch] for batch in batches)
    measured = in_workers(_likenesses, sketches, progress, local=4)
    for batch, likenesses in zip(progress.part(0.2, 1).track(batches), measured, strict=True):
        for (later, earlier), likeness in zip(batch, likenesses, strict=True):
            if likeness >= checks.SAME_INK:
                twins[later] = earlier, likeness
    names = collection.column("name", [twin for twin, _ in twins.values()])
    return [
        (copy, "duplicate", likeness, name, twin)
        for (copy, (twin, likeness)), name in zip(twins.items(), names, strict=True)
    ]


def _likenesses(pairs: list[list[Sketch]]) -> list[float]:
    return [checks.ink_likeness(*map(ink, pair)) for pair in pairs]


def _still_open(collection: Collection, findings: list[Finding]) -> list[Finding]:
    dismissed = collection.facts(DISMISSED)
    ids = sorted({i for each in findings for i in (each.id, each.twin) if i})
    labels = dict(zip(ids, collection.column("label", ids), strict=True))
    gone = {
        i for i, out in zip(ids, collection.column("excluded OR removed", ids), strict=True) if out
    }
    categories = collection.overview().categories
    return [
        each._replace(label=labels[each.id])
        for each in findings
        if each.key not in dismissed
        and (each.kind != "label" or each.suggested in categories)
        and gone.isdisjoint((each.id, each.twin))
        and (each.kind == "duplicate" or labels[each.id] == each.label)
    ]

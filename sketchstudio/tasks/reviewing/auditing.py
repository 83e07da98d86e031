"""Scribbles, wrong labels, overlaps, duplicates and outliers, and the user's verdicts on them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from sketchstudio.analysis import audit as checks
from sketchstudio.analysis.copies import SAME_INK
from sketchstudio.arrays import Floats, Ints, RowsOf, numbered
from sketchstudio.collection import (
    INCLUDED,
    Among,
    Collection,
    Columns,
    Filter,
    Step,
    conditions,
    scope_words,
)
from sketchstudio.collection.facts import DISMISSED
from sketchstudio.features.base import unit
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, left_out
from sketchstudio.tasks.evaluating import (
    Predictions,
    Protocol,
    Run,
    run_named,
    run_of_probabilities,
)
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept, built
from sketchstudio.tasks.participants import grouping_field
from sketchstudio.tasks.reviewing.label_checks import Flag, check_by_run, check_labels
from sketchstudio.tasks.reviewing.second_opinion import SecondOpinion
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import (
    DIMENSIONS,
    Copies,
    FeaturesOption,
    best_first,
    compact_vectors,
    default_features,
    features_option,
    find_copies,
    has_vector,
    why_default,
    why_no_vector,
)
from sketchstudio.wording import count


class Kind(NamedTuple):
    title: str
    action: str
    """What accepting such a finding usually comes to."""


KINDS = {
    "scribble": Kind("Scribbles and unfinished", "exclude"),
    "label": Kind("Doubtful labels", "relabel"),
    "overlap": Kind("Overlapping categories", "merge"),
    "duplicate": Kind("Duplicates", "exclude"),
    "outlier": Kind("Outliers", "exclude"),
}
_PAIRED = ("label", "overlap")
_TYPICAL, _SAMPLED = 48, 1_000  # of each category
Pair = tuple[str, str]


class Finding(NamedTuple):
    id: int
    name: str
    label: str | None
    kind: str
    score: float
    suggested: str | None
    """A better label, the category that it overlaps, or the sketch that it copies."""
    twin: int | None
    key: str
    """A dismissal holds for as long as the sketch keeps the label it was judged under."""

    @property
    def action(self) -> str:
        return KINDS[self.kind].action

    @property
    def pair(self) -> Pair | None:
        """The two categories in question: from and to, or in an overlap alphabetically."""
        if self.kind not in _PAIRED:
            return None
        own, other = str(self.label), str(self.suggested)
        return (own, other) if self.kind == "label" else (min(own, other), max(own, other))


def by_pair(findings: Iterable[Finding]) -> dict[Pair | None, list[Finding]]:
    """Each pair's findings, the pairs in the order of their first."""
    pairs: dict[Pair | None, list[Finding]] = {}
    for each in findings:
        pairs.setdefault(each.pair, []).append(each)
    return pairs


@dataclass(frozen=True, eq=False, kw_only=True)
class Audit(Kept):
    """Scribbles, likely wrong labels, overlapping categories, duplicates and outliers."""

    kind = "audit"

    flags: Sequence[Flag] = ()
    typical: Mapping[str, list[int]] = field(default_factory=dict)
    """Each label's sketches, the most typical first."""
    guesses: Columns | None = field(default=None, metadata=FIELDS_ONLY)

    @cached_property
    def findings(self) -> list[Finding]:
        """The findings that have not been dealt with, worst first within each kind."""
        return _still_open(self.collection, self.flags)

    def __str__(self) -> str:
        kinds = Counter(each.kind for each in self.findings)
        kinds["overlap"] = len(self.pairs("overlap"))
        nouns = {"label": "doubtful label", "overlap": "overlapping pair"}
        return f"Found {', '.join(count(kinds[kind], nouns.get(kind, kind)) for kind in KINDS)}"

    def pairs(self, kind: str) -> dict[Pair | None, list[Finding]]:
        """The findings of the kind `label` or `overlap`, by their two categories."""
        return by_pair(each for each in self.findings if each.kind == kind)

    def records(self) -> list[Record]:
        keys = ("name", "kind", "score", "suggested", "label", "action")
        return [{key: getattr(each, key) for key in keys} for each in self.findings]

    def columns(self) -> Columns | None:
        return self.guesses

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        earlier = record.get("findings", ())  # collection formats 1 and 2
        flags = [Flag(i, kind, score, label, *rest) for i, _, label, kind, score, *rest in earlier]
        return built(cls, record | {"flags": flags or [Flag(*f) for f in record.get("flags", ())]})


@task()
def audit(
    collection: Collection,
    features: FeaturesOption = None,
    *,
    predictions: Predictions = None,
    where: Filter = None,
    group: str | None = None,
    progress: Progress = SILENT,
) -> Audit:
    """Look for scribbles, wrong labels, overlapping categories, duplicates and outliers.

    The findings are saved, and no sketch is changed.

    features: a feature set's name, or your own vectors; by default the best that has not learned
        these sketches.
    predictions: judge the labels by these: a run, a saved one's name, or probabilities as
        `evaluate_predictions` takes them.
    where: which sketches. Excluded ones are never checked.
    group: a label is judged by sketches with other values of this field: by default the
        participant, or "" for none.
    """
    scope, group = conditions(where, INCLUDED), grouping_field(collection, group, where)
    found = Audit(
        collection=collection,
        provenance=collection.results.provenance(scope, ["label", *filter(None, [group])]),
        name="audit",
    )
    everything, dataset = collection.ids(scope), Dataset.labelled(collection, where)
    asked = features_option(collection, features, where)
    by_run = None
    if predictions is not None:
        by_run = check_by_run(_run_of(collection, predictions, where), dataset)
    tested = None if by_run else dataset.ids
    features = asked or default_features(collection, worth_a_wait=not by_run, tested=tested)
    ids = np.sort(everything[has_vector(collection, everything, features)])
    if not len(ids):
        return replace(found, method="There are no sketches to audit.")
    dataset = dataset.grouped_by(group).take(np.isin(dataset.ids, ids))
    points = compact_vectors(collection, ids, features, DIMENSIONS, progress.part(0, 0.3))
    typical = _most_typical(dataset, ids, points)
    labels = np.full(len(ids), "", object)
    labels[np.searchsorted(ids, dataset.ids)] = dataset.labels.tolist()
    opinion = SecondOpinion(collection, ids, labels, progress.part(0.3, 0.4))
    odd, dataset, unchecked = _check_drawings(dataset, ids, points, progress.part(0.4, 0.7))
    checked = by_run or check_labels(dataset, features, group, opinion, progress.part(0.7, 1))
    scribbles = [
        Flag(int(ids[i]), "scribble", float(opinion.scribbles[i]), labels[i] or None)
        for i in np.flatnonzero(opinion.scribbles)
    ]
    # Among few categories a scribble is often taken for its own by chance.
    is_good = (np.isin(ids, checked.confirmed) | opinion.recognises) & ~opinion.is_surely_nothing

    role = f"The shipped {opinion.name} model found the scribbles and gave a second opinion."
    notes = [*why_default(asked, features), *checked.notes, Note("assumed", role)]
    if unchecked:
        text = (
            "Inks were compared closest first until few were copies, which left"
            f" {count(unchecked, 'more distant pair')}."
        )
        notes.append(Note("caution", text))
    if len(ids) < len(everything):
        notes.append(left_out(len(everything) - len(ids), why_no_vector(features)))
    return replace(
        found,
        features=features,
        method=f"Audited {count(len(ids), 'sketch')} by {features} features{scope_words(where)}.",
        notes=tuple(notes),
        flags=_one_each([*scribbles, *checked.flags, *odd], set(ids[is_good].tolist())),
        typical=typical,
        guesses=checked.guesses,
    ).save()


def _run_of(collection: Collection, predictions: Predictions, where: Filter) -> Run:
    is_name = isinstance(predictions, str) and not predictions.lower().endswith(".npz")
    if is_name or isinstance(predictions, Run):
        return run_named(collection, predictions)
    # Every side of a split is audited. That is no test of the model, so the run is not kept.
    everything = Protocol.asked(collection, where, None, "")
    return run_of_probabilities(collection, predictions, None, everything, SILENT)


def accept(collection: Collection, findings: Sequence[Finding]) -> Step | None:
    """Accept findings of one kind: take the suggested labels, or exclude the sketches."""
    if findings[0].pair:
        suggested = {each.id: str(each.suggested) for each in findings}
        return collection.edit.accept(suggested, seen={each.id: each.label for each in findings})
    if findings[0].kind == "duplicate":  # ranked again, in case a copy has been labelled since
        sets = best_first(collection, [(each.id, each.twin) for each in findings if each.twin])
        return collection.edit.exclude([copy for _, *lesser in sets for copy in lesser])
    return collection.edit.exclude([each.id for each in findings])


def dismiss(collection: Collection, findings: Sequence[Finding]) -> Step | None:
    title = f"Dismiss {count(len(findings), 'finding')}"
    return collection.edit.decide(title, DISMISSED, {each.key: "dismissed" for each in findings})


def merge_pair(collection: Collection, pair: Pair, name: str) -> Step | None:
    return collection.edit.rename_categories(dict.fromkeys(pair, name))


def _one_each(flags: Iterable[Flag], good: set[int]) -> list[Flag]:
    """A sketch's first finding, apart from its being a copy. Good drawings are not excluded."""
    first: dict[tuple[int, int | None], Flag] = {}
    for flag in flags:
        if flag.kind not in ("scribble", "outlier") or flag.id not in good:
            first.setdefault((flag.id, flag.twin), flag)
    return sorted(first.values(), key=lambda flag: (list(KINDS).index(flag.kind), -flag.score))


def _most_typical(dataset: Dataset, ids: Ints, points: Floats) -> dict[str, list[int]]:
    """Those that point most nearly the way of their category's mean."""
    names, targets = numbered(dataset.labels)
    typical = {}
    for number, name in enumerate(names):
        members = np.sort(dataset.ids[targets == number])
        members = members[:: 1 + len(members) // _SAMPLED]
        vectors = unit(points[np.searchsorted(ids, members)])
        order = np.argsort(-(vectors @ vectors.mean(axis=0)), kind="stable")
        typical[str(name)] = members[order[:_TYPICAL]].tolist()
    return typical


def _check_drawings(
    dataset: Dataset, ids: Ints, points: Floats, progress: Progress
) -> tuple[list[Flag], Dataset, int]:
    """The duplicates and outliers, the dataset with its copies, and the pairs left unchecked."""
    collection, labelled = dataset.collection, np.searchsorted(ids, dataset.ids)
    copies = find_copies(collection, ids, points, progress.part(0, 0.9), thorough=True)
    progress.report(0.9, "Looking for outliers")
    categories = np.zeros(len(ids), np.intp)
    categories[labelled] = 1 + numbered(dataset.labels)[1]
    strays = checks.stray_scores(
        RowsOf(points, labelled), categories[labelled], progress.part(0.9, 1)
    )
    outliers = [
        Flag(int(dataset.ids[i]), "outlier", float(strays[i]), str(dataset.labels[i]))
        for i in np.flatnonzero(strays)
    ]
    dataset = dataset.with_copies(copies.groups(categories)[labelled])
    return _duplicates(ids, copies) + outliers, dataset, copies.unchecked


def _duplicates(ids: Ints, copies: Copies) -> list[Flag]:
    same = copies.likeness >= SAME_INK
    later = np.flatnonzero(copies.identical != np.arange(len(ids)))
    pairs = np.vstack([copies.pairs[same], np.column_stack([later, copies.identical[later]])])
    likeness = np.concatenate([copies.likeness[same], np.ones(len(later))])
    return [
        Flag(copy, "duplicate", score, twin=twin)
        for (copy, twin), score in zip(ids[pairs].tolist(), likeness.tolist(), strict=True)
    ]


def _still_open(collection: Collection, flags: Sequence[Flag]) -> list[Finding]:
    flagged = sorted({i for flag in flags for i in (flag.id, flag.twin) if i})
    ids = collection.ids([Among(flagged), INCLUDED]).tolist()
    names, labels = (
        dict(zip(ids, collection.values(f, ids), strict=True)) for f in ("name", "label")
    )
    dismissed, categories = collection.facts(DISMISSED), collection.overview().categories
    undecided = [(flag, key) for flag in flags if (key := _dismissal_key(flag)) not in dismissed]
    copies = _lesser_copies(collection, [flag for flag, _ in undecided], set(ids))
    findings = []
    for (own, kind, score, label, suggested, twin), key in undecided:
        own, twin = copies[own] if twin else (own, None)
        if own not in labels or (not twin and labels[own] != label):
            continue
        if kind in _PAIRED and suggested not in categories:
            continue
        suggested = names[twin] if twin else suggested
        findings.append(
            Finding(own, names[own], labels[own], kind, round(score, 4), suggested, twin, key)
        )
    return findings


def _dismissal_key(flag: Flag) -> str:
    if flag.kind == "overlap":  # leaving a pair apart holds for all its sketches
        return json.dumps([flag.kind, *sorted(map(str, (flag.label, flag.suggested)))])
    return json.dumps([flag.kind, flag.id, None if flag.kind == "duplicate" else flag.label])


def _lesser_copies(
    collection: Collection, flags: list[Flag], included: set[int]
) -> dict[int, tuple[int, int]]:
    """For each flagged copy, the one to exclude and the one to keep: the best annotated."""
    turned: dict[int, tuple[int, int]] = {}
    for copies in best_first(collection, [(flag.id, flag.twin) for flag in flags if flag.twin]):
        keeper = next((each for each in copies if each in included), copies[0])
        # Only the first of a set has no flag of its own, so it takes over the keeper's.
        turned |= {each: (min(copies) if each == keeper else each, keeper) for each in copies}
    return turned

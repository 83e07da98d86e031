"""Likely wrong labels, duplicates and outliers, and the user's verdicts on them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from sketchstudio.analysis import audit as checks
from sketchstudio.analysis.copies import SAME_INK
from sketchstudio.analysis.validation import learnable
from sketchstudio.arrays import Floats, Ints, RowsOf, numbered
from sketchstudio.collection import INCLUDED, Among, Collection, Columns, Filter, Step, conditions
from sketchstudio.collection.facts import DISMISSED
from sketchstudio.features.base import unit
from sketchstudio.models.base import MAX_CATEGORIES
from sketchstudio.models.catalogue import make_model
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, left_out
from sketchstudio.tasks.evaluating import out_of_fold_scores
from sketchstudio.tasks.kept import FIELDS_ONLY, Kept, built
from sketchstudio.tasks.participants import grouping_field
from sketchstudio.tasks.task import task
from sketchstudio.tasks.training import Dataset, scope_words
from sketchstudio.tasks.vectors import (
    DIMENSIONS,
    Copies,
    FeaturesOption,
    best_first,
    compact_vectors,
    default_features,
    features_named,
    features_option,
    find_copies,
    has_vector,
    is_in_sample,
)
from sketchstudio.wording import count, some_of

KINDS = ("label", "duplicate", "outlier")
_UNCHECKED = "Labels were not checked"
_TYPICAL, _SAMPLED = 48, 1_000  # of each category


class Finding(NamedTuple):
    id: int
    name: str
    label: str | None
    kind: str
    score: float
    suggested: str | None
    """A better label, or the name of the sketch that this one copies."""
    twin: int | None
    key: str
    """A dismissal holds for as long as the sketch keeps the label it was judged under."""


class _Flag(NamedTuple):
    id: int
    kind: str
    score: float
    label: str | None = None
    """At the time of the audit."""
    suggested: str | None = None
    twin: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Audit(Kept):
    """Likely wrong labels, duplicates and outliers."""

    kind = "audit"

    flags: Sequence[_Flag] = ()
    typical: Mapping[str, list[int]] = field(default_factory=dict)
    """Each label's sketches, the most typical first."""
    guesses: Columns | None = field(default=None, metadata=FIELDS_ONLY)

    @cached_property
    def findings(self) -> list[Finding]:
        """Those that have not been dealt with, worst first within each kind."""
        return _still_open(self.collection, self.flags)

    def __str__(self) -> str:
        kinds = Counter(each.kind for each in self.findings)
        found = (count(kinds[kind], kind.replace("label", "doubtful label")) for kind in KINDS)
        return f"Found {', '.join(found)}"

    def records(self) -> list[Record]:
        keys = ("name", "kind", "score", "suggested", "label")
        return [{key: getattr(each, key) for key in keys} for each in self.findings]

    def columns(self) -> Columns | None:
        return self.guesses

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        earlier = record.get("findings", ())  # collection formats 1 and 2
        flags = [_Flag(i, kind, score, label, *rest) for i, _, label, kind, score, *rest in earlier]
        return built(cls, record | {"flags": flags or [_Flag(*f) for f in record.get("flags", ())]})


@task()
def audit(
    collection: Collection,
    features: FeaturesOption = None,
    *,
    where: Filter = None,
    group: str | None = None,
    progress: Progress = SILENT,
) -> Audit:
    """Look for wrong labels, duplicates and outliers, and save the findings. No sketch is changed.

    features: a feature set's name, or your own vectors; by default the best that has not learned
        these sketches.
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
    features = features_option(collection, features, where) or default_features(
        collection, dataset.ids if len(dataset) else everything
    )
    ids = np.sort(everything[has_vector(collection, everything, features)])
    if not len(ids):
        return replace(found, method="There are no sketches to audit.")
    dataset = dataset.grouped_by(group).take(np.isin(dataset.ids, ids))
    points = compact_vectors(collection, ids, features, DIMENSIONS, progress.part(0, 0.35))
    typical = _most_typical(dataset, ids, points)
    flags, dataset, unchecked = _check_drawings(dataset, ids, points, progress.part(0.35, 0.7))
    doubts, notes, guesses = _check_labels(dataset, features, group, progress.part(0.7, 1))

    if unchecked:
        text = (
            "Inks were compared closest first until few were copies, which left"
            f" {count(unchecked, 'more distant pair')}."
        )
        notes.append(Note("caution", text))
    if len(ids) < len(everything):
        notes.append(left_out(len(everything) - len(ids), "with no vector"))
    return replace(
        found,
        features=features,
        method=f"Audited {count(len(ids), 'sketch')} by {features} features{scope_words(where)}.",
        notes=tuple(notes),
        flags=sorted(doubts + flags, key=lambda flag: (KINDS.index(flag.kind), -flag.score)),
        typical=typical,
        guesses=guesses,
    ).save()


def accept(collection: Collection, findings: Sequence[Finding]) -> Step | None:
    """Accept findings of one kind: take the suggested labels, or exclude the sketches."""
    if findings[0].kind == "label":
        suggested = {each.id: str(each.suggested) for each in findings}
        return collection.edit.accept(suggested, seen={each.id: each.label for each in findings})
    if findings[0].kind == "duplicate":  # ranked again, in case a copy has been labelled since
        sets = best_first(collection, [(each.id, each.twin) for each in findings if each.twin])
        return collection.edit.exclude([copy for _, *lesser in sets for copy in lesser])
    return collection.edit.exclude([each.id for each in findings])


def dismiss(collection: Collection, findings: Sequence[Finding]) -> Step | None:
    title = f"Dismiss {count(len(findings), 'finding')}"
    return collection.edit.decide(title, DISMISSED, {each.key: "dismissed" for each in findings})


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
) -> tuple[list[_Flag], Dataset, int]:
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
        _Flag(int(dataset.ids[i]), "outlier", float(strays[i]), str(dataset.labels[i]))
        for i in np.flatnonzero(strays)
    ]
    dataset = dataset.with_copies(copies.groups(categories)[labelled])
    return _duplicates(ids, copies) + outliers, dataset, copies.unchecked


def _check_labels(
    dataset: Dataset, features: str, group: str | None, progress: Progress
) -> tuple[list[_Flag], list[Note], Columns | None]:
    """The doubts, how they were found, and the guesses if those are fit to keep."""
    names, targets = numbered(dataset.labels)
    usable = learnable(targets, dataset.groups)
    dataset, sizes = dataset.take(usable), np.bincount(targets[usable], minlength=len(names))
    if (categories := np.count_nonzero(sizes)) < 2:
        each = f"with two values of {group} each" if group else "of two"
        return [], [Note("left_out", f"{_UNCHECKED}: that needs two categories {each}.")], None
    if categories > MAX_CATEGORIES:
        too_many = f"{_UNCHECKED}: there are over {MAX_CATEGORIES:,} categories."
        return [], [Note("left_out", too_many)], None
    small = names[sizes < checks.FEWEST_JUDGED].tolist()
    few = f"sketches, or values of {group}," if group else "sketches"
    too_few = [Note("left_out", f"Too few {few} to check the labels of: {some_of(small)}.")]
    if len(small) == len(names):
        return [], too_few, None

    # A softer margin than the default, as some of these labels are wrong.
    model = make_model("ova-svm", {"C": 3})
    by_svm = len(dataset) <= MAX_SKETCHES and categories <= model.most_categories
    progress.report(0, "Checking labels")
    found = out_of_fold_scores(
        dataset, model if by_svm else make_model("gda"), features, progress.part(0, 0.8)
    )
    best, confidence = np.empty(len(dataset), np.intp), np.empty(len(dataset), np.float32)
    doubts, sizes = [], sizes[sizes > 0]
    for rows, scores, probabilities in found.scores.calibrated(progress.part(0.8, 1)):
        best[rows], confidence[rows] = scores.argmax(axis=1), probabilities.max(axis=1)
        # A Gaussian's scores have no zero of their own, as an SVM's margin has.
        decisions = scores if by_svm else np.log(probabilities + 1e-30)
        suspects = checks.label_doubts(decisions, probabilities, found.truth[rows], sizes)
        for i, doubt in zip(rows[list(suspects)], suspects.values(), strict=True):
            label, better = str(dataset.labels[i]), str(found.categories[best[i]])
            doubts.append(_Flag(int(dataset.ids[i]), "label", doubt, label, better))

    judges = "SVM guesses" if by_svm else "guesses of one Gaussian per category"
    grouped = f", grouped by {group}" if group else ""
    notes = [Note("assumed", f"Labels were checked by out-of-fold {judges}{grouped}.")]
    notes += [*dataset.noting_copies().notes, *(too_few if small else ())]
    if is_in_sample(dataset.collection, dataset.ids, features_named(features).trained_on):
        hidden = "In-sample: these features learned these labels, so they hide mistakes."
        notes.append(Note("in_sample", hidden))
        return doubts, notes, None
    guesses = {"prediction": found.categories[best], "confidence": confidence}
    return doubts, notes, Columns(dataset.ids, guesses)


def _duplicates(ids: Ints, copies: Copies) -> list[_Flag]:
    same = copies.likeness >= SAME_INK
    later = np.flatnonzero(copies.identical != np.arange(len(ids)))
    pairs = np.vstack([copies.pairs[same], np.column_stack([later, copies.identical[later]])])
    likeness = np.concatenate([copies.likeness[same], np.ones(len(later))])
    return [
        _Flag(copy, "duplicate", score, twin=twin)
        for (copy, twin), score in zip(ids[pairs].tolist(), likeness.tolist(), strict=True)
    ]


def _still_open(collection: Collection, flags: Sequence[_Flag]) -> list[Finding]:
    flagged = sorted({i for flag in flags for i in (flag.id, flag.twin) if i})
    ids = collection.ids([Among(flagged), INCLUDED]).tolist()
    names, labels = (
        dict(zip(ids, collection.values(f, ids), strict=True)) for f in ("name", "label")
    )
    dismissed, categories = collection.facts(DISMISSED), collection.overview().categories
    findings = []
    for flag in flags:
        is_copy = flag.kind == "duplicate"
        key = json.dumps([flag.kind, flag.id, None if is_copy else flag.label])
        if key in dismissed:
            continue
        if not is_copy and (flag.id not in labels or labels[flag.id] != flag.label):
            continue
        if flag.kind == "label" and flag.suggested not in categories:
            continue
        score = round(flag.score, 4)
        findings.append(
            Finding(flag.id, "", None, flag.kind, score, flag.suggested, flag.twin, key)
        )
    return [
        each._replace(
            name=names[each.id],
            label=labels[each.id],
            suggested=names[each.twin] if each.twin else each.suggested,
        )
        for each in _naming_the_lesser_copies(collection, findings, set(ids))
    ]


def _naming_the_lesser_copies(
    collection: Collection, findings: list[Finding], included: set[int]
) -> list[Finding]:
    """Turn the findings so that accepting them keeps the best annotated of each set of copies."""
    first_of: dict[int, int] = {}
    keeper_of: dict[int, int] = {}
    pairs = [(each.id, each.twin) for each in findings if each.twin]
    for copies in best_first(collection, pairs):
        keeper = next((each for each in copies if each in included), copies[0])
        keeper_of |= dict.fromkeys(copies, keeper)
        first_of[keeper] = min(copies)
    named = []
    for each in findings:
        if each.twin:
            keeper = keeper_of[each.id]
            # Only the first of a set has no finding of its own, so it takes over the keeper's.
            each = each._replace(id=first_of[keeper] if each.id == keeper else each.id, twin=keeper)
        if each.id in included:
            named.append(each)
    return named

"""Judging each label by the other sketches: which are wrong, and which categories overlap."""

from typing import NamedTuple

import numpy as np

from sketchstudio.analysis import audit as checks
from sketchstudio.analysis.validation import learnable
from sketchstudio.arrays import Ints, Labels, numbered
from sketchstudio.collection import Columns
from sketchstudio.errors import StudioError
from sketchstudio.models.base import MAX_CATEGORIES
from sketchstudio.models.catalogue import make_model
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.progress import Progress
from sketchstudio.result import Note
from sketchstudio.tasks.evaluating import Run, out_of_fold_scores
from sketchstudio.tasks.reviewing.second_opinion import SecondOpinion
from sketchstudio.tasks.training import Dataset
from sketchstudio.tasks.vectors import features_named, is_in_sample
from sketchstudio.wording import some_of

_UNCHECKED = "Labels were not checked"


class Flag(NamedTuple):
    id: int
    kind: str
    score: float
    label: str | None = None
    """At the time of the audit."""
    suggested: str | None = None
    twin: int | None = None


class Checked(NamedTuple):
    notes: list[Note]
    flags: tuple[Flag, ...] = ()
    confirmed: Ints = np.empty(0, np.int64)
    """The sketches that were taken for what their labels say."""
    guesses: Columns | None = None
    """If they are fit to keep."""


def check_by_run(run: Run, dataset: Dataset) -> Checked:
    """Judge the labels by a run's probabilities alone."""
    result = run.evaluation
    if np.isnan(result.confidence).all():
        raise StudioError(f"{run.title}: an audit needs probabilities, and these are only guesses")
    rows = np.flatnonzero(result.tested & np.isin(run.ids, dataset.ids))
    ids, truth, best = run.ids[rows], result.truth[rows], result.guesses[rows, 0]
    odds = checks.sure_doubts(result.confidence[rows], result.true_probability[rows])
    is_guessed = np.isin(truth, best)  # a model that lacks a category cannot judge it
    doubts = {i: float(odds[i]) for i in np.flatnonzero((odds > 0) & is_guessed).tolist()}
    flags = _flags(ids, result.categories, truth, best, doubts)
    notes = [Note("assumed", f"Labels were checked by the probabilities of {run.title}.")]
    if unchecked := len(dataset) - int(is_guessed.sum()):
        text = f"{_UNCHECKED} for {unchecked:,}, which it did not score or has no category for."
        notes.append(Note("left_out", text, unchecked))
    notes += [note for note in run.notes if note.kind == "in_sample"]
    return Checked(notes, flags, ids[best == truth])


def check_labels(
    dataset: Dataset, features: str, group: str | None, opinion: SecondOpinion, progress: Progress
) -> Checked:
    names, targets = numbered(dataset.labels)
    usable = learnable(targets, dataset.groups)
    dataset, sizes = dataset.take(usable), np.bincount(targets[usable], minlength=len(names))
    if (categories := np.count_nonzero(sizes)) < 2:
        each = f"with two values of {group} each" if group else "of two"
        return Checked([Note("left_out", f"{_UNCHECKED}: that needs two categories {each}.")])
    if categories > MAX_CATEGORIES:
        too_many = f"{_UNCHECKED}: there are over {MAX_CATEGORIES:,} categories."
        return Checked([Note("left_out", too_many)])
    small = names[sizes < checks.FEWEST_JUDGED].tolist()
    few = f"sketches, or values of {group}," if group else "sketches"
    too_few = [Note("left_out", f"Too few {few} to check the labels of: {some_of(small)}.")]
    if len(small) == len(names):
        return Checked(too_few)

    # A softer margin than the default, as some of these labels are wrong.
    model = make_model("ova-svm", {"C": 3})
    by_svm = len(dataset) <= MAX_SKETCHES and categories <= model.most_categories
    progress.report(0, "Checking labels")
    found = out_of_fold_scores(
        dataset, model if by_svm else make_model("gda"), features, progress.part(0, 0.8)
    )
    (best, agreed), confidence = np.empty((2, len(dataset)), np.intp), np.empty(len(dataset), "f4")
    doubts: dict[int, float] = {}
    sizes, truth = sizes[sizes > 0], found.truth
    for rows, scores, probabilities in found.scores.calibrated(progress.part(0.8, 1)):
        best[rows], confidence[rows] = scores.argmax(axis=1), probabilities.max(axis=1)
        opinions = opinion.probabilities(dataset.ids[rows], found.categories)
        agreed[rows], is_clear = checks.second_opinions(probabilities, opinions, truth[rows])
        # A Gaussian's scores have no zero of their own, as an SVM's margin has.
        decisions = scores if by_svm else np.log(probabilities + 1e-30)
        suspects = checks.label_doubts(decisions, probabilities, truth[rows], sizes)
        doubts |= {int(rows[i]): doubt for i, doubt in suspects.items() if is_clear[i]}
    agreed = np.where(best == truth, truth, agreed)
    flags = _flags(dataset.ids, found.categories, truth, agreed, doubts)

    judges = "SVM guesses" if by_svm else "guesses of one Gaussian per category"
    grouped = f", grouped by {group}" if group else ""
    notes = [Note("assumed", f"Labels were checked by out-of-fold {judges}{grouped}.")]
    notes += [*dataset.noting_copies().notes, *(too_few if small else ())]
    checked = Checked(notes, flags, dataset.ids[best == truth])
    if is_in_sample(dataset.collection, dataset.ids, features_named(features).trained_on):
        hidden = "In-sample: these features learned these labels, so they hide mistakes."
        notes.append(Note("in_sample", hidden))
        return checked
    guesses = {"prediction": found.categories[best], "confidence": confidence}
    return checked._replace(guesses=Columns(dataset.ids, guesses))


def _flags(
    ids: Ints, categories: Labels, truth: Ints, guesses: Ints, doubts: dict[int, float]
) -> tuple[Flag, ...]:
    """A row that was guessed wrong is in an overlap, or else a wrong label if it is in `doubts`."""
    overlaps, flags = checks.overlaps(truth, guesses), []
    for i in np.flatnonzero(guesses != truth).tolist():
        share = overlaps.get((truth[i], guesses[i]))
        if share or i in doubts:
            kind, score = ("overlap", share) if share else ("label", doubts[i])
            label, other = map(str, categories[[truth[i], guesses[i]]])
            flags.append(Flag(int(ids[i]), kind, score, label, other))
    return tuple(flags)

"""The figures of evaluation runs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from sketchstudio.errors import StaleError
from sketchstudio.figures.charts import CurveChart, ModelsChart, Score
from sketchstudio.figures.drawing.base import Figure
from sketchstudio.figures.drawing.elements import Scale
from sketchstudio.figures.matrix import ConfusionMatrix
from sketchstudio.figures.tree import Dendrogram
from sketchstudio.models.catalogue import default_parameters
from sketchstudio.models.tree import average_confusion_tree
from sketchstudio.tasks.evaluating import Protocol, Run


class Setup(NamedTuple):
    """A scope and a protocol. Only runs that share one can be compared directly."""

    letter: str
    words: str

    def __str__(self) -> str:
        return f"{self.letter}: {self.words}" if self.letter else ""

    def mark(self, title: str) -> str:
        return f"{title} ({self.letter})" if self.letter else title


def best_run(runs: Sequence[Run]) -> Run:
    """The most accurate, of those that are neither stale nor in-sample if there are any."""
    return max(runs, key=lambda r: (not r.stale, not r.in_sample, r.evaluation.test_accuracy))


def runs_figure(runs: Sequence[Run], plot: str | None = None) -> Figure:
    """The chart of the models, or the best one's matrix or tree."""
    if plot == "models" or (plot is None and len(runs) > 1):
        return chart_of(runs)
    best = best_run(runs)
    if best.stale:  # the chart marks that, but these cannot
        raise StaleError(best.title)
    figure = tree_of(best) if plot == "tree" else matrix_of(best)
    figure.warning = best.warning
    return figure


def protocol_title(protocol: Protocol) -> str:
    parts = [f"Split by {protocol.split}" if protocol.split else f"{protocol.folds} folds"]
    if protocol.group:
        parts.append(f"grouped by {protocol.group}")
    elif protocol.group == "":
        parts.append("not grouped")
    if protocol.seed and not protocol.split:
        parts.append(f"seed {protocol.seed}")
    return ", ".join(parts)


def setups_of(runs: Sequence[Run]) -> list[Setup]:
    """Each run's set-up, with no letters if all are the same."""
    words = [_setup_words(run) for run in runs]
    distinct = list(dict.fromkeys(words))
    letters = [*ascii_uppercase, *map(str, range(27, len(distinct) + 1))]
    return [Setup(letters[distinct.index(w)] if len(distinct) > 1 else "", w) for w in words]


def _setup_words(run: Run) -> str:
    folds = run.evaluation.folds
    protocol = run.tested_by or Protocol(folds=max(folds, 2))
    scope = " and ".join(map(str, protocol.where)) or "all sketches"
    if folds == 1 and not protocol.split:
        return f"{scope}, not trained here"
    return f"{scope}, {protocol_title(protocol)}"


def chart_of(runs: Sequence[Run]) -> ModelsChart:
    scores = []
    for run, title in zip(runs, short_titles(runs), strict=True):
        result = run.evaluation
        low, high = result.interval
        baseline, paper = result.baseline_accuracy, run.paper_accuracy
        scores.append(Score(title, result.test_accuracy, low, high, baseline, paper))
    return ModelsChart(scores, list(map(str, setups_of(runs))), [run.stale for run in runs])


def short_titles(runs: Sequence[Run]) -> list[str]:
    """Each run's title, with features and set-up where those differ, and a number if alike."""
    mixed = len({run.features for run in runs if run.from_catalogue}) > 1
    titles, seen = [], Counter[str]()
    for run, setup in zip(runs, setups_of(runs), strict=True):
        title = setup.mark(
            f"{run.caption} · {Path(run.features).name}"
            if mixed and run.from_catalogue
            else run.caption
        )
        seen[title] += 1
        titles.append(title if seen[title] == 1 else f"{title} #{seen[title]}")
    return titles


def accuracy_against_k(run: Run) -> CurveChart | None:
    if (curve := run.evaluation.diagnostic("accuracy_by_k")) is None:
        return None
    k = run.settings.get("k", default_parameters(run.model)["k"])
    y = Scale("Test accuracy" + ", in-sample" * run.in_sample, format="{:.0%}")
    return CurveChart("Accuracy against K", "K", y, curve, k)


def matrix_of(run: Run) -> ConfusionMatrix:
    names = run.evaluation.categories.tolist()
    confusion = run.evaluation.confusion
    return ConfusionMatrix(confusion, names, average_confusion_tree(confusion))


def tree_of(run: Run) -> Dendrogram:
    tree = average_confusion_tree(run.evaluation.confusion)
    return Dendrogram(tree, run.evaluation.categories.tolist(), exemplars_of(run))


def exemplars_of(run: Run) -> dict[str, int]:
    return dict(zip(run.evaluation.categories.tolist(), run.exemplars().tolist(), strict=True))

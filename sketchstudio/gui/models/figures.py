"""The figures of evaluation runs, for the window and the command line alike."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sketchstudio.gui.plots.charts import CurveChart, ModelsChart, Score
from sketchstudio.gui.plots.elements import Scale
from sketchstudio.gui.plots.matrix import ConfusionMatrix
from sketchstudio.gui.plots.tree import Dendrogram
from sketchstudio.tasks.confusions import hierarchy_of
from sketchstudio.tasks.evaluating import Run
from sketchstudio.tasks.model_choices import default_parameters


def chart_of(runs: Sequence[Run]) -> ModelsChart:
    scores = []
    for run, title in zip(runs, short_titles(runs), strict=True):
        result = run.evaluation
        low, high = result.interval
        baseline, paper = result.baseline_accuracy, run.paper_accuracy
        scores.append(Score(title, result.test_accuracy, low, high, baseline, paper))
    return ModelsChart(scores)


def short_titles(runs: Sequence[Run]) -> list[str]:
    """With the features where those differ, and a number where that is not enough."""
    mixed = len({run.features for run in runs if run.from_catalogue}) > 1
    titles, seen = [], Counter[str]()
    for run in runs:
        title = (
            f"{run.title} · {Path(run.features).name}"
            if mixed and run.from_catalogue
            else run.title
        )
        seen[title] += 1
        titles.append(title if seen[title] == 1 else f"{title} #{seen[title]}")
    return titles


def accuracy_against_k(run: Run) -> CurveChart | None:
    if (curve := run.evaluation.diagnostic("accuracy_by_k")) is None:
        return None
    k = run.settings.get("k", default_parameters(run.model)["k"])
    return CurveChart("Accuracy against K", "K", Scale("Test accuracy", format="{:.0%}"), curve, k)


def matrix_of(run: Run) -> ConfusionMatrix:
    names = run.evaluation.categories.tolist()
    return ConfusionMatrix(run.evaluation.confusion, names, hierarchy_of(run).tree)


def tree_of(run: Run) -> Dendrogram:
    return Dendrogram(hierarchy_of(run).tree, run.evaluation.categories.tolist(), exemplars_of(run))


def exemplars_of(run: Run) -> dict[str, int]:
    return dict(zip(run.evaluation.categories.tolist(), run.exemplars().tolist(), strict=True))

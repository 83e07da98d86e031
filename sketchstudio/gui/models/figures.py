"""The figures of evaluation runs, for the window and the command line alike."""

from collections.abc import Sequence

from sketchstudio.gui.plots.charts import ModelsChart, Score
from sketchstudio.gui.plots.matrix import ConfusionMatrix
from sketchstudio.gui.plots.tree import Dendrogram
from sketchstudio.tasks.confusions import hierarchy_of
from sketchstudio.tasks.evaluating import Run


def chart_of(runs: Sequence[Run]) -> ModelsChart:
    return ModelsChart([Score(run.title, 0, 0, 0, 0, None) for run in runs])


def matrix_of(run: Run) -> ConfusionMatrix:
    names = run.evaluation.categories.tolist()
    return ConfusionMatrix(run.evaluation.confusion, names, hierarchy_of(run).tree)


def tree_of(run: Run) -> Dendrogram:
    return Dendrogram(hierarchy_of(run).tree, run.evaluation.categories.tolist(), exemplars_of(run))


def exemplars_of(run: Run) -> dict[str, int]:
    return dict(zip(run.evaluation.categories.tolist(), run.exemplars().tolist(), strict=True))

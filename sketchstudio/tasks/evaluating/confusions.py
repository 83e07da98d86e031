"""Reading one run's mistakes: the tree of its categories, and a drawing's way down it."""

from sketchstudio.analysis.confusions import (
    Hierarchy,
    hierarchy,
)
from sketchstudio.analysis.explanation import Descent, descend
from sketchstudio.models.tree import (
    CategoryTree,
    average_confusion_tree,
    balanced_tree,
    most_confused_tree,
)
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.evaluating.runs import Run
from sketchstudio.tasks.training import load_recogniser

TREES = {
    "Tight groups": average_confusion_tree,
    "The paper's": most_confused_tree,
    "Balanced": balanced_tree,
}


def hierarchy_of(run: Run, kind: str = next(iter(TREES))) -> Hierarchy:
    return hierarchy(run.evaluation, TREES[kind])


def trace_down(tree: CategoryTree, names: list[str], sketch: Sketch, model: str) -> Descent:
    return descend(load_recogniser(model), sketch, tree, names)

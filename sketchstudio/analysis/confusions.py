"""Reading a confusion matrix: the worst pairs, each category's record, and what merging gives."""

from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.evaluation import Evaluation
from sketchstudio.arrays import Floats, Ints, numbered
from sketchstudio.models.tree import (
    CategoryTree,
    average_confusion_tree,
    balanced_tree,
    most_confused_tree,
)

TREES = {
    "Tight groups": average_confusion_tree,
    "The paper's": most_confused_tree,
    "Balanced": balanced_tree,
}
_PARTS = 5  # of a test that had no folds


class ConfusedPair(NamedTuple):
    first: int
    second: int
    first_as_second: int
    second_as_first: int


class Hierarchy(NamedTuple):
    """A tree of categories, with the accuracy after each number of joins, from none to all."""

    tree: CategoryTree
    accuracy: Floats
    """Of each fold on a tree of the other folds' mistakes: a tree flatters its own."""


def most_confused(confusion: Ints, limit: int = 200) -> list[ConfusedPair]:
    """Each pair has its commoner mistake first."""
    both_ways = confusion + confusion.T
    first, second = np.nonzero(np.triu(both_ways, 1))
    turned = confusion[first, second] < confusion[second, first]
    first, second = np.where(turned, [second, first], [first, second])
    worst = np.argsort(-both_ways[first, second], kind="stable")[:limit]
    return [
        ConfusedPair(int(a), int(b), int(confusion[a, b]), int(confusion[b, a]))
        for a, b in zip(first[worst], second[worst], strict=True)
    ]


def precision_and_recall(confusion: Ints) -> tuple[Floats, Floats]:
    """Each category's precision and recall. NaN where it was never guessed, or never tested."""
    right = np.diag(confusion)
    with np.errstate(invalid="ignore"):
        return right / confusion.sum(axis=0), right / confusion.sum(axis=1)


def hierarchy(evaluation: Evaluation, kind: str) -> Hierarchy:
    confusion, build, tested = evaluation.confusion, TREES[kind], evaluation.tested
    has_folds = len(evaluation.reports) > 1
    fold_of = evaluation.fold_of if has_folds else numbered(evaluation.groups)[1] % _PARTS
    parts = (evaluation.confusion_among(tested & (fold_of == f)) for f in set(fold_of[tested]))
    right = np.sum([_right_by_joins(build(confusion - part), part) for part in parts], axis=0)
    return Hierarchy(build(confusion), right / confusion.sum())


def _right_by_joins(tree: CategoryTree, confusion: Ints) -> Ints:
    mistakes = confusion + confusion.T
    forgiven = [mistakes[np.ix_(tree.leaves[a], tree.leaves[b])].sum() for a, b in tree.joins]
    return np.cumsum([np.trace(confusion), *forgiven])

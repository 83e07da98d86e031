"""Reading a confusion matrix: the worst pairs, each category's record, and what merging gives."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.evaluation import Evaluation
from sketchstudio.arrays import Floats, Ints
from sketchstudio.models.tree import CategoryTree

TreeBuilder = Callable[[Ints], CategoryTree]


class ConfusedPair(NamedTuple):
    first: int
    second: int
    first_as_second: int
    second_as_first: int


class Hierarchy(NamedTuple):
    """A tree of categories, with the accuracy after each number of joins, from none to all."""

    tree: CategoryTree
    merged_accuracy: Floats
    """Of the very guesses that the tree was built from, so a little high."""
    held_out_accuracy: Floats | None
    """Of each fold's guesses, on a tree built from the other folds'."""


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


def hierarchy(evaluation: Evaluation, build: TreeBuilder) -> Hierarchy:
    confusion, held_out = evaluation.confusion, None
    if len(evaluation.reports) > 1:
        folds = range(len(evaluation.reports))
        parts = (evaluation.confusion_among(evaluation.fold_of == fold) for fold in folds)
        right = np.sum([_right_by_joins(build(confusion - part), part) for part in parts], axis=0)
        held_out = right / confusion.sum()
    tree = build(confusion)
    return Hierarchy(tree, _right_by_joins(tree, confusion) / confusion.sum(), held_out)


def _right_by_joins(tree: CategoryTree, confusion: Ints) -> Ints:
    mistakes = confusion + confusion.T
    forgiven = [mistakes[np.ix_(tree.leaves[a], tree.leaves[b])].sum() for a, b in tree.joins]
    return np.cumsum([np.trace(confusion), *forgiven])

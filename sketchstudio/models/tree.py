"""Trees of categories, built from which are mistaken for which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sketchstudio.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class CategoryTree:
    """Leaves are 0 to n - 1. Row i of `joins` holds the two children of node n + i."""

    joins: Ints

    @property
    def leaf_count(self) -> int:
        return len(self.joins) + 1

    @cached_property
    def leaves(self) -> list[list[int]]:
        """For each node, the leaves below it from left to right. The root is last."""
        below = [[leaf] for leaf in range(self.leaf_count)]
        for left, right in self.joins:
            below.append(below[left] + below[right])
        return below

    @cached_property
    def sides(self) -> Ints:
        """(joins, leaves) 1 where a leaf is left of a join, -1 where right, else 0."""
        sides = np.zeros((len(self.joins), self.leaf_count), np.int8)
        for join, (left, right) in enumerate(self.joins):
            sides[join, self.leaves[left]] = 1
            sides[join, self.leaves[right]] = -1
        return sides

    @property
    def depth(self) -> int:
        return int(np.abs(self.sides).sum(axis=0).max())

    def path(self, leaf: int) -> list[int]:
        """The nodes from the root down to this leaf."""
        joins = np.flatnonzero(self.sides[:, leaf])[::-1]
        return [*(self.leaf_count + joins).tolist(), leaf]

    def cut(self, groups: int) -> list[list[int]]:
        """The groups of leaves that there were when only this many were left to join."""
        made = self.leaf_count - groups
        joined = set(self.joins[:made].ravel().tolist())
        return [self.leaves[node] for node in range(self.leaf_count + made) if node not in joined]


def most_confused_tree(confusion: Floats | Ints) -> CategoryTree:
    """The paper's tree: keep joining the two groups with the most mistakes between them.

    A large group collects the most mistakes, so it tends to swallow the rest one at a time.
    """
    return _join(confusion, size_penalty=0, in_rounds=False)


def average_confusion_tree(confusion: Floats | Ints) -> CategoryTree:
    """Join by mistakes for each pair of categories, so that a cut gives tight groups."""
    return _join(confusion, size_penalty=1, in_rounds=False)


def balanced_tree(confusion: Floats | Ints) -> CategoryTree:
    """Pair off all groups, most confused first, before any is joined again: depth log2(n)."""
    return _join(confusion, size_penalty=1, in_rounds=True)


def _join(confusion: Floats | Ints, *, size_penalty: int, in_rounds: bool) -> CategoryTree:
    count = len(confusion)
    mistakes = (confusion + confusion.T).astype(np.float64)
    nodes, sizes = np.arange(count), np.ones(count)
    alive, waiting = np.ones(count, bool), np.ones(count, bool)
    joins = []
    for node in range(count, 2 * count - 1):
        if waiting.sum() < 2 or not in_rounds:
            waiting = alive.copy()
        free = np.flatnonzero(waiting)
        affinity = mistakes[np.ix_(free, free)] / np.outer(sizes[free], sizes[free]) ** size_penalty
        np.fill_diagonal(affinity, -1)
        kept, merged = free[list(divmod(int(affinity.argmax()), len(free)))]
        joins.append((nodes[kept], nodes[merged]))
        mistakes[kept] += mistakes[merged]
        mistakes[:, kept] += mistakes[:, merged]
        nodes[kept], sizes[kept] = node, sizes[kept] + sizes[merged]
        alive[merged] = waiting[merged] = waiting[kept] = False
    return CategoryTree(np.array(joins, np.intp).reshape(-1, 2))

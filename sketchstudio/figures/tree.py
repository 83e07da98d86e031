"""A tree of categories, with its root on the left and a thumbnail for each leaf on the right."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sketchstudio.arrays import Floats
from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.elements import LegendEntry, Scale
from sketchstudio.figures.drawing.painting import draw_text
from sketchstudio.models.tree import CategoryTree
from sketchstudio.wording import some_of

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

READABLE = 28  # pixels per leaf
_NAMED_FROM = 11
_LARGEST = 52
_LEAF_ROOM = 140


class Dendrogram(Figure):
    """Each join stands at the number of groups that are left once it is made."""

    name = "Tree of confusions"
    zoomed_axes = (False, True)

    def __init__(
        self, tree: CategoryTree, names: Sequence[str], exemplars: Mapping[str, int]
    ) -> None:
        self.tree, self.names, self._exemplars = tree, names, exemplars
        self.most_zoom = len(names) / 6
        self.places = _places(tree)
        self.groups = len(names)
        """Branches that a cut into this many groups would merge are coloured."""
        self.marked: Sequence[int] = ()
        self.path: Mapping[int, float] = {}
        """Nodes on a drawing's way down, each with the probability below it."""

    @property
    def size(self) -> Millimetres:
        return 140, min(max(20 + 7.5 * len(self.names), 70), 2000)

    def draw(self, canvas: "Canvas") -> None:
        leaves = len(self.names)
        groups = Scale("Groups left after joining", (1 - leaves / 40, leaves), whole=True)
        canvas.axes(groups, Scale(limits=(-0.5, leaves - 0.5), inverted=True), shown="x")
        canvas.reserve(right=_LEAF_ROOM + (30 if canvas.on_paper else 0))
        canvas.line(*self._branches(range(2 * leaves - 2)), COLOURS.muted, 1)
        merged = [group for group in self.tree.cut(self.groups) if len(group) > 1]
        group_of = np.full(leaves, -1)
        for number, group in enumerate(sorted(merged, key=lambda each: self.places[each[0], 1])):
            group_of[group] = number % 10
        joined = self.tree.joins[: leaves - self.groups].ravel()
        colour_of = group_of[[self.tree.leaves[node][0] for node in joined]]
        for colour in np.unique(colour_of):
            canvas.line(*self._branches(joined[colour_of == colour].tolist()), series(colour))
        legend = []
        if merged:
            canvas.rule(COLOURS.text, x=self.groups - 0.5)
            legend.append(LegendEntry(f"Cut into {self.groups} groups", COLOURS.text, "dashes"))
        if self.path:
            canvas.line(*self._branches(list(self.path)[1:]), COLOURS.warm, 3)
            xs, ys = self.places[list(self.path)].T
            canvas.dots(xs, ys, COLOURS.warm)
            legend.append(LegendEntry("The drawing's path", COLOURS.warm, "line"))
        canvas.legend(legend)
        canvas.overlay(lambda painter: self._paint_leaves(painter, canvas))

    def table(self) -> FigureTable:
        rows = [
            [len(self.names) - 1 - step, *("; ".join(self._names_under(node)) for node in pair)]
            for step, pair in enumerate(self.tree.joins)
        ]
        return FigureTable(["groups left", "first group", "second group"], rows)

    def tip(self, x: float, y: float) -> str:
        if (node := self.node_at(x, y)) is None:
            return ""
        chance = f"\n{self.path[node]:.0%} likely for the drawing" if node in self.path else ""
        return some_of(self._names_under(node), 8) + chance

    def node_at(self, x: float, y: float) -> int | None:
        """The leaf beside this point, or the join whose upright line is nearest to it."""
        leaves = len(self.names)
        if x > leaves - min(0.5, leaves / 100):
            return self.tree.leaves[-1][round(y)] if 0 <= round(y) < leaves else None
        ends = np.sort(self.places[self.tree.joins, 1], axis=1)
        level = (ends[:, 0] - 0.3 <= y) & (y <= ends[:, 1] + 0.3)
        gaps = np.where(level, np.abs(self.places[leaves:, 0] - x), np.inf)
        return leaves + int(gaps.argmin()) if gaps.min(initial=np.inf) < leaves / 15 else None

    def _names_under(self, node: int) -> list[str]:
        return [self.names[leaf] for leaf in self.tree.leaves[node]]

    def _branches(self, nodes: Sequence[int]) -> tuple[Floats, Floats]:
        """Lines from each node's parent to the node, with gaps between."""
        parents = np.argsort(self.tree.joins.ravel()) // 2 + len(self.names)
        ends, starts = self.places[list(nodes)], self.places[parents[list(nodes)]]
        corners = np.column_stack([starts[:, 0], ends[:, 1]])
        points = np.stack([starts, corners, ends, np.full_like(ends, np.nan)], 1).reshape(-1, 2)
        return points[:, 0], points[:, 1]

    def _paint_leaves(self, painter: QPainter, canvas: "Canvas") -> None:
        frame, view = canvas.frame, canvas.view
        pitch = min(frame.height() / view.height(), _LARGEST)
        if canvas.is_zoomed and not canvas.on_paper:  # which part is in view
            share = frame.height() / len(self.names)
            top = frame.y() + (view.y() + 0.5) * share
            painter.fillRect(
                QRectF(canvas.width() - 5, top, 4, view.height() * share), COLOURS.faint
            )
        painter.setClipRect(frame.adjusted(0, 0, canvas.width(), 0))
        for leaf, (x, y) in enumerate(canvas.to_pixels(self.places[: len(self.names)]).tolist()):
            if not frame.top() - pitch < y < frame.bottom() + pitch:
                continue
            area = QRectF(x + 3, y - pitch / 2, canvas.width() - x - 10, pitch)
            if leaf in self.marked and not canvas.on_paper:
                painter.fillRect(area, COLOURS.tint if pitch >= _NAMED_FROM else COLOURS.accent)
            if pitch >= _NAMED_FROM:
                name, side = self.names[leaf], max(pitch // 4 * 4 - 2, 10)
                if name in self._exemplars and side >= (10 if canvas.on_paper else 14):
                    square = QRectF(area.x() + 2, round(y - side / 2), side, side)
                    canvas.paint_sketch(painter, self._exemplars[name], square)
                colour = COLOURS.warm if leaf in self.path else COLOURS.text
                draw_text(painter, area.adjusted(side + 7, -2, 0, 2), name, colour=colour)


def _places(tree: CategoryTree) -> Floats:
    """(nodes, 2) the groups left at each node, and its row."""
    leaves = tree.leaf_count
    places = np.full((2 * leaves - 1, 2), float(leaves))
    places[tree.leaves[-1], 1] = np.arange(leaves)
    for node, children in enumerate(tree.joins, leaves):
        places[node] = 2 * leaves - 1 - node, places[children, 1].mean()
    return places

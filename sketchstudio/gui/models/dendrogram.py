"""A tree of categories, root on the left and leaves down the right."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from sketchstudio.arrays import Floats
from sketchstudio.gui.painting import draw_dot, draw_hint, draw_text, painting
from sketchstudio.gui.theme import COLOURS, series
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.gui.widgets.figure import DENSITY, ZoomFigure
from sketchstudio.models.tree import CategoryTree
from sketchstudio.session import Session
from sketchstudio.wording import some_of

_LEAF_ROOM = 140
_NAMED_FROM = 11  # pixels a leaf
_READABLE = 28
_LARGEST = 52
_WORTH_ZOOMING = 1.6  # below this, smaller leaves are better than hidden ones


class Dendrogram(ZoomFigure):
    picked = Signal(list)
    """The leaves under the node that was clicked."""
    zoomed_axes = (False, True)

    def __init__(self, session: Session) -> None:
        super().__init__("Hierarchy tree")
        self._thumbnails = session.shared(Thumbnails)
        self.tree: CategoryTree | None = None
        self.names: Sequence[str] = ()
        self.marked: Sequence[int] = ()
        self.path: Mapping[int, float] = {}
        """Nodes on a drawing's way down, each with the probability below it."""
        self._exemplars: Mapping[str, int] = {}
        self._places: Floats = np.empty((0, 2))
        self._group_of: dict[int, int] = {}
        session.shared(Thumbnails).ready.connect(self.update)

    @property
    def frame(self) -> QRectF:
        return QRectF(self.rect()).adjusted(14, 6, -_LEAF_ROOM, -6)

    def plot(self, tree: CategoryTree, names: Sequence[str], exemplars: Mapping[str, int]) -> None:
        fresh = names != self.names
        self.tree, self.names, self._exemplars, self.path = tree, names, exemplars, {}
        self._places, self._group_of = _places(tree), {}
        self.most_zoom = max(len(names) * _LARGEST / 300, 1)
        if fresh:
            self.marked = ()
            self.look_at((0.5, 0), self._readable_zoom)
        self.update()

    def cut(self, groups: int) -> None:
        """Colour the branches that would be merged."""
        if tree := self.tree:
            merged = sorted(
                (g for g in tree.cut(groups) if len(g) > 1), key=lambda g: self._places[g[0], 1]
            )
            of_leaf = {leaf: number for number, group in enumerate(merged) for leaf in group}
            inside = range(2 * tree.leaf_count - groups)
            self._group_of = {
                n: of_leaf[tree.leaves[n][0]] for n in inside if tree.leaves[n][0] in of_leaf
            }
            self.update()

    def mark(self, leaves: Sequence[int], *, reveal: bool = False) -> None:
        self.marked = leaves
        if reveal and leaves:
            heights = self._places[list(leaves), 1]
            together = np.ptp(heights) * self._readable_zoom < 0.9
            self.look_at((0.5, heights.mean() if together else heights[0]), self._readable_zoom)
        self.update()

    def poster(self, session: Session) -> "Dendrogram":
        """A copy tall enough to name every leaf."""
        whole = Dendrogram(session)
        whole.resize(700, min(len(self.names), 1000) * 14 + 12)
        if self.tree:
            whole.plot(self.tree, self.names, {})
        whole._group_of, whole.path = self._group_of, self.path
        whole.show_all()
        return whole

    def position(self, node: int) -> QPointF:
        return QPointF(*self.to_screen(self._places[node]))

    def draw(self, painter: QPainter) -> None:
        if self.tree is None:
            draw_hint(painter, QRectF(self.rect()), "Building the tree…")
            return
        points = self.to_screen(self._places).tolist()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for parent, children in enumerate(self.tree.joins.tolist(), self.tree.leaf_count):
            for child in children:
                (x, y), (child_x, child_y) = points[parent], points[child]
                on_path = child in self.path
                painter.setPen(
                    QPen(
                        COLOURS.warm if on_path else self._colour(parent),
                        3 if on_path else 1 + (parent in self._group_of),
                    )
                )
                painter.drawLines([QLineF(x, y, x, child_y), QLineF(x, child_y, child_x, child_y)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for node in self.path:
            draw_dot(painter, QPointF(*points[node]), 3.5, COLOURS.warm)
        pitch = min(self.frame.height() * self.zoom / len(self.names), _LARGEST)
        for leaf, (x, y) in enumerate(points[: len(self.names)]):
            if -pitch < y < self.height() + pitch:
                self._draw_leaf(painter, leaf, QRectF(x + 3, y - pitch / 2, _LEAF_ROOM - 8, pitch))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.zoom > 1:
            with painting(self) as painter:  # which part is in view; not part of an export
                frame = self.frame
                top = frame.y() + self.to_units(frame.topLeft())[1] * frame.height()
                thumb = QRectF(self.width() - 7, top, 4, frame.height() / self.zoom)
                painter.fillRect(thumb, COLOURS.faint)

    def clicked(self, point: QPointF) -> None:
        if self.tree and (node := self._node_at(point)) is not None:
            self.picked.emit(self.tree.leaves[node])

    def tip_at(self, point: QPointF) -> str:
        if not self.tree or (node := self._node_at(point)) is None:
            return ""
        chance = f"\n{self.path[node]:.0%} likely for the drawing" if node in self.path else ""
        return some_of([self.names[leaf] for leaf in self.tree.leaves[node]], 8) + chance

    @property
    def _readable_zoom(self) -> float:
        zoom = len(self.names) * _READABLE / max(self.frame.height(), 300)
        return zoom if zoom > _WORTH_ZOOMING else 1

    def _colour(self, node: int) -> QColor:
        return series(self._group_of[node]) if node in self._group_of else COLOURS.muted

    def _draw_leaf(self, painter: QPainter, leaf: int, area: QRectF) -> None:
        if leaf in self.marked:
            painter.fillRect(area, COLOURS.tint if area.height() >= _NAMED_FROM else COLOURS.accent)
        if area.height() >= _NAMED_FROM:
            name, side = self.names[leaf], area.height() // 4 * 4 - 2
            if name in self._exemplars and side >= 14:
                self._thumbnails.paint(
                    painter,
                    self._exemplars[name],
                    QRectF(area.x() + 2, area.y() + 1, side, side),
                    DENSITY,
                )
            draw_text(
                painter,
                area.adjusted(side + 7, 0, 0, 0),
                name,
                colour=COLOURS.warm if leaf in self.path else COLOURS.text,
            )

    def _node_at(self, point: QPointF) -> int | None:
        points = self.to_screen(self._places)
        if point.x() > self.frame.right():
            return int(np.abs(points[: len(self.names), 1] - point.y()).argmin())
        gaps = np.hypot(*(points - (point.x(), point.y())).T)
        return int(gaps.argmin()) if gaps.min() < 14 else None


def _places(tree: CategoryTree) -> Floats:
    """(nodes, 2) in the unit square. Across goes by the height above the deepest leaf below."""
    count = tree.leaf_count
    places = np.zeros((2 * count - 1, 2))
    places[tree.leaves[-1], 1] = (np.arange(count) + 0.5) / count
    for node, children in enumerate(tree.joins, count):
        places[node] = places[children, 0].max() + 1, places[children, 1].mean()
    places[:, 0] = 1 - (places[:, 0] / places[-1, 0]) ** 0.7
    return places

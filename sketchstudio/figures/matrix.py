"""Matrices of coloured cells: of confusions, and of the similarity between groups."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from scipy.ndimage import maximum_filter

from sketchstudio.arrays import Floats, Ints, Mask, Pixels
from sketchstudio.figures.drawing.base import PIXELS_PER_MM, Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.elements import ColourBar, LegendEntry, Scale, edges, limits_of
from sketchstudio.figures.drawing.painting import CENTRE
from sketchstudio.figures.drawing.scales import LEVELS, heat_colours
from sketchstudio.models.tree import CategoryTree
from sketchstudio.tasks.scores import GroupSimilarity
from sketchstudio.wording import count

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_COUNTED_FROM = 21  # pixels per cell
_SMALLEST_CELL = 2
_MOST_SCALED_TO_ALL = 40  # categories
_CATEGORIES_PER_BLOCK = 12
_MOST_STRANGERS = 8  # columns for categories that were only guessed
_SCALE_TOPS = (0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 1.0)


class Matrix(Figure):
    """A subclass gives each cell a level of colour and a text. Level 0 is an empty cell."""

    zoomed_axes = (True, True)
    names: Sequence[str]
    _levels: Pixels

    @property
    def size(self) -> Millimetres:
        return (135, 115) if self._levels.shape[1] <= 20 else (190, 150)

    @property
    def full_size(self) -> Millimetres:
        side = round((12 * self._levels.shape[1] + 200) / PIXELS_PER_MM)
        return max(side + 20, self.size[0]), max(side, self.size[1])

    def _draw_cells(self, canvas: "Canvas", across: Scale, down: Scale, bar: Scale) -> None:
        colours, tight = heat_colours(), not canvas.on_paper
        canvas.axes(across._replace(tight=tight), down._replace(tight=tight), square=True)
        rgba = np.array([colour.getRgb() for colour in colours], np.uint8)
        whole = QRectF(-0.5, -0.5, len(across.names), len(down.names))
        canvas.image(lambda: rgba[self._visible_levels(canvas)], whole)
        canvas.colour_bar(ColourBar(colours, bar))
        canvas.overlay(lambda painter: self._annotate(painter, canvas, colours), clipped=True)

    def cell_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and the column."""
        rows, columns = self._levels.shape
        is_inside = 0 <= round(x) < columns and 0 <= round(y) < rows
        return (round(y), round(x)) if is_inside else None

    def _text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def _visible_levels(self, canvas: "Canvas") -> Pixels:
        side = canvas.frame.width() / canvas.view.width()
        if canvas.on_paper:  # enlarged, because viewers blur a picture of one pixel per cell
            scale = max(2400 // self._levels.shape[1], 1)
            return self._levels.repeat(scale, axis=0).repeat(scale, axis=1)
        # A cell too small to see spreads over its paler neighbours.
        return np.asarray(maximum_filter(self._levels, math.ceil(_SMALLEST_CELL / side)))

    def _annotate(self, painter: QPainter, canvas: "Canvas", colours: list[QColor]) -> None:
        view, frame = canvas.view, canvas.frame
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(COLOURS.border, 2))
        painter.drawRect(frame)
        if (side := frame.width() / view.width()) >= _COUNTED_FROM:
            cells = np.argwhere(self._levels)
            middle, reach = view.center().toTuple()[::-1], view.width() / 2 + 1
            for row, column in cells[np.abs(cells - middle).max(axis=1) < reach].tolist():
                pale = colours[self._levels[row, column]].lightnessF() > 0.55
                painter.setPen(QColor("#14161a" if pale else "#ffffff"))
                area = QRectF(0, 0, 2 * side, side)
                area.moveCenter(canvas.position(column, row))
                number = self._text(row, column)
                if painter.fontMetrics().horizontalAdvance(number) < side:
                    painter.drawText(area, CENTRE, number)


class ConfusionMatrix(Matrix):
    """Colour is the share of the true category, on a square-root scale so that rare mistakes show.

    Many categories spread their mistakes thin. There the scale is linear and ends at the share of
    a frequent mistake, so that stray mistakes stay pale and the blocks stand out.

    A category that was only guessed has no row. Its column comes last, and rare ones share one.
    """

    name = "Confusion matrix"

    def __init__(
        self,
        counts: Ints,
        names: Sequence[str],
        tree: CategoryTree | None = None,
        *,
        diagonal: bool = True,
    ) -> None:
        """In the tree's order, with its main branches outlined, or else by name."""
        order = np.array(tree.leaves[-1]) if tree else np.argsort(np.char.lower(names))
        is_true = counts.sum(axis=1) > 0
        self.names, self.order = names, order[is_true[order]]
        strangers = sorted(order[~is_true[order]].tolist(), key=lambda each: -counts[:, each].sum())
        self._columns = [[each] for each in (*self.order.tolist(), *strangers[:_MOST_STRANGERS])]
        self._columns += filter(None, [strangers[_MOST_STRANGERS:]])
        many = len(self.order) > _MOST_SCALED_TO_ALL
        branches = tree.cut(len(names) // _CATEGORIES_PER_BLOCK) if tree and many else []
        true_ones = (np.intersect1d(branch, self.order).tolist() for branch in branches)
        self._blocks = [self.block(branch, branch) for branch in true_ones if len(branch) > 2]
        self._power = 1 if many else 0.5
        self.most_zoom = len(self.order) / 6
        self.marked: QRectF | None = None
        self._whole = counts[self.order]
        self._counts = np.column_stack([self._whole[:, each].sum(axis=1) for each in self._columns])
        shares = self._counts / self._counts.sum(axis=1, keepdims=True)
        mistakes = shares * (1 - np.eye(*shares.shape))
        shown = shares if diagonal else mistakes
        frequent = np.median(mistakes.max(axis=1)) if many else shown.max()
        self._top = next(top for top in _SCALE_TOPS if top >= frequent * 0.999)
        scaled = (shown / self._top).clip(0, 1) ** self._power
        self._levels = _levels_of(scaled, shown > 0)

    def draw(self, canvas: "Canvas") -> None:
        ticks = [
            (part**self._power, f"{100 * part * self._top:g}%") for part in (0, 0.25, 0.5, 0.75)
        ]
        ticks.append((1, f"{self._top:.0%}+" if self._top < 1 else "100%"))
        bar = Scale("Share of the true category", (0, 1), ticks=ticks)
        names = list(map(self.title_of, self._columns))
        true = Scale("True category", names=names[: len(self.order)])
        self._draw_cells(canvas, Scale("Guessed category", names=names), true, bar)
        if self._blocks:
            canvas.legend([LegendEntry("Main branches of the tree", COLOURS.text, "line")])
        canvas.overlay(lambda painter: self._outline(painter, canvas), clipped=True)

    def table(self) -> FigureTable:
        """The matrix, with a column for every category."""
        columns = list(chain(*self._columns))
        names, counts = [self.names[i] for i in columns], self._whole[:, columns].tolist()
        rows = [[name, *row] for name, row in zip(names, counts, strict=False)]
        return FigureTable(["true \\ guessed", *names], rows)

    def title_of(self, categories: Sequence[int]) -> str:
        return self.names[categories[0]] if len(categories) == 1 else f"{len(categories)} others"

    def tip(self, x: float, y: float) -> str:
        if (cell := self.categories_at(x, y)) is None:
            return ""
        truth, guess = self.names[cell[0]], self.title_of(cell[1])
        outcome = "recognised" if truth == guess else f"taken for {guess}"
        counts = self._counts[round(y)]
        share = f"{counts[round(x)]:,} of {count(counts.sum(), 'sketch')}"
        return f"{truth} {outcome}: {share}\nClick to see them; scroll to zoom"

    def categories_at(self, x: float, y: float) -> tuple[int, list[int]] | None:
        """The true category, and the guessed ones."""
        cell = self.cell_at(x, y)
        return cell and (int(self.order[cell[0]]), self._columns[cell[1]])

    def block(self, truths: Sequence[int], guesses: Sequence[int]) -> QRectF:
        """The smallest that holds these categories' cells: all the rows, if they have none."""
        has_row, wanted = np.isin(self.order, truths), set(guesses)
        rows = np.flatnonzero(has_row | ~has_row.any())
        columns = np.flatnonzero([not wanted.isdisjoint(each) for each in self._columns])
        return QRectF(columns[0] - 0.5, rows[0] - 0.5, np.ptp(columns) + 1.0, np.ptp(rows) + 1.0)

    def _text(self, row: int, column: int) -> str:
        return str(self._counts[row, column])

    def _outline(self, painter: QPainter, canvas: "Canvas") -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        outlines = [(block, QPen(COLOURS.text, 0.8)) for block in self._blocks]
        if self.marked and not canvas.on_paper:
            outlines.append((self.marked, QPen(COLOURS.accent, 2)))
        for block, line in outlines:
            left, top, right, bottom = edges(block)
            painter.setPen(line)
            painter.drawRect(QRectF(canvas.position(left, top), canvas.position(right, bottom)))


class SimilarityMatrix(Matrix):
    """Colour starts from 0, so that groups which are nearly alike also look it."""

    def __init__(self, found: GroupSimilarity) -> None:
        self.found, self.names, self.name = found, found.names, str(found)
        self.most_zoom = len(self.names) / 6
        self._range = low, high = limits_of(found.means, 0, padding=0)
        self._levels = _levels_of((found.means - low) / (high - low), np.isfinite(found.means))

    def draw(self, canvas: "Canvas") -> None:
        groups = Scale(self.found.by, names=self.names)
        self._draw_cells(canvas, groups, groups, Scale("Mean similarity", self._range))

    def table(self) -> FigureTable:
        rows = [list(each.values()) for each in self.found.records()]
        return FigureTable([self.found.by, "other", "similarity", "pairs"], rows)

    def title_of(self, row: int, column: int) -> str:
        return f"{self.found.by} {' and '.join(self.names[each] for each in sorted({row, column}))}"

    def tip(self, x: float, y: float) -> str:
        if (cell := self.cell_at(x, y)) is None:
            return ""
        pairs = int(self.found.pairs[cell])
        mean = f"{self.found.means[cell]:.3f} over {count(pairs, 'pair')}" if pairs else "no pairs"
        return f"{self.title_of(*cell)}: {mean}\nClick to browse these sketches"

    def _text(self, row: int, column: int) -> str:
        return f"{self.found.means[row, column]:z.2f}"


def _levels_of(shares: Floats, filled: Mask) -> Pixels:
    """A filled cell is never at level 0, where it would look empty and lose its number."""
    return np.where(filled, np.round((LEVELS - 1) * shares).clip(1), 0).astype(np.uint8)

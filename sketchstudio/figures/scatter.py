"""Sketches placed in two dimensions, coloured by a field, with names and typical thumbnails."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.collection import Collection
from sketchstudio.figures.colouring import Colouring, colouring_by, shades_apart
from sketchstudio.figures.drawing.base import Figure, FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, SERIES_LENGTH, blend, faded, series
from sketchstudio.figures.drawing.elements import (
    ColourBar,
    LegendEntry,
    Scale,
    edges,
    figure_font,
    limits_of,
)
from sketchstudio.figures.drawing.painting import draw_card
from sketchstudio.figures.drawing.scales import LEVELS, number_colours
from sketchstudio.figures.landmarks import (
    around,
    free_square,
    lies_on,
    mosaic,
    region_centres,
    typical_points,
)
from sketchstudio.tasks.exploring import SketchMap

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_MOST_IN_LEGEND = 20
_NAMED_FIRST = 40  # later names give way to the thumbnails
_MOST_SURVEYED = 20_000
_THUMBNAIL, _LARGEST_THUMBNAIL = 44, 84
_CLOSE_UP = 4  # points in view, for each thumbnail that the view could hold
_THUMBNAILS_APART = 110
_NAME_SHIFTS = np.array([-12, 0, 12, -20, 20])
_NAME_REACH = 100  # dots further from a name have no say in where it goes
_AROUND_NAMES = QMarginsF(12, 9, 12, 9)


class SketchScatter(Figure):
    """Needs no window, so a large one can be made in a job."""

    zoomed_axes = (True, True)
    most_zoom = 400.0
    size = 170, 160

    def __init__(
        self,
        name: str,
        ids: Ints,
        points: Floats,
        colouring: Colouring,
        axes: tuple[str, str],
        regions: Colouring | None = None,
    ) -> None:
        """`regions` are the groups that are named on the map, if not those that colour it."""
        self.name, self.colouring, self._axes = name, colouring, axes
        # Shuffled, so that no group lies on top throughout and any start is a fair sample.
        self._order = np.random.default_rng(0).permutation(len(ids))
        self.ids, self.points = ids[self._order], points[self._order].astype(np.float32)
        self._codes = colouring.codes[self._order]
        regions = regions or colouring
        self._region_names, self._region_of = regions.names, regions.codes[self._order]
        self.group_shades = shades_apart(points, colouring.codes, len(colouring.names))
        """Each named group's place in the series of colours."""
        self._shades = self._codes
        if not colouring.scale:
            self._shades = np.append(self.group_shades, -1)[self._codes]
        self._limits = [limits_of(axis, padding=0.07) for axis in self.points.T]
        self.in_scope: Mask = np.ones(len(ids), bool)
        """The rest are faint, and cannot be lassoed."""
        self.lassoed: Mask | None = None
        self.selected: Mask | None = None
        self.current: int | None = None
        self.with_names = True
        self.directions = False
        self._names: list[tuple[str, tuple[float, float], QRectF]] = []
        self.thumbnails: list[tuple[int, QPointF]] = []
        """The index of each point that has one, and how far from the point its centre lies."""
        self._side, self._is_close_up = _THUMBNAIL, False

    @property
    def shown(self) -> Mask:
        """The points that are in the scope, and in the lasso if there is one."""
        return self.in_scope if self.lassoed is None else self.in_scope & self.lassoed

    def colour_of(self, index: int) -> QColor:
        return self._colours()[int(self._shades[index])]

    def draw(self, canvas: "Canvas") -> None:
        x, y = map(Scale, self._axes, self._limits)
        shown = "xy" if canvas.on_paper else ""  # the coordinates themselves say nothing
        canvas.axes(x._replace(ticks=()), y._replace(ticks=()), shown=shown)
        colours, lit = self._colours(), self.shown
        size = 6 if len(self.ids) < 3_000 else 5
        if self.selected is not None and not canvas.on_paper:
            lit = lit & self.selected
        if not lit.all():
            outside = blend(COLOURS.surface, COLOURS.faint, 0.4)
            pale = [*(blend(COLOURS.surface, colour, 0.3) for colour in colours), outside]
            shades = np.where(self.in_scope, self._shades % len(colours), -1)
            canvas.cloud(self.points[~lit], shades[~lit], pale, size - 1)
        solid = [faded(colour, 0.8) for colour in colours]
        rows = slice(None) if lit.all() else lit
        canvas.cloud(self.points[rows], self._shades[rows], solid, size)
        self._add_key(canvas, colours)
        canvas.when_settled(lambda: self._place_landmarks(canvas))
        canvas.overlay(lambda painter: self._paint_landmarks(painter, canvas), clipped=True)

    def table(self) -> FigureTable:
        rows = np.argsort(self._order)
        rows = rows[self.shown[rows]]
        colours = map(self.colouring.value_of, self._order[rows].tolist())
        cells = zip(*self.points[rows].astype(float).round(5).T.tolist(), colours, strict=True)
        return FigureTable(["x", "y", self.colouring.title], cells, self.ids[rows])

    def describe(self, index: int) -> str:
        title, value = self.colouring.title, self.colouring.value_of(self._order[index])
        if value is None:
            return self.colouring.blank
        return f"{title}: {value:,.4g}" if isinstance(value, float) else f"{title}: {value}"

    def thumbnail_area(self, canvas: "Canvas", index: int, offset: QPointF) -> QRectF:
        square = QRectF(0, 0, self._side, self._side)
        square.moveCenter(QPointF((canvas.position(*self.points[index]) + offset).toPoint()))
        return square

    def _colours(self) -> list[QColor]:
        if self.colouring.scale:
            return [*number_colours(), COLOURS.faint]
        return [*map(series, range(SERIES_LENGTH)), COLOURS.faint]

    def _add_key(self, canvas: "Canvas", colours: list[QColor]) -> None:
        title, _, names, scale, blank, _ = self.colouring
        if title == "label" and not canvas.on_paper:  # the list of categories is the legend
            return
        codes = self._codes[self.in_scope]
        present = np.bincount(codes + 1, minlength=(LEVELS if scale else len(names)) + 1) > 0
        groups = [] if scale else np.flatnonzero(present[1:]).tolist()
        shades = self.group_shades
        entries = [LegendEntry(names[i], series(shades[i])) for i in groups[: _MOST_IN_LEGEND + 1]]
        if scale:
            canvas.colour_bar(ColourBar(colours[:-1], scale))
        elif len(groups) > _MOST_IN_LEGEND:
            canvas.title(f"By {title}: {len(groups):,} values share {SERIES_LENGTH} colours")
            entries = []
        elif canvas.on_paper:
            canvas.title(f"By {title}")
        if present[0]:
            entries.append(LegendEntry(blank, COLOURS.faint))
        canvas.legend(entries)

    def _place_landmarks(self, canvas: "Canvas") -> None:
        left, top, right, bottom = edges(canvas.view)
        (xs, ys), frame = self.points.T, canvas.frame
        inside = self.shown & (xs > left) & (xs < right) & (ys > top) & (ys < bottom)
        seen = np.flatnonzero(inside)[:_MOST_SURVEYED]
        pixels, codes = canvas.to_pixels(self.points[seen]), self._region_of[seen]
        taken: list[QRectF] = []
        self._names, self.thumbnails = [], []
        room = frame.width() * frame.height() / max(len(seen), 1)
        is_sparse = room * _CLOSE_UP >= _THUMBNAIL**2
        self._is_close_up = canvas.is_zoomed and is_sparse
        self._side = _THUMBNAIL
        if self._is_close_up:  # in steps of ten, so that zooming reuses the thumbnails
            self._side += 10 * int((min(room**0.5 / 1.4, _LARGEST_THUMBNAIL) - _THUMBNAIL) / 10)
            self._side = max(self._side, _THUMBNAIL)
            for member, centre in mosaic(pixels, self._side + 2, frame).items():
                self.thumbnails.append((int(seen[member]), centre - QPointF(*pixels[member])))
            return
        regions = region_centres(pixels, codes) if self.with_names else []
        self._place_names(canvas, regions[:_NAMED_FIRST], pixels, codes, taken)
        for member in typical_points(pixels, codes, _THUMBNAILS_APART):
            if square := free_square(pixels, pixels[member], _THUMBNAIL, frame, taken):
                taken.append(square)
                offset = square.center() - QPointF(*pixels[member])
                self.thumbnails.append((int(seen[member]), offset))
        self._place_names(canvas, regions[_NAMED_FIRST:], pixels, codes, taken)

    def _place_names(
        self,
        canvas: "Canvas",
        regions: list[tuple[int, Floats]],
        dots: Floats,
        codes: Ints,
        taken: list[QRectF],
    ) -> None:
        """Each on its own region, where it covers the fewest dots and clears what is `taken`."""
        metrics, frame = QFontMetricsF(figure_font()), canvas.frame
        for code, centre in regions:
            name = metrics.elidedText(self._region_names[code], Qt.TextElideMode.ElideRight, 130)
            half = metrics.horizontalAdvance(name) / 2 + 3
            is_near = around(dots, centre, half + _NAME_REACH, _NAME_REACH)
            near, groups = dots[is_near], codes[is_near]
            heights = near[np.abs(near[:, 0] - centre[0]) < half + 3, 1] - centre[1]
            covered = (np.abs(heights - _NAME_SHIFTS[:, None]) < 9).sum(axis=1)
            for shift in _NAME_SHIFTS[np.argsort(covered, kind="stable")].tolist():
                area = QRectF(-half, shift - 7, 2 * half, 14)
                placed = area.translated(*centre)
                padded = placed.marginsAdded(_AROUND_NAMES)
                is_clear = frame.contains(placed) and not any(map(padded.intersects, taken))
                if is_clear and lies_on(code, placed, near, groups):
                    taken.append(placed)
                    self._names.append((name, canvas.to_data(QPointF(*centre)), area))
                    break

    def _paint_landmarks(self, painter: QPainter, canvas: "Canvas") -> None:
        colours = self._colours()
        for index, offset in self.thumbnails:
            square = self.thumbnail_area(canvas, index, offset)
            if self._is_close_up:
                draw_card(painter, square, edge=colours[self._shades[index]])
                square.adjust(3, 3, -3, -3)
            elif not offset.isNull():
                rim = square.center() - offset * (
                    _THUMBNAIL / 2 / max(abs(offset.x()), abs(offset.y()))
                )
                painter.setPen(QPen(COLOURS.muted, 0.8))
                painter.drawLine(canvas.position(*self.points[index]), rim)
            canvas.paint_sketch(painter, int(self.ids[index]), square, directions=self.directions)
        for name, anchor, area in self._names:
            placed = area.translated(canvas.position(*anchor))
            _write_with_halo(painter, placed.bottomLeft() + QPointF(3, -3), name)
        if self.current is not None and not canvas.on_paper:
            painter.setPen(QPen(COLOURS.ink, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self._is_close_up and (shift := dict(self.thumbnails).get(self.current)) is not None:
                painter.drawRoundedRect(self.thumbnail_area(canvas, self.current, shift), 7, 7)
            else:
                painter.drawEllipse(canvas.position(*self.points[self.current]), 7, 7)


def _write_with_halo(painter: QPainter, start: QPointF, name: str) -> None:
    """A box behind the name would pale the dots, whose colour is data."""
    font, outline, halo = figure_font(), QPainterPath(), QPen(COLOURS.surface, 2.5)
    outline.addText(start, font, name)
    halo.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(outline, halo)
    painter.setFont(font)
    painter.setPen(COLOURS.ink)
    painter.drawText(start, name)


def map_figure(layout: SketchMap, collection: Collection, field: str) -> SketchScatter:
    colouring = colouring_by(collection, field, layout.ids)
    labels = (
        colouring if colouring.title == "label" else colouring_by(collection, "label", layout.ids)
    )
    return SketchScatter("Map", layout.ids, layout.positions, colouring, ("Map x", "Map y"), labels)


def coloured_map(layout: SketchMap, collection: Collection, colour: str = "label") -> Figure:
    """`map_figure` for a field that a user typed, which is refused if there is none."""
    return map_figure(layout, collection, collection.fields().named(colour).name)

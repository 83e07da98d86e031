"""A category's figures: silhouettes, contact sheet, average occlusion and map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sketchstudio.collection import Collection
from sketchstudio.figures.charts import CurveChart
from sketchstudio.figures.colouring import Colouring
from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.elements import LegendEntry, Scale, limits_of
from sketchstudio.figures.drawing.painting import draw_dot, draw_picture, draw_text
from sketchstudio.figures.drawing.scales import occlusion_bar, occlusion_table
from sketchstudio.figures.drawing.tracing import heat_image
from sketchstudio.figures.scatter import SketchScatter
from sketchstudio.tasks.classifying import CategoryOcclusion
from sketchstudio.tasks.styles import CategoryStyles, NamedStyle, named_styles

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_SHEET_COLUMNS = 8
_MOST_SHEET_ROWS = 60
_HEADING = 18


def styles_figure(categories: Sequence[CategoryStyles], collection: Collection) -> Figure:
    """One contact sheet, with the categories whose styles are clearest first."""
    ranked = sorted(categories, key=lambda found: (-(found.silhouette or 0), found.category))
    return ContactSheet([style for found in ranked for style in named_styles(found)])


def silhouette_against_k(found: CategoryStyles) -> CurveChart:
    styles = found.styles
    scores = np.array([styles.silhouette(k) for k in range(1, styles.max_k + 1)], float)
    name, y = f"{found.category} silhouette against k", Scale("Mean silhouette", format="{:.2f}")
    return CurveChart(name, "k", y, scores, found.k, styles.reference, "With no structure")


def category_map(found: CategoryStyles, titles: Sequence[str]) -> SketchScatter:
    colouring = Colouring("style", found.styles.style_of[found.k - 1], titles, blank="Outlier")
    axes = "First principal axis", "Second principal axis"
    name, positions = f"{found.category} map", found.styles.positions
    figure = SketchScatter(name, found.ids, positions, colouring, axes)
    figure.with_names, figure.directions = False, found.by_process
    return figure


class SilhouettePlot(Figure):
    """One bar per sketch. Long: at home in its style. Left of zero: nearer to another."""

    size = 85, 75

    def __init__(self, found: CategoryStyles, titles: Sequence[str]) -> None:
        self.name, self._titles = f"{found.category} silhouettes", titles
        values, styles = found.styles.silhouettes[found.k - 1], found.styles.style_of[found.k - 1]
        order = np.lexsort((-values, styles))
        order = order[np.isfinite(values[order])]
        self.ids, self._styles, self._values = found.ids[order], styles[order], values[order]

    def draw(self, canvas: "Canvas") -> None:
        if not len(self.ids):
            canvas.message("One style has no silhouette")
            return
        x = Scale("Silhouette", limits_of(0, self._values), grid=True)
        canvas.axes(x, Scale("Sketches", (0, len(self.ids)), whole=True, inverted=True))
        legend = []
        for style, title in enumerate(self._titles):
            if len(rows := np.flatnonzero(self._styles == style)):
                edges = np.arange(rows[0], rows[-1] + 2).repeat(2)
                canvas.area([0, *self._values[rows].repeat(2), 0], edges, series(style))
                legend.append(LegendEntry(title, series(style), "square"))
        mean = float(self._values.mean())
        canvas.rule(COLOURS.text, x=mean)
        canvas.legend([*legend, LegendEntry(f"Mean {mean:.2f}", COLOURS.text, "dashes")])

    def table(self) -> FigureTable:
        titles = (self._titles[style] for style in self._styles)
        rows = zip(titles, self._values.astype(float).round(5).tolist(), strict=True)
        return FigureTable(["style", "silhouette"], rows, self.ids)


class ContactSheet(Figure):
    """Each style's most typical members under its name, like the paper's Figure 4."""

    def __init__(self, styles: Sequence[NamedStyle]) -> None:
        categories = {style.found.category for style in styles}
        self.name = f"{next(iter(categories))} styles" if len(categories) == 1 else "Styles"
        self._styles, self._shown = styles, styles[:_MOST_SHEET_ROWS]

    @property
    def size(self) -> Millimetres:
        return 170, 12 + 25 * len(self._shown)

    def draw(self, canvas: "Canvas") -> None:
        title = "The most typical sketches of each style"
        if len(self._shown) < len(self._styles):
            title += f": the first {len(self._shown)} of {len(self._styles):,} styles"
        canvas.title(title)
        canvas.overlay(lambda painter: self._paint(painter, canvas))

    def table(self) -> FigureTable:
        rows = (
            [style.found.category, style.title, rank]
            for style in self._styles
            for rank in range(1, len(style.members) + 1)
        )
        ids = np.concatenate([style.members for style in self._styles])
        return FigureTable(["category", "style", "rank from typical"], rows, ids)

    def _paint(self, painter: QPainter, canvas: "Canvas") -> None:
        frame = canvas.frame
        across, down = frame.width() / _SHEET_COLUMNS, frame.height() / len(self._shown)
        side = max(min(across, down - _HEADING) - 4, 4)
        for row, (found, number, title) in enumerate(self._shown):
            members = found.clusters[number]
            heading = QRectF(frame.x() + 14, frame.y() + row * down, frame.width() - 14, _HEADING)
            draw_dot(
                painter, QRectF(frame.x(), heading.y(), 10, _HEADING).center(), 4, series(number)
            )
            share = f"{len(members):,} of {len(found.ids):,}"
            draw_text(painter, heading, f"{found.category}: {title} ({share})")
            for place, sketch_id in enumerate(members[:_SHEET_COLUMNS].tolist()):
                square = QRectF(frame.x() + place * across, heading.bottom(), side, side)
                canvas.paint_sketch(painter, sketch_id, square, directions=found.by_process)


@dataclass(eq=False)
class OcclusionFigure(Figure):
    name: str
    occlusion: CategoryOcclusion
    size = 100, 85

    def draw(self, canvas: "Canvas") -> None:
        def paint(painter: QPainter) -> None:
            painter.drawImage(canvas.frame, heat_image(self.occlusion.loss))
            painter.setOpacity(0.75)
            draw_picture(painter, canvas.frame, self.occlusion.average_ink)

        canvas.axes(Scale(), Scale(), shown="", square=True)
        canvas.title(self.name)
        canvas.overlay(paint)
        canvas.colour_bar(occlusion_bar(self.occlusion.loss))

    def table(self) -> FigureTable:
        return occlusion_table(self.occlusion.loss)

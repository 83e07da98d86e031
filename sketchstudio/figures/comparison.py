"""A comparison as a figure: means or shares with their intervals, over each group's portrait."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sketchstudio.arrays import Floats
from sketchstudio.collection import Collection, scope_words
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.base import Figure, FigureTable, Millimetres
from sketchstudio.figures.drawing.colours import COLOURS, faded, series
from sketchstudio.figures.drawing.elements import LINE_HEIGHT, LegendEntry, Scale, limits_of
from sketchstudio.figures.drawing.painting import CENTRE, draw_text
from sketchstudio.figures.drawing.scales import number_colours
from sketchstudio.figures.group_axis import GroupAxis, near_range
from sketchstudio.figures.portraits import Strip
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.comparing import (
    MOST_COLOURS,
    Comparison,
    Effect,
    Portrait,
    effect_in,
    portraits,
)
from sketchstudio.wording import count

if TYPE_CHECKING:
    from sketchstudio.figures.drawing.canvas import Canvas

_MOST_GROUPS = 2_000
_SPREAD = 0.8
_REACH = 6  # pixels
_UNZOOMED_GROUPS = 12
_MOST_PORTRAYED = 30
_MOST_CAPPED = 40
_MOST_CLICKABLE_DOTS = 500  # in a group: past that, a click could not miss them


class Target(NamedTuple):
    """What is under the pointer: one sketch, one series of a group, or the whole group."""

    group: int
    series: int | None = None
    sketch: int | None = None


class ComparisonFigure(Figure):
    def __init__(
        self, found: Comparison, effect: Effect | None = None, progress: Progress = SILENT
    ) -> None:
        self.found, self.effect = found, effect
        self.why_no_effect = ""
        if effect is None and found.by and not found.is_shares:
            try:
                self.effect = effect_in(found, progress)
            except StudioError as error:
                self.why_no_effect = str(error)
        self.portraits: Sequence[Portrait] | None = None
        """With None, room is kept for portraits that are still to come."""
        self.with_sketches, self.with_ink = True, False
        self.marked: int | None = None
        self._axis, self._groups = GroupAxis(found), len(found.groups.values)
        self.name = found.name + scope_words(found.sample.scope)
        self.zoomed_axes = (self._groups > _UNZOOMED_GROUPS, False)
        self.most_zoom = self._groups / 4
        commonest = np.argsort(-found.counts.sum(axis=0), kind="stable")[:MOST_COLOURS]
        self._series = np.sort(commonest)
        spread = _SPREAD * self._axis.gap * (1 if self._axis.is_aligned else 0.5)
        self._slot = spread / max(len(self._series), 1 if found.is_shares else 1.4)
        self._offsets = (np.arange(len(self._series)) - (len(self._series) - 1) / 2) * self._slot
        self._lay_out_dots()
        self._fitted = self._fitted_line()

    @property
    def size(self) -> Millimetres:
        columns = self._groups * max(1, len(self._series) / 3)
        width = float(np.clip(45 + 18 * columns, 120, 175))
        shows_portraits = self._has_portraits and self._groups <= _MOST_PORTRAYED
        return width, 115 + 20 * self.with_ink if shows_portraits else 90

    @property
    def full_size(self) -> Millimetres:
        return (min(35 + 12 * self._groups, 2000), 150) if self.zoomed_axes[0] else self.size

    def draw(self, canvas: "Canvas") -> None:
        if self._groups > _MOST_GROUPS:
            canvas.message(f"{self._groups:,} groups are too many to draw. The table has them all.")
            return
        found, y = self.found, self._y_scale()
        canvas.axes(self._axis.scale, y)
        self.strip(canvas).attach()
        if self.marked is not None and not canvas.on_paper:
            x, half = self._axis.places[self.marked], self._axis.gap / 2
            canvas.bars(x - half, x + half, *y.range, faded(COLOURS.accent, 0.08))
        colours = self._colours()
        if len(self._dots):
            opacity = float(np.interp(len(self._dots) / self._groups, (20, 400), (0.45, 0.25)))
            shades = colours if found.series_field else [COLOURS.muted]
            canvas.cloud(self._dots, self._dot_colours, [faded(c, opacity) for c in shades], 4.5)
        if found.sample.chance:
            canvas.rule(COLOURS.muted, y=found.sample.chance)
        if self._fitted:
            canvas.line(*self._fitted, self._line_colour, 2)
        for column, offset, colour in zip(self._series, self._offsets, colours, strict=True):
            self._draw_estimates(canvas, self._axis.places + offset, column, colour)
        if found.is_shares:
            canvas.overlay(lambda painter: self._paint_counts(painter, canvas), clipped=True)
        canvas.legend([*self._legend(colours), *self._line_legend()])
        canvas.title(self.name, on_screen=False)

    def strip(self, canvas: "Canvas") -> Strip:
        is_too_early = canvas.on_paper and self.portraits is None
        portraits = self.portraits if self._has_portraits and not is_too_early else []
        caption, zooms = self._caption(canvas.on_paper), self.zoomed_axes[0]
        return Strip(
            canvas, self.found, self._axis, portraits, caption, zooms=zooms, with_ink=self.with_ink
        )

    def table(self) -> FigureTable:
        return FigureTable(self.found.named_header, self.found.rows())

    def target_at(self, canvas: "Canvas", point: QPointF) -> Target | None:
        (x, _), frame, axis = canvas.to_data(point), canvas.frame, self._axis
        inside = frame.left() <= point.x() <= frame.right() and point.y() >= frame.top()
        if not inside or self._groups > _MOST_GROUPS:
            return None
        if point.y() > frame.bottom():
            group = int(np.abs(axis.columns - x).argmin())
            return Target(group, sketch=self.strip(canvas).sketch_at(group, point))
        group = int(np.abs(axis.places - x).argmin())
        beside = axis.places[group] + self._offsets
        place = int(np.abs(beside - x).argmin())
        column = int(self._series[place])
        mean = canvas.position(beside[place], self.found.estimates.mean[group, column])
        is_on_mean = (mean - point).manhattanLength() <= 2 * _REACH
        rows = np.flatnonzero(np.abs(self._dots[:, 0] - x) < axis.gap / 2)
        if 0 < len(rows) <= _MOST_CLICKABLE_DOTS and not is_on_mean:
            distances = np.hypot(*(canvas.to_pixels(self._dots[rows]) - point.toTuple()).T)
            if distances.min() <= _REACH / 2:
                return Target(group, sketch=int(self._dot_ids[rows[distances.argmin()]]))
        has_any = self.found.series_field and self.found.estimates.n[group, column]
        return Target(group, column if has_any else None)

    def describe(self, target: Target) -> str:
        if target.sketch is not None:
            return "Click to inspect this sketch"
        return "\n".join([*self.estimates_of(target), "Click to browse these sketches"])

    def estimates_of(self, target: Target) -> list[str]:
        columns = self._series.tolist() if target.series is None else [target.series]
        filled = (each for each in columns if self.found.estimates.n[target.group, each])
        return [self.found.describe(target.group, each) for each in filled]

    @property
    def _has_portraits(self) -> bool:
        return self.with_sketches and (self.portraits is None or len(self.portraits) > 0)

    def _draw_estimates(self, canvas: "Canvas", x: Floats, column: int, colour: QColor) -> None:
        found = self.found
        mean, low, high = (each[:, column] for each in found.estimates[2:])
        if found.is_shares:
            canvas.bars(x - 0.46 * self._slot, x + 0.46 * self._slot, 0, mean, colour)
        elif found.groups.is_ordered and (found.series_field or not self._fitted):
            canvas.line(x, mean, faded(colour, 0.6), 1.3)
        ink = COLOURS.text if found.is_shares else colour
        if self._groups * len(self._series) <= _MOST_CAPPED:
            canvas.error_bars(x, low, high, ink)
        else:
            ends = np.column_stack([low, high, np.full(len(x), np.nan)])
            canvas.line(x.repeat(3), ends.ravel(), ink, 1.1)
        if not found.is_shares:
            size = float(np.interp(len(x) * len(self._series), (30, 200), (8, 4)))
            if found.series_field:  # an outline sets a mean apart from the dots of its colour
                canvas.dots(x, mean, COLOURS.text, 1.4 * size)
            canvas.dots(x, mean, colour, size)

    def _paint_counts(self, painter: QPainter, canvas: "Canvas") -> None:
        """Over each bar, where there is room."""
        counts, (_, _, mean, _, high) = self.found.counts, self.found.estimates
        tops = np.fmax(mean, high)
        width = self._slot * canvas.frame.width() / canvas.view.width()
        if painter.fontMetrics().horizontalAdvance(f"{counts.max():,}") + 2 > width:
            return
        for group in range(max(int(canvas.view.left()), 0), round(canvas.view.right() - 0.01) + 1):
            for column, offset in zip(self._series, self._offsets, strict=True):
                top = canvas.position(group + offset, tops[group, column])
                area = QRectF(top.x() - width / 2, top.y() - LINE_HEIGHT, width, LINE_HEIGHT)
                draw_text(painter, area, f"{counts[group, column]:,}", CENTRE, COLOURS.muted)

    def _lay_out_dots(self) -> None:
        """One for each sketch, scattered sideways the same way every time."""
        found = self.found
        place = np.full(len(found.series.values), -1)
        place[self._series] = np.arange(len(self._series))
        has_dots = found.values is not None and found.measure.type == "number"
        rows = np.flatnonzero((place[found.series_of] >= 0) & has_dots)
        self._dot_ids, self._dot_colours = found.ids[rows], place[found.series_of[rows]]
        numbers, x = self._axis.numbers, self._axis.places[found.group_of[rows]]
        if numbers is not None and found.groups.is_binned:
            x = numbers[np.searchsorted(found.sample.ids, self._dot_ids)]
        else:
            jitter = np.random.default_rng(0).uniform(-0.38, 0.38, len(rows)) * self._slot
            x = x + self._offsets[self._dot_colours] + jitter
        self._dots: Floats = np.column_stack([x, x if found.values is None else found.values[rows]])
        self._range = self._value_range()
        low, high = np.transpose([self._axis.scale.range, self._range])
        self._beyond = int(((self._dots < low) | (self._dots > high)).any(axis=1).sum())

    def _fitted_line(self) -> tuple[Floats, Floats] | None:
        """The ends of the slope's line, with any adjusted fields at their averages."""
        effect, numbers = self.effect, self._axis.numbers
        if effect is None or effect.baseline is not None or numbers is None:
            return None
        level = np.mean(self.found.sample.columns[self.found.measure.name])
        ends = np.array([numbers.min(), numbers.max()]).clip(*self._axis.scale.range)
        return ends, level + effect.terms[0].estimate * (ends - numbers.mean())

    def _value_range(self) -> tuple[float, float]:
        mean, low, high = (each[:, self._series] for each in self.found.estimates[2:])
        values = self._dots[:, 1]
        if not len(values):
            return 0, min(limits_of(0, mean, high, padding=0.1)[1], 1.1)
        if self.found.sample.chance:
            return -0.03, 1.03
        return near_range(values, mean, np.array([low, high]))

    def _y_scale(self) -> Scale:
        measure = self.found.measure
        if self.found.is_shares:
            return Scale("Share of sketches", self._range, format="{:.0%}", grid=True)
        if measure.type == "yes/no":
            return Scale(f"{measure.name}: share of yes", self._range, format="{:.0%}", grid=True)
        title = f"{measure.name} ({measure.unit})" if measure.unit else measure.name
        return Scale(title, self._range, grid=True)

    def _colours(self) -> list[QColor]:
        if not self.found.series_field:
            return [COLOURS.accent]
        if self.found.series.is_ordered and len(self._series) > 2:
            ramp = number_colours()
            return [ramp[round(at)] for at in np.linspace(0, len(ramp) - 1, len(self._series))]
        return [series(place) for place in range(len(self._series))]

    def _legend(self, colours: list[QColor]) -> list[LegendEntry]:
        found, field = self.found, self.found.series_field
        if not field:
            dots = [LegendEntry("One sketch", faded(COLOURS.muted, 0.5))] if len(self._dots) else []
            return [LegendEntry("Mean" if dots else "Share", colours[0]), *dots]
        names = [found.series.name(each) for each in self._series]
        if not found.is_shares:
            names[0] = f"{field}: {names[0]}"
        return [
            LegendEntry(name, colour, "square" if found.is_shares else "dot")
            for name, colour in zip(names, colours, strict=True)
        ]

    def _line_legend(self) -> list[LegendEntry]:
        lines = []
        if self.effect and self._fitted:
            name = f"Fitted line, {self.effect.correlation}"
            lines.append(LegendEntry(name, self._line_colour, "line"))
        if self.found.sample.chance:
            lines.append(LegendEntry("Chance", COLOURS.muted, "dashes"))
        return lines

    @property
    def _line_colour(self) -> QColor:
        return COLOURS.text if self.found.series_field else COLOURS.warm

    @property
    def headline(self) -> str:
        """The effect, led by any warning that it must not be quoted without."""
        stale = [note for note in self.found.notes if note.kind == "stale"]
        return " ".join([*stale, f"{self.effect}."] if self.effect else stale)

    def _caption(self, on_paper: bool) -> str:
        """On paper it also has what the window says around the figure."""
        found = self.found
        parts = [self.headline] if on_paper and self.headline else []
        parts.append(f"{found.sample_words}. Bars are 95% intervals.")
        if len(self._series) < (every := len(found.series.values)):
            parts.append(f"Only the {len(self._series)} commonest of {every:,} values are drawn.")
        if beyond := self._beyond:
            parts.append(f"Beyond the axis: {count(beyond, 'sketch')}.")
        return " ".join(parts)


def comparison_figure(
    result: Comparison | Effect, collection: Collection, progress: Progress
) -> Figure:
    found, effect = (result.comparison, result) if isinstance(result, Effect) else (result, None)
    made = ComparisonFigure(found, effect, progress.part(0, 0.2))
    made.portraits = portraits(collection, found, progress.part(0.2, 1))
    return made

"""A comparison on screen: a sentence, a figure and tables. Its numbers lead to the sketches."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from sketchstudio.figures.comparison import ComparisonFigure, Target
from sketchstudio.gui.compare.similarity import SimilarityPage
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import button, selectable, set_optional_text, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.view import command_button, copy_text
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import (
    Comparison,
    Effect,
    Portrait,
    calls_of,
    methods_of,
    script_of,
)

_FIGURE, _TABLE, _EFFECT, _SIMILARITY = range(4)
_MOST_ROWS = 10_000


class ComparisonPlot(FigureView[ComparisonFigure]):
    def target_at(self, point: QPointF) -> Target | None:
        return self.figure.target_at(self.canvas, self.on_canvas(point)) if self.figure else None

    def tip_at(self, point: QPointF) -> str:
        target = self.target_at(point)
        return self.figure.describe(target) if self.figure and target else ""


class AnswerPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.plot = ComparisonPlot(session, "Comparison")
        self.table = Table("Comparison", [])
        self.tabs = QTabBar(drawBase=False, expanding=False)
        for title in ("Figure", "Table", "Effect", "Similarity"):
            self.tabs.addTab(title)
        self.similarity = SimilarityPage(session)
        self.matrix = self.similarity.plot
        self._pages = QStackedWidget()
        for page in (self.plot, self.table, self.similarity):
            self._pages.addWidget(page)
        self._per_sketch = command_button(session, "Similarity of each sketch…", "similarity")
        self._per_sketch.hide()
        self._is_export_due = False
        self.with_sketches, self.with_ink = QCheckBox("Examples"), QCheckBox("Average ink")
        self.with_sketches.setChecked(True)
        self.with_ink.setToolTip("Each group's average ink, and where its strokes start")
        self.sentence = selectable(text("", "heading", wrap=True))
        self.notes = selectable(text("", "muted", wrap=True))
        bar = row(
            self.tabs,
            STRETCH,
            self.with_sketches,
            self.with_ink,
            self._per_sketch,
            button("Copy methods", self.copy_methods),
            button("Copy as Python", self.copy_call),
            button("Export…", self.export, "export-variant", primary=True),
        )
        self._headline = panel(column(self.sentence, margin=9), "note")
        self.setLayout(column(bar, self._headline, (self._pages, 1), self.notes, spacing=6))

        self.tabs.currentChanged.connect(self._turn_page)
        self.with_sketches.toggled.connect(self._redraw)
        self.with_ink.toggled.connect(self._redraw)
        self.similarity.measured.connect(self._turn_page)
        self.plot.clicked.connect(self._follow_click)
        self.plot.stepped.connect(self._step)

    @property
    def found(self) -> Comparison | None:
        return self.plot.figure.found if self.plot.figure else None

    def turn_to_figure(self) -> None:
        self.tabs.setCurrentIndex(_FIGURE)

    def clear(self) -> None:
        self._is_export_due = False
        self.plot.show_figure(None)
        self.similarity.follow(None)

    def show_figure(self, figure: ComparisonFigure) -> None:
        old, found = self.plot.figure, figure.found
        is_alike = old is not None and old.found.groups.values == found.groups.values
        self._apply_ticks(figure)
        self.plot.show_figure(figure, keep_view=is_alike)
        self._session.restrict_selection(found.ids, source=self.plot)
        self.sentence.setText(figure.headline)
        if figure.effect is None and self.tabs.currentIndex() == _EFFECT:
            self.tabs.setCurrentIndex(_FIGURE)
        if self.tabs.isTabVisible(_EFFECT) != bool(figure.effect):  # or Qt drops a pending layout
            self.tabs.setTabVisible(_EFFECT, bool(figure.effect))
        self._turn_page()

    def show_portraits(self, portraits: list[Portrait]) -> None:
        if self.plot.figure:
            self.plot.figure.portraits = portraits
            self._redraw()
            if self._is_export_due:
                QTimer.singleShot(0, self, self.export)  # no dialog inside a job's delivery

    def end_portraits(self) -> None:
        """Stop waiting for portraits that have not come."""
        if self.plot.figure and self.plot.figure.portraits is None:
            self.show_portraits([])

    def export(self) -> None:
        if self._shows_matrix:
            export_view(self.matrix, self._session)
            return
        figure = self.plot.figure
        self._is_export_due = bool(figure and figure.with_sketches and figure.portraits is None)
        if self._is_export_due:
            self._session.status_message.emit("The export will start when the examples are found")
        else:
            export_view(self.plot, self._session)

    def copy_methods(self) -> None:
        if self._shows_matrix and self.matrix.figure:
            copy_text(self._session, self.matrix.figure.found.methods, "the methods")
        elif figure := self.plot.figure:
            copy_text(self._session, methods_of(figure.found, figure.effect), "the methods")

    def copy_call(self) -> None:
        if (figure := self.plot.figure) and (collection := self._session.collection):
            calls = calls_of(figure.found, figure.effect)
            if self._shows_matrix and self.matrix.figure and self.matrix.figure.found.call:
                calls = [self.matrix.figure.found.call]
            script = script_of(collection.path, figure.found.sample.steps, calls)
            copy_text(self._session, script, "the program")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        figure = self.plot.figure
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.plot.hasFocus() and figure and figure.marked is not None:
            self._browse(Target(figure.marked))
        else:
            event.ignore()

    @property
    def _shows_matrix(self) -> bool:
        return self.tabs.currentIndex() == _SIMILARITY

    def _apply_ticks(self, figure: ComparisonFigure) -> None:
        figure.with_sketches = self.with_sketches.isChecked()
        figure.with_ink = self.with_ink.isChecked()
        self.with_ink.setEnabled(figure.with_sketches)

    def _redraw(self) -> None:
        if self.plot.figure:
            self._apply_ticks(self.plot.figure)
            self.plot.redraw()

    def _turn_page(self) -> None:
        page = self.tabs.currentIndex()
        for tick in (self.with_sketches, self.with_ink):
            tick.setVisible(page == _FIGURE)
        self._per_sketch.setVisible(self._shows_matrix)
        if (figure := self.plot.figure) is None:
            return
        found, effect = figure.found, figure.effect
        self._headline.setVisible(bool(figure.headline) and not self._shows_matrix)
        every = dict.fromkeys([*found.notes, *(effect.notes if effect else ())])
        notes: list[str] = [each for each in every if each not in figure.headline]
        if figure.why_no_effect:
            notes.insert(0, f"No effect is estimated: {figure.why_no_effect}.")
        if page == _EFFECT and effect:
            self._show_table(*_effect_table(effect))
            notes = [effect.details]
        elif page == _TABLE:
            self._show_table(*_means_table(found))
            notes.insert(0, found.method)
            if np.count_nonzero(found.estimates.n) > _MOST_ROWS:
                notes.append(f"These are the first {_MOST_ROWS:,} rows. Export has them all.")
        elif page == _SIMILARITY:
            self.similarity.follow(found)
            notes = [self.matrix.figure.found.details] if self.matrix.figure else []
        pages: dict[int, QWidget] = {_FIGURE: self.plot, _SIMILARITY: self.similarity}
        self._pages.setCurrentWidget(pages.get(page, self.table))
        set_optional_text(self.notes, " ".join(notes))

    def _show_table(self, columns: list[Column], rows: list[Row]) -> None:
        """A new one each time, as the columns depend on the question."""
        old, self.table = self.table, Table("Comparison", [c._replace(wide=True) for c in columns])
        self.table.setToolTip("Double-click a row, or press Enter, for its sketches")
        self.table.fill(rows)
        self.table.activated.connect(self._follow_row)
        self._pages.addWidget(self.table)
        self._pages.removeWidget(old)
        old.deleteLater()

    def _follow_row(self, index: QModelIndex) -> None:
        if target := self.table.rows[index.row()].key:
            self._browse(target)

    def _follow_click(self, x: float, y: float) -> None:
        if target := self.plot.target_at(self.plot.position(x, y)):
            if target.sketch is None:
                self._browse(target)
            else:
                self._session.select([target.sketch], source=self.plot)

    def _step(self, step: int) -> None:
        if figure := self.plot.figure:
            last = len(figure.found.sizes) - 1
            figure.marked = 0 if figure.marked is None else min(max(figure.marked + step, 0), last)
            self.plot.redraw()
            self._session.status_message.emit("; ".join(figure.estimates_of(Target(figure.marked))))

    def _browse(self, target: Target) -> None:
        if found := self.found:
            self._session.browse(found.members(*target[:2]), found.title(*target[:2]))


def _means_table(found: Comparison) -> tuple[list[Column], list[Row]]:
    question, whole = found.question, "{:,}".format
    columns = {
        "group": Column(question.by or "Group"),
        "colour": Column(question.colour or ""),
        "value": Column(question.measure),
        "count": Column("Count", whole),
        "n": Column("n", whole),
        "units": Column("Participants" if question.unit else "Units", whole),
        "mean": Column("Share" if found.is_shares else f"Mean {question.measure}", found.shown),
        "low": Column("95% from", found.shown),
        "high": Column("To", found.shown),
    }
    named, rows = 2 if found.series_field else 1, []
    for (group, series), values in zip(found.cells[:_MOST_ROWS], found.rows(), strict=False):
        names = [found.groups.name(group), found.series.name(series)][:named]
        rows.append(Row(Target(group, series if named == 2 else None), names + values[named:]))
    return [columns[name] for name in found.header], rows


def _effect_table(effect: Effect) -> tuple[list[Column], list[Row]]:
    found, is_slope = effect.comparison, effect.baseline is None
    finest = min(effect.terms, key=lambda term: term.se if term.se > 0 else float("inf"))

    def size(number: float) -> str:
        return effect.shown(number, finest)

    def p(number: float) -> str:
        return "< 0.001" if number < 0.001 else f"{number:.3f}"

    points = ", in points" if found.measure.type == "yes/no" else ""
    columns = [
        Column("Field" if is_slope else found.question.by or ""),
        Column(("Slope" if is_slope else f"Difference from {effect.baseline}") + points, size),
        Column("95% from", size),
        Column("To", size),
        Column("Corrected p" if len(effect.terms) > 1 else "p", p),
        Column("Degrees of freedom", "{:,.1f}".format),
    ]
    groups = {} if is_slope else {name: Target(at) for at, name in enumerate(found.groups.names)}
    return columns, [Row(groups.get(each.term), [*each[:5], each.df]) for each in effect.terms]

"""A comparison on screen, as a figure or a table. Every number leads to its sketches."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from sketchstudio.figures.comparison import ComparisonFigure, Target
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import button, set_optional_text, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import Comparison, Portrait

_MOST_TABLE_ROWS = 10_000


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
        self._pages = QStackedWidget()
        for title, page in (("Figure", self.plot), ("Table", self.table)):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        self.with_sketches = QCheckBox("Sketches under the groups")
        self.with_sketches.setChecked(True)
        self.notes = text("", "muted", wrap=True)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        export = button("Export…", self.export, "export-variant", primary=True)
        bar = row(self.tabs, STRETCH, self.with_sketches, export, spacing=12)
        self.setLayout(column(bar, (self._pages, 1), self.notes, spacing=6))

        self.tabs.currentChanged.connect(self._turn_page)
        self.with_sketches.toggled.connect(self._redraw)
        self.plot.clicked.connect(self._follow_click)
        self.plot.stepped.connect(self._step)

    @property
    def found(self) -> Comparison | None:
        return self.plot.figure.found if self.plot.figure else None

    def clear(self) -> None:
        self.plot.show_figure(None)

    def show_figure(self, figure: ComparisonFigure) -> None:
        """Where the groups are the same, their old portraits stay until the new ones come."""
        old, found = self.plot.figure, figure.found
        is_alike = old is not None and old.found.groups.values == found.groups.values
        figure.portraits = old.portraits if old and is_alike else None
        figure.with_sketches = self.with_sketches.isChecked()
        self.plot.show_figure(figure, keep_view=is_alike)
        self._session.restrict_selection(found.ids, source=self.plot)
        self._turn_page()

    def show_portraits(self, portraits: list[Portrait]) -> None:
        if self.plot.figure:
            self.plot.figure.portraits = portraits
            self._redraw()

    def end_portraits(self) -> None:
        """None are coming, if they have not come."""
        if self.plot.figure and self.plot.figure.portraits is None:
            self.show_portraits([])

    def export(self) -> None:
        export_view(self.plot, self._session)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        figure = self.plot.figure
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.plot.hasFocus() and figure and figure.marked is not None:
            self._browse(Target(figure.marked))
        else:
            event.ignore()

    def _redraw(self) -> None:
        if self.plot.figure:
            self.plot.figure.with_sketches = self.with_sketches.isChecked()
            self.plot.redraw()

    def _show_notes(self) -> None:
        if figure := self.plot.figure:
            notes = [figure.found.details]
            is_cut = np.count_nonzero(figure.found.estimates.n) > _MOST_TABLE_ROWS
            if is_cut and self.tabs.currentIndex() == 1:
                notes.append(f"These are the first {_MOST_TABLE_ROWS:,} rows. Export has them all.")
            set_optional_text(self.notes, " ".join(notes))

    def _turn_page(self) -> None:
        if self.tabs.currentIndex() == 1 and self.found:
            self._fill_table(self.found)
        self._pages.setCurrentIndex(self.tabs.currentIndex())
        self.with_sketches.setVisible(self.tabs.currentIndex() == 0)
        self._show_notes()

    def _fill_table(self, found: Comparison) -> None:
        """A new one each time, as the columns depend on the question."""
        question, whole = found.question, "{:,}".format
        columns = {
            "group": Column(question.by or "Group"),
            "colour": Column(question.colour or ""),
            "value": Column(question.measure),
            "count": Column("Count", whole),
            "n": Column("n", whole),
            "units": Column("Units", whole),
            "mean": Column("Share" if found.is_shares else "Mean", found.shown),
            "low": Column("95% from", found.shown),
            "high": Column("To", found.shown),
        }
        named, rows = 2 if found.series_field else 1, []
        listed = zip(found.cells[:_MOST_TABLE_ROWS], found.rows(), strict=False)
        for (group, series), values in listed:
            names = [found.groups.name(group), found.series.name(series)][:named]
            rows.append(Row(Target(group, series if named == 2 else None), names + values[named:]))
        headed = [columns[name]._replace(wide=True) for name in found.header]
        old, self.table = self.table, Table("Comparison", headed)
        self.table.setToolTip("Double-click a row, or press Enter, for its sketches")
        self.table.fill(rows)
        self.table.activated.connect(self._follow_row)
        self._pages.addWidget(self.table)
        self._pages.removeWidget(old)
        old.deleteLater()

    def _follow_row(self, index: QModelIndex) -> None:
        self._browse(self.table.rows[index.row()].key)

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

"""The scope as a row of chips, above every view that runs on it."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from sketchstudio.collection import Among, Condition, Search, Where
from sketchstudio.errors import StudioError
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import LEFT, draw_card, draw_text, painting
from sketchstudio.gui.commands import Command
from sketchstudio.gui.fields.filter_popup import ConditionPopup, FilterPopup, ListPopup, SearchPopup
from sketchstudio.gui.fields.stale import StaleFields
from sketchstudio.gui.widgets.controls import button, plain_tip, text, tool
from sketchstudio.gui.widgets.layouts import STRETCH, row
from sketchstudio.gui.widgets.view import MARGIN, View
from sketchstudio.session import Scope, Session
from sketchstudio.wording import count

_PADDING, _CROSS, _WIDEST = 10, 26, 320


class Chip(QAbstractButton):
    removed = Signal()

    def __init__(self, condition: Condition, *, stale: bool) -> None:
        super().__init__()
        self.condition, self.stale = condition, stale
        self.title = " ".join(str(condition).split()) + (" (out of date)" if stale else "")
        self.setAccessibleName(self.title)
        self.setToolTip(plain_tip(self.title))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(_CROSS)
        self.cross = tool(f"Remove {self.title}", "close", self.removed.emit)
        self.cross.setToolTip("Remove this filter")
        self.cross.setIconSize(QSize(13, 13))
        self.cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.cross.setParent(self)

    def sizeHint(self) -> QSize:
        words = self.fontMetrics().horizontalAdvance(self.title) + 2
        return QSize(min(_PADDING + words + _CROSS, _WIDEST), 28)

    def resizeEvent(self, event: object) -> None:
        self.cross.setGeometry(self.width() - _CROSS + 1, 3, 22, 22)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Backspace:
            self.removed.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            area, edge = QRectF(self.rect()), COLOURS.accent if self.hasFocus() else None
            draw_card(painter, area, COLOURS.warm_tint if self.stale else COLOURS.tint, edge)
            draw_text(painter, area.adjusted(_PADDING, 0, -_CROSS, 0), self.title, LEFT)


class ScopeBar(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._count_job, self._stale = session.job_slot(self), session.shared(StaleFields)
        self.chips: list[Chip] = []
        self._filter = button("Filter", self.add_filter, "filter-variant")
        self._filter.setFixedHeight(30)  # so that the view does not move when a chip comes
        self._clear = tool("Remove all filters", "filter-remove-outline", self.clear)
        self._clear.setFixedHeight(30)
        self.total = text(role="muted")
        self._chip_row = row(spacing=4)
        layout = row(self._filter, self._chip_row, self._clear, STRETCH, self.total, spacing=6)
        layout.setContentsMargins(MARGIN, 8, MARGIN, 0)
        self.setLayout(layout)
        self._show_chips()
        self._stale.changed.connect(self._show_chips)
        session.scope_changed.connect(self._follow_scope)
        session.filter_requested.connect(self.filter_by)

    def commands(self) -> list[Command]:
        return [
            Command("layout", "filter", "Filter…", self.add_filter, "Ctrl+Shift+L"),
            Command("layout", "clear-filters", "Remove all filters", self.clear),
        ]

    def reset(self) -> None:
        self.total.clear()

    def refresh(self) -> None:
        where = self.session.scope.conditions
        self._count_job.cancel()
        self.total.setToolTip("")
        if where:
            self._count_job.read(lambda c, _: c.count(where), self._show, on_error=self._fail)
        else:
            self.total.setText(count(self.session.overview.sketches, "sketch"))

    def clear(self) -> None:
        scope = self.session.scope
        self.session.set_scope(Scope(order=scope.order, descending=scope.descending))

    def add_filter(self) -> None:
        self._open_fields("label", None, self._filter)

    def filter_by(self, name: str) -> None:
        if popup := self._open_fields(name, None, self._filter):
            popup.focus_editor()

    def _open_fields(self, name: str, start: Where | None, anchor: QWidget) -> FilterPopup | None:
        if name not in self.session.fields:
            return None
        if not self.isVisible():
            self.session.command_requested.emit("view-browse")
        popup = FilterPopup(self.session, self, name, start)
        popup.open_below(anchor)
        return popup

    def _edit(self, chip: Chip) -> None:
        popup: ConditionPopup
        match chip.condition:
            case Where() as where:
                if opened := self._open_fields(where.field, where, chip):
                    opened.focus_editor()
                return
            case Search() as search:
                popup = SearchPopup(self.session, self, search)
            case Among() as among:
                popup = ListPopup(self.session, self, among)
        popup.open_below(chip)

    def _remove(self, condition: Condition) -> None:
        self.session.set_scope(self.session.scope.replacing(condition, None))

    def _follow_scope(self, scope: Scope) -> None:
        if scope.conditions != tuple(chip.condition for chip in self.chips):
            self._show_chips()
            self.total.setText("Counting…")
            self.invalidate()

    def _show_chips(self) -> None:
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = [self._chip(condition) for condition in self.session.scope.conditions]
        self._clear.setVisible(len(self.chips) > 1)

    def _chip(self, condition: Condition) -> Chip:
        stale = isinstance(condition, Where) and condition.field in self._stale.names
        chip = Chip(condition, stale=stale)
        chip.clicked.connect(lambda: self._edit(chip))
        chip.removed.connect(partial(self._remove, condition))
        self._chip_row.addWidget(chip)
        return chip

    def _show(self, matching: int) -> None:
        self.total.setText(f"{matching:,} of {self.session.overview.sketches:,}")

    def _fail(self, error: StudioError) -> None:
        """Its field has just changed, which the scope will follow, or else it can be removed."""
        self.total.setText("A filter cannot be applied")
        self.total.setToolTip(plain_tip(str(error)))

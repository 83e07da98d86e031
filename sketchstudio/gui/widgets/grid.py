"""Thumbnails in rows. Only the visible ones cost anything, so a million scroll like a hundred."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from sketchstudio.arrays import Ints
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import (
    CENTRE,
    draw_card,
    draw_hint,
    draw_text,
    painting,
    use_small_font,
)
from sketchstudio.gui.cell_texts import CellTexts
from sketchstudio.gui.theme import icon
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.gui.widgets.controls import plain_tip
from sketchstudio.gui.widgets.hover import HoverReplay
from sketchstudio.session import NO_IDS, Session

GAP = 6
_CAPTION, _LINE = 18, 13
_MIDDLE = Qt.TextElideMode.ElideMiddle
_NOTCH = 120
_PLAIN = Qt.KeyboardModifier.NoModifier
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class SketchGrid(QAbstractScrollArea):
    """Sketches that leave the grid leave the selection. A hidden grid has none until it is back."""

    zoom_requested = Signal(int)
    can_be_walked = True
    """Whether the stage's arrows may move its selection."""

    def __init__(
        self, session: Session, name: str, tile: int = 104, *, captions: bool = True
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.ids = NO_IDS
        self.hint = ""
        self.directions = False
        """Show where each sketch starts, and which way it goes."""
        self.parts = False
        """Colour each sketch's parts."""
        self.captions: Mapping[int, str] = {}
        """By id, in place of the usual caption."""
        self._session = session
        self._turned, self._columns_shown = 0, 1
        self._thumbnails, self._texts = session.shared(Thumbnails), session.shared(CellTexts)
        self._caption_field = "label"
        self._tile = tile
        self._last_selected: tuple[Ints, int | None] = NO_IDS, None
        self._caption = _CAPTION if captions else 0
        self._cursor = self._anchor = -1
        self.hover = HoverReplay(session, self, self._repaint_hovered)
        self._hovered = 0
        self.viewport().setMouseTracking(True)
        self.viewport().setAutoFillBackground(False)
        self._thumbnails.ready.connect(self._repaint)
        self._texts.ready.connect(self._repaint)
        session.selection_changed.connect(self._follow_selection)
        session.opened.connect(self.clear)

    @property
    def columns(self) -> int:
        return max((self.width() - self._bar_width + GAP) // (self._tile + GAP), 1)

    def clear(self) -> None:
        self._last_selected = NO_IDS, None
        self.show_ids(NO_IDS)

    def show_ids(self, ids: Ints, *, keep_place: bool = False) -> None:
        if keep_place and self._cursor > 0 and len(ids) < len(self.ids):
            self._cursor = int(np.isin(self.ids[: self._cursor], ids).sum())
        if not keep_place or len(ids) != len(self.ids):
            self.hover.point_at(None)
        self.ids = ids
        self._session.restrict_selection(ids, source=self)
        self._lay_out()
        if not keep_place:
            self.verticalScrollBar().setValue(0)
            self._cursor = self._anchor = -1

    def select_all(self) -> None:
        self._session.select(self.ids, source=self)

    def walk_to(self, sketch_id: int) -> None:
        """Select this sketch alone, as the arrow keys would."""
        for index in np.flatnonzero(self.ids == sketch_id).tolist():
            self._go_to(index)

    def caption_with(self, field: str, captions: Mapping[int, str]) -> None:
        """Sketches that have no caption of their own show this field."""
        self._caption_field, self.captions = field, captions
        self._repaint()

    def reveal(self, index: int) -> None:
        area, bar = self.tile_area(index), self.verticalScrollBar()
        bar.setValue(int(bar.value() + min(area.top(), 0) + max(area.bottom() - self._height, 0)))

    def take_over(self, other: "SketchGrid") -> None:
        """Come on screen in its place, with its selection and at about its position."""
        session = self._session
        ids, current = session.selection, session.current
        is_its_own = session.selection_source is other
        self._last_selected = NO_IDS, None
        other.hide()
        self.show()
        self.verticalScrollBar().setValue(int(other._first // self.columns * self._pitch[1]))
        if is_its_own:
            session.select(ids, current, source=self)
            for index in np.flatnonzero(self.ids == current):
                self._cursor = self._anchor = int(index)
                self.reveal(self._cursor)

    def set_tile(self, size: int) -> None:
        first, self._tile = self._first, size
        self._columns_shown = self.columns
        self._lay_out()
        self.verticalScrollBar().setValue(int(first // self.columns * self._pitch[1]))

    def tile_area(self, index: int) -> QRectF:
        across, down = self._pitch
        line, place = divmod(index, self.columns)
        top = line * down - self.verticalScrollBar().value()
        return QRectF(round(place * across), top, int(across - GAP), down - GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self.viewport()) as painter:
            if not len(self.ids):
                draw_hint(painter, QRectF(self.viewport().rect()), self.hint)
            use_small_font(painter)
            first, down = self._first, self._pitch[1]
            visible = self.ids[first : first + (int(self._height // down) + 2) * self.columns]
            for offset, selected in enumerate(self._session.is_selected(visible)):
                if self.tile_area(first + offset).intersects(QRectF(event.rect())):
                    self._paint_tile(painter, first + offset, bool(selected))

    def showEvent(self, event: QShowEvent) -> None:
        ids, current = self._last_selected
        if len(ids) and not len(self._session.selection):
            self._session.select(ids, current, source=self)
            self._session.restrict_selection(self.ids, source=self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Opening the inspector must not push the selected sketch out of sight."""
        columns, self._columns_shown = self._columns_shown, self.columns
        bar, down = self.verticalScrollBar(), self._pitch[1]
        top = bar.value()
        is_current = 0 <= self._cursor < len(self.ids)
        in_view = is_current and -down < self._cursor // columns * down - top < self._height
        kept = self._cursor if in_view else top // down * columns
        self._lay_out()
        bar.setValue(top + (kept // self.columns - kept // columns) * down)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        self.hover.stop()
        if index is None:
            # A near miss while adding keeps the rest.
            if not event.modifiers() & (_SHIFT | _CONTROL):
                self._session.clear_selection()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._go_to(index, event.modifiers())
        elif not self._session.is_selected(self.ids[index : index + 1])[0]:
            self._go_to(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() & (_SHIFT | _CONTROL):
            self.mousePressEvent(event)
        elif self._session.selection_source is self and event.button() == Qt.MouseButton.LeftButton:
            self._session.command_requested.emit("replay")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position())
        self.hover.point_at(None if index is None else int(self.ids[index]))
        self._hovered = index or 0

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._session.menu_requested.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _CONTROL:
            # A trackpad sends one notch as many small turns.
            self._turned += event.angleDelta().y()
            if notches := int(self._turned / _NOTCH):
                self._turned -= notches * _NOTCH
                self.zoom_requested.emit(notches)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self.columns * max(int(self._height // self._pitch[1]), 1)
        key = Qt.Key
        steps: dict[int, int] = {
            **{key.Key_Left: -1, key.Key_Up: -self.columns, key.Key_PageUp: -page},
            **{key.Key_Right: 1, key.Key_Down: self.columns, key.Key_PageDown: page},
            **{key.Key_Home: -len(self.ids), key.Key_End: len(self.ids)},
        }
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.key() == key.Key_Escape:
            self._session.clear_selection()
        elif event.key() == key.Key_Space:
            self._session.command_requested.emit("replay")
        elif event.key() in steps and len(self.ids):
            target = self._position(event.key()) + steps[event.key()]
            self._go_to(min(max(target, 0), len(self.ids) - 1), event.modifiers() & _SHIFT)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            index = self._index_at(QPointF(event.pos()))
            tip = "" if index is None else self._tip(index)
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        if event.type() in (QEvent.Type.Leave, QEvent.Type.Hide, QEvent.Type.Wheel):
            self.hover.point_at(None)
        return super().viewportEvent(event)

    @property
    def _bar_width(self) -> int:
        hidden = self.verticalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        return 0 if hidden else 12

    @property
    def _height(self) -> int:
        return self.height()

    @property
    def _first(self) -> int:
        """The index of the first sketch in view."""
        return int(self.verticalScrollBar().value() // self._pitch[1]) * self.columns

    @property
    def _pitch(self) -> tuple[float, int]:
        across = (self.width() - self._bar_width + GAP) / self.columns
        return across, self._tile + self._caption + GAP

    def _follow_selection(self) -> None:
        session = self._session
        if self.isVisible():
            own = session.selection_source is self
            self._last_selected = (session.selection, session.current) if own else (NO_IDS, None)
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()

    def _repaint_hovered(self) -> None:
        self.viewport().update(self.tile_area(self._hovered).toAlignedRect())

    def _lay_out(self) -> None:
        down, bar = self._pitch[1], self.verticalScrollBar()
        bar.setRange(0, max(-(-len(self.ids) // self.columns) * down - GAP - self._height, 0))
        bar.setPageStep(self._height)
        bar.setSingleStep(down // 3)
        self._repaint()

    def _paint_tile(self, painter: QPainter, index: int, selected: bool) -> None:
        area, sketch_id = self.tile_area(index), int(self.ids[index])
        fill, edge = (COLOURS.tint, COLOURS.accent) if selected else (COLOURS.surface, None)
        draw_card(painter, area, fill, edge)
        own = self.captions.get(sketch_id, "")
        lines = own.replace(" → ", " →\n", 1).splitlines() or [""]
        side = self._tile - 8 - _LINE * (len(lines) - 1)
        square = QRectF(round(area.center().x() - side / 2), area.y() + 4, side, side)
        self._paint_sketch(painter, sketch_id, square)
        if self._caption and (caption := self._caption_of(sketch_id)) is not None:
            strip = QRectF(area.x() + 4, area.bottom() - _CAPTION - 3, area.width() - 8, _CAPTION)
            is_name = not caption and self._caption_field == "label"
            if is_name:
                lines = [(self._texts.text("name", sketch_id) or "").rpartition("/")[2]]
            elif not own:
                lines = [caption or "—"]
            font = painter.font()
            font.setItalic(is_name)  # so that it is not taken for a label
            painter.setFont(font)
            for rise, words in enumerate(reversed(lines)):
                # Shortened in the middle, so that a probability or a number at the end stays.
                fitted = painter.fontMetrics().elidedText(words, _MIDDLE, int(strip.width()))
                line = strip.translated(0, -_LINE * rise)
                draw_text(painter, line, fitted if own or is_name else words, CENTRE, COLOURS.muted)

    def _paint_sketch(self, painter: QPainter, sketch_id: int, square: QRectF) -> None:
        self._texts.text("name", sketch_id)  # so that its tooltip is ready
        excluded = self._texts.text("excluded", sketch_id) == "yes"
        painter.setOpacity(0.3 if excluded else 1)
        if not self.hover.paint(painter, sketch_id, square):
            self._thumbnails.paint(
                painter, sketch_id, square, directions=self.directions, parts=self.parts
            )
        painter.setOpacity(1)
        if excluded:
            icon("cancel", COLOURS.warm).paint(
                painter, int(square.right()) - 15, int(square.y()), 16, 16
            )

    def _caption_of(self, sketch_id: int) -> str | None:
        return self.captions.get(sketch_id) or self._texts.text(self._caption_field, sketch_id)

    def _tip(self, index: int) -> str:
        sketch_id = int(self.ids[index])
        lines = (self._texts.text(name, sketch_id) for name in ("name", "label"))
        return "\n".join(dict.fromkeys(filter(None, [*lines, self._caption_of(sketch_id)])))

    def _index_at(self, point: QPointF) -> int | None:
        across, down = self._pitch
        place = int(point.x() // across)
        index = int((point.y() + self.verticalScrollBar().value()) // down) * self.columns + place
        return index if place < self.columns and 0 <= index < len(self.ids) else None

    def _position(self, key: int) -> int:
        """Where the keyboard is. If its sketch has left the grid, the next has taken its place."""
        found = np.flatnonzero(self.ids == self._session.current)
        if len(found):
            return int(found[0])
        if self._cursor < 0 and key in (Qt.Key.Key_Down, Qt.Key.Key_PageDown):
            return -len(self.ids)
        onward: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: self.columns}
        return max(self._cursor, 0) - onward.get(key, 0)

    def _go_to(self, index: int, modifiers: Qt.KeyboardModifier = _PLAIN) -> None:
        chosen = self.ids[index : index + 1]
        if modifiers & _SHIFT and self._anchor >= 0:
            chosen = self.ids[min(self._anchor, index) : max(self._anchor, index) + 1]
        else:
            self._anchor = index
            if modifiers & _CONTROL:
                here = self.ids[self._session.is_selected(self.ids)]
                chosen = np.setxor1d(here, chosen, assume_unique=True)
        self._cursor = index
        current = self.ids[index] if self.ids[index] in chosen else None
        self._session.select(chosen, current, source=self)
        self.reveal(index)


class SketchStrip(SketchGrid):
    """Rows that never scroll: the first that fit, or with `spread` an even sample of them all.

    One that `grows` takes more than its `rows` where there is room.
    """

    def __init__(
        self,
        session: Session,
        name: str,
        tile: int,
        rows: int = 1,
        *,
        captions: bool = False,
        spread: bool = False,
        grows: bool = False,
    ) -> None:
        super().__init__(session, name, tile, captions=captions)
        self.all_ids = NO_IDS
        self._spread = spread
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(tile, rows * self._pitch[1] - GAP)
        if not grows:
            self.setMaximumHeight(self.minimumHeight())

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.minimumHeight())

    def show_ids(self, ids: Ints, *, keep_place: bool = False) -> None:
        self.all_ids, room = ids, (self.height() + GAP) // self._pitch[1] * self.columns
        if self._spread and len(ids) > room:
            ids = ids[np.linspace(0, len(ids) - 1, room).astype(int)]
        super().show_ids(ids[:room], keep_place=keep_place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_ids(self.all_ids, keep_place=True)

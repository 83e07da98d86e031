"""One style: its typical sketch, its average, its name and its members."""

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from sketchstudio.analysis.traits import Portrait
from sketchstudio.arrays import Ints, Pixels
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.painting import (
    CENTRE,
    draw_card,
    draw_picture,
    draw_text,
    painting,
    use_small_font,
)
from sketchstudio.gui.theme import icon
from sketchstudio.gui.thumbnails import Thumbnails
from sketchstudio.gui.widgets.controls import ElidedLabel, set_optional_text, text, tool
from sketchstudio.gui.widgets.grid import GAP, SketchStrip
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.wording import count

_TILE = 58
_LARGE = 2 * _TILE + GAP


class CaptionedPicture(QWidget):
    """A captioned picture: of a sketch that can be clicked, or of an average."""

    def __init__(self, session: Session, caption: str, sketch_id: int | None = None) -> None:
        super().__init__()
        self.setAccessibleName(caption)
        self.setFixedSize(_LARGE - 14, _LARGE)
        self._session, self._sketch_id = session, sketch_id
        self.directions = False
        self.average: Pixels | None = None
        session.shared(Thumbnails).ready.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            square = QRectF(4, 3, self.width() - 8, self.width() - 8)
            if self._sketch_id is not None:
                self._session.shared(Thumbnails).paint(
                    painter, self._sketch_id, square, directions=self.directions
                )
            elif self.average is not None:
                draw_picture(painter, square, self.average)
            use_small_font(painter)
            draw_text(
                painter,
                QRectF(0, self.height() - 20, self.width(), 18),
                self.accessibleName(),
                CENTRE,
                COLOURS.muted,
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._sketch_id is not None:
            self._session.select([self._sketch_id], source=self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._session.selection_source is self:
            self._session.command_requested.emit("replay")


class StyleRow(QFrame):
    named = Signal(str)

    def __init__(
        self,
        session: Session,
        title: str,
        colour: QColor,
        ids: Ints,
        total: int,
        *,
        directions: bool,
    ) -> None:
        super().__init__()
        self.ids = ids
        self.name = TextField(f"Name of {title}", placeholder=f"{title}: name it")
        self.name.setFixedWidth(_LARGE * 2 - 50)
        self.name.editingFinished.connect(self.commit_name)
        self.words = ElidedLabel(role="muted")
        self.members = SketchStrip(
            session, f"{title}, from typical to odd", _TILE, rows=2, spread=True
        )
        self.members.show_ids(ids)
        typical = CaptionedPicture(session, "Most typical", int(ids[0]))
        self.members.directions = typical.directions = directions
        self._average = CaptionedPicture(session, "Average")
        dot = text()
        dot.setPixmap(icon("circle", colour).pixmap(18))

        def heading() -> str:
            return self.name.text() or title

        def replay() -> None:
            session.select(ids, source=self)
            session.command_requested.emit("replay")

        self.replay = tool("Replay them side by side", "play-box-multiple-outline", replay)
        select = tool("Select them all", "select-all", lambda: session.select(ids, source=self))
        browse = tool(
            "Show them all in Browse",
            "arrow-right",
            lambda: session.browse(ids, f"{heading()}, from typical to odd"),
        )
        share = ElidedLabel(f"{len(ids) / total:.0%} · {count(len(ids), 'sketch')}", "heading")
        header = row(
            dot, self.name, (share, 1), row(self.replay, select, browse, spacing=0), spacing=10
        )
        pictures = row(
            typical,
            self._average,
            (self.members, 1),
            spacing=GAP,
        )
        self.setLayout(column(header, self.words, pictures, spacing=4))
        self.replay.setVisible(session.overview.has_strokes)

    def portray(self, portrait: Portrait) -> None:
        self._average.average = portrait.average_ink
        self._average.update()
        set_optional_text(self.words, portrait.words)

    def show_name(self, name: str | None) -> None:
        if not self.name.isModified():
            self.name.setText(name or "")

    def commit_name(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self.named.emit(self.name.text())

"""One style: its typical sketch, its average, its name and its members."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from sketchstudio.analysis.traits import Portrait
from sketchstudio.arrays import Pixels
from sketchstudio.figures.drawing.colours import COLOURS, series
from sketchstudio.figures.drawing.painting import (
    CENTRE,
    draw_card,
    draw_picture,
    draw_text,
    painting,
    use_small_font,
)
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.controls import ElidedLabel, set_optional_text, text, tool
from sketchstudio.gui.widgets.grid import GAP, SketchStrip
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.tasks.styles import CategoryStyles, name_style
from sketchstudio.wording import count

_TILE, _TYPICAL = 58, 104
_LARGE = QSize(_TYPICAL + 4, 2 * _TILE + GAP)


class AverageInk(QWidget):
    """Looks like a captioned thumbnail."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Average")
        self.setFixedSize(_LARGE)
        self.ink: Pixels | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_card(painter, QRectF(self.rect()))
            if self.ink is not None:
                draw_picture(painter, QRectF(6, 4, _TYPICAL - 8, _TYPICAL - 8), self.ink)
            use_small_font(painter)
            strip = QRectF(0, self.height() - 21, self.width(), 18)
            draw_text(painter, strip, "Average", CENTRE, COLOURS.muted)


class StyleRow(QFrame):
    def __init__(self, session: Session, found: CategoryStyles, style: int) -> None:
        super().__init__()
        self._session, self._found, self._style = session, found, style
        self.ids = ids = found.clusters[style]
        title = f"Style {style + 1}"
        self.name = TextField(f"Name of {title}", placeholder=f"{title}: name it")
        self.name.setFixedWidth(194)
        self.name.editingFinished.connect(self.commit_name)
        self.words, self._average = ElidedLabel(role="muted"), AverageInk()
        typical = SketchStrip(session, f"Most typical of {title}", _TYPICAL, captions=True)
        typical.setFixedSize(_LARGE)
        typical.captions = {int(ids[0]): "Most typical"}
        self.members = SketchStrip(
            session, f"{title}, from typical to odd", _TILE, rows=2, spread=True
        )
        for strip in (typical, self.members):
            strip.directions = found.by_process
            strip.show_ids(ids)
        dot = text()
        dot.setPixmap(icon("circle", series(style)).pixmap(18))

        def replay() -> None:
            session.select(ids, source=self)
            session.command_requested.emit("replay")

        def browse() -> None:
            session.browse(ids, f"{self.name.text() or title}, from typical to odd")

        self.replay = tool("Replay them side by side", "play-box-multiple-outline", replay)
        tools = row(self.replay, tool("Show them all in Browse", "arrow-right", browse), spacing=0)
        share = f"{len(ids) / len(found.ids):.0%} · {count(len(ids), 'sketch')}"
        header = row(dot, self.name, (ElidedLabel(share, "heading"), 1), tools, spacing=10)
        pictures = row(typical, self._average, (self.members, 1), spacing=GAP)
        self.setLayout(column(header, self.words, pictures, spacing=4))
        self.replay.setVisible(session.overview.has_strokes)

    def portray(self, portrait: Portrait) -> None:
        self._average.ink = portrait.average_ink
        self._average.update()
        set_optional_text(self.words, portrait.words)

    def show_name(self, name: str | None) -> None:
        if not self.name.isModified():
            self.name.setText(name or "")

    def commit_name(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            found, style, name = self._found, self._style, self.name.text()
            self._session.edit(lambda c: name_style(c, found, style, name))

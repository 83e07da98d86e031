"""Naming the parts of the inspected sketch."""

import html
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel

from sketchstudio.collection import PartList
from sketchstudio.figures.drawing.colours import COLOURS
from sketchstudio.figures.drawing.elements import LegendEntry
from sketchstudio.figures.drawing.tracing import part_colour
from sketchstudio.gui.inspector.lenses import Lens
from sketchstudio.gui.inspector.viewer import Appearance
from sketchstudio.gui.widgets.controls import button, set_optional_text, tool
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.gui.widgets.text_field import TextField, is_escape, is_leaving
from sketchstudio.session import Session
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.parts import pieces_of


class PartsLens(Lens):
    """A typed name goes to the strokes that were marked, on Enter or when the user moves on."""

    title = "Parts"
    needs_strokes = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._marked: frozenset[int] = frozenset()
        self._lists: dict[str, PartList] = {}
        self._lists_job = session.job_slot(self)
        self._marked_in: int | None = None
        self._legend = PartsLegend()
        self.name = TextField("Name of the part", placeholder="wing, wheel…")
        self.name.entered.connect(self._confirm)
        self.name.installEventFilter(self)
        self._button = button("Name", self._confirm)
        self._button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        open_parts = partial(session.command_requested.emit, "open-parts")
        self._open = tool("Open in Review › Parts", "arrow-expand", open_parts)
        self.body.addWidget(self._legend)
        self.body.addLayout(row((self.name, 1), self._button, self._open))
        session.selection_changed.connect(self._move_on)
        session.closing.connect(self._move_on)

    def begin(self, sketch: Sketch) -> None:
        self._lists_job.read(lambda collection, _: collection.part_lists(), self._take_lists)
        if self._marked_in != self.sketch_id:
            self._move_on()
        self._draw()

    def pick(self, strokes: list[int], extend: bool) -> None:
        if not extend:
            self._save_typed()
        self._marked = self._marked ^ set(strokes) if extend else frozenset(strokes)
        self._marked_in = self.sketch_id
        # Also after a miss, or the name that follows would be taken for shortcuts.
        self.name.setFocus()
        if not extend:
            self.name.selectAll()
        self._draw(missed=not strokes)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_escape(event):
            self.name.reset()
            self._finish()
            return True
        if is_leaving(event) and self._save_typed():
            self._draw()
        return False

    def _take_lists(self, lists: dict[str, PartList]) -> None:
        self._lists = lists
        self.name.offer(filter(None, lists.get(self.loaded.entry.label or "", [])))
        self._draw()

    def _confirm(self) -> None:
        if self._marked:
            self._save()
            self._finish()
        else:
            self._draw(missed=True)

    def _finish(self) -> None:
        self._marked = frozenset()
        self.name.clearFocus()
        self._draw()

    def _move_on(self) -> None:
        self._save_typed()
        self._marked = frozenset()
        self.name.reset()

    def _save_typed(self) -> bool:
        typed = bool(self._marked and self.name.text().strip())
        if typed:
            self._save()
        return typed

    def _save(self) -> None:
        sketch_id, strokes, name = self._marked_in, self._marked, self.name.text()
        self._marked = frozenset()
        self.name.reset()
        if sketch_id is not None:
            self.session.edit(lambda c: c.edit.name_part(sketch_id, strokes, name))

    def _draw(self, *, missed: bool = False) -> None:
        if self.isHidden():
            return
        entry, stored = self.loaded.entry, self.sketch_id is not None
        listed = self._lists.get(entry.label or "", [])
        self._legend.explain(entry, listed)
        self.name.setEnabled(stored)
        self._button.setEnabled(bool(self._marked))
        if not stored:
            note = "Add the drawing to the collection to name its parts."
        elif self._marked:
            note = "Type a name, or leave it empty to unname."
        elif missed:
            note = "No stroke is picked. Click on the ink."
        else:
            note = "Click or lasso strokes; Shift adds more."
        self._open.setVisible(stored)
        coloured = parts_appearance(entry, listed)
        self.present(coloured._replace(marked=self._marked, pickable=stored), note)


class PartsLegend(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)

    def explain(self, entry: Entry, listed: PartList) -> None:
        keys = (
            f"<span style='color: {colour.name()}'>●</span>&nbsp;{html.escape(name)}"
            for name, colour, *_ in _key(entry, listed)
        )
        set_optional_text(self, " &nbsp; ".join(keys))


def parts_appearance(entry: Entry, listed: PartList) -> Appearance:
    """Each part has the colour of its place in `listed`."""
    pieces = pieces_of(entry.parts, entry.sketch.stroke_count)
    plain = COLOURS.faint if any(entry.parts) else COLOURS.ink
    painted = {p: part_colour(name, listed) if name else plain for p, name in pieces.items()}
    colours = [colour for piece, colour in painted.items() if piece.start == 0]
    cut = {piece: colour for piece, colour in painted.items() if not piece.is_whole}
    return Appearance(colours, pieces=cut, key=_key(entry, listed))


def _key(entry: Entry, listed: PartList) -> list[LegendEntry]:
    return [
        LegendEntry(n, part_colour(n, listed), "line") for n in listed if n and n in entry.parts
    ]

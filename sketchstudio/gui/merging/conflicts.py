"""Conflicts side by side, with who changed what, and the user's choice for each."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from sketchstudio.collection import PartList
from sketchstudio.collection.merging import Conflict, Party, Side
from sketchstudio.gui.inspector.parts import PartsLegend, parts_appearance
from sketchstudio.gui.inspector.viewer import Appearance, LoadedSketch, SketchViewer
from sketchstudio.gui.widgets.controls import ElidedLabel, button, text
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.tasks.team import as_each_has_it

_COLUMNS = [
    Column("Sketch"),
    Column("What"),
    Column("Ours", wide=True),
    Column("Theirs", wide=True),
    Column("Choice"),
]
_CHOICES = {None: "not chosen", "ours": "ours", "theirs": "theirs"}
_MOST_LETTERS = 240


class SideCard(QFrame):
    def __init__(self, title: str, action: str, key: str, choose: Callable[[], None]) -> None:
        super().__init__()
        self.viewer, self.value = SketchViewer(), text(wrap=True)
        self.viewer.setFixedSize(170, 170)
        self._legend = PartsLegend()
        self.origin = ElidedLabel(role="muted")
        self.button = button(action, choose)
        self.button.setToolTip(f"For the selected rows ({key})")
        QShortcut(QKeySequence(key), self, choose, autoRepeat=False)
        words = column(text(title, "heading"), self.origin, self.value, self._legend, STRETCH)
        words.addLayout(row(self.button, STRETCH))
        self.setLayout(row(self.viewer, (words, 1), margin=10, spacing=12))
        self.setFixedHeight(192)

    def show_side(self, side: Side, *, is_chosen: bool) -> None:
        more = "…" if len(side.text) > _MOST_LETTERS else ""
        self.value.setText(_shown(side)[:_MOST_LETTERS] + more)
        self.origin.setText(side.origin)
        self._legend.clear()
        self.setProperty("role", "note" if is_chosen else "card")
        self.style().polish(self)

    def show_drawing(self, loaded: LoadedSketch, parts: PartList) -> None:
        self.viewer.show_loaded(loaded)
        self.viewer.show_appearance(
            parts_appearance(loaded.entry, parts) if parts else Appearance()
        )
        self._legend.explain(loaded.entry, parts)


class ConflictList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot(self)
        self._conflicts: Sequence[Conflict] = ()
        self.choices: dict[Conflict, Party] = {}
        self.table = Table("Conflicts", _COLUMNS, many=True)
        self.table.chosen.connect(self._show)
        self.ours = SideCard("Ours", "Keep ours", "1", lambda: self._choose("ours"))
        self.theirs = SideCard("Theirs", "Take theirs", "2", lambda: self._choose("theirs"))
        hint = text("1 keeps ours and 2 takes theirs. Ctrl+A selects every row.", "muted")
        self.setLayout(column((self.table, 1), row((self.ours, 1), (self.theirs, 1)), hint))

    def offer(self, conflicts: Sequence[Conflict]) -> None:
        self._conflicts = conflicts
        self._fill(conflicts[0])

    def _choose(self, party: Party) -> None:
        if selected := self.table.selected_keys:
            self.choices |= dict.fromkeys(selected, party)
            listed = [each.key for each in self.table.rows]
            self._fill(listed[min(listed.index(selected[-1]) + 1, len(listed) - 1)])

    def _fill(self, current: Conflict) -> None:
        def cells(each: Conflict) -> list[str]:
            ours, theirs = (
                f"{_shown(side)}  ({side.author})" if side.author else _shown(side)
                for side in (each.ours, each.theirs)
            )
            name = (each.name or "").rpartition("/")[2]
            return [name, each.field, ours, theirs, _CHOICES[self.choices.get(each)]]

        self.table.fill([Row(each, cells(each)) for each in self._conflicts])
        self.table.show_key(current)
        self._show(current)

    def _show(self, conflict: Conflict) -> None:
        choice, cards = self.choices.get(conflict), (self.ours, self.theirs)
        self.ours.show_side(conflict.ours, is_chosen=choice == "ours")
        self.theirs.show_side(conflict.theirs, is_chosen=choice == "theirs")
        for card in cards:
            card.viewer.show_loaded(None)
            card.viewer.setVisible(conflict.id is not None)
        self._job.run(
            lambda c, _: [LoadedSketch.of(entry) for entry in as_each_has_it(c, conflict)],
            self._paint,
        )

    def _paint(self, drawings: list[LoadedSketch]) -> None:
        names = sorted({name for each in drawings for name in each.entry.parts if name})
        for card, loaded in zip((self.ours, self.theirs), drawings, strict=False):
            card.show_drawing(loaded, [*names])


def _shown(side: Side) -> str:
    return side.text or "(blank)"

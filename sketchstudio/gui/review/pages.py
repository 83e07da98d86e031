"""A page of sketches with one suggestion, accepted at once."""

import numpy as np
from PySide6.QtWidgets import QWidget

from sketchstudio.gui.widgets.controls import ElidedLabel, button, column, row
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.session.commands import label_sketches

_PAGE = 24


class Pages(QWidget):
    """The page stays as the user saw it until it is dealt with, whatever is learned meanwhile."""

    def __init__(self, session: Session, backlog: LiveBacklog) -> None:
        super().__init__()
        self._session, self._backlog = session, backlog
        self.label: str | None = None
        self._is_new = False
        self.groups = Table(
            "Suggested labels", [Column("Suggested", wide=True), Column("", "{:,}".format)]
        )
        self.groups.setFixedWidth(190)
        self.groups.chosen.connect(self._turn_to)
        self.grid = SketchGrid(session, "Sketches with this suggestion", 98, captions=False)
        self.grid.hint = "There are no suggestions to group by"
        self.accept = button("", self.accept_page, primary=True)
        self._skip = button("Skip the page", lambda: self._finish([]))
        hint = ElidedLabel("Select any that do not belong (Ctrl adds); they are skipped.", "muted")
        self.setLayout(
            row(
                self.groups,
                (column((self.grid, 1), row((hint, 1), self._skip, self.accept)), 1),
                spacing=14,
            )
        )
        session.selection_changed.connect(self._count)
        backlog.withdrawn.connect(self._clear)

    def update_from_backlog(self) -> None:
        groups = self._backlog.groups
        self.groups.fill([Row(label, (label, len(ids))) for label, ids in groups.items()])
        still_open = self.grid.ids[np.isin(self.grid.ids, self._backlog.next_up)]
        if len(still_open) and groups:
            self.grid.show_ids(still_open, keep_place=True)
            self._count()
        else:
            self._turn_to(self.label if self.label in groups else next(iter(groups), None))

    def accept_page(self) -> None:
        ids, label = self._accepted, self.label
        label_sketches(self._session, ids, label, source="model", new=self._is_new, seen=[None])
        self._finish(ids)

    @property
    def _accepted(self) -> list[int]:
        return [int(i) for i in self.grid.ids[~self._session.is_selected(self.grid.ids)]]

    def _finish(self, accepted: list[int]) -> None:
        self._backlog.skipped |= dict.fromkeys(set(self.grid.ids.tolist()) - set(accepted))
        self._backlog.drop(accepted)
        self._backlog.changed.emit()

    def _clear(self) -> None:
        self.label = None
        self.grid.clear()
        self._count()

    def _turn_to(self, label: str | None) -> None:
        self.label = label
        self.groups.show_key(label)
        self.grid.show_ids(np.array(self._backlog.groups.get(label or "", [])[:_PAGE], np.int64))
        self._count()

    def _count(self) -> None:
        label = (self.label or "")[:24].replace("&", "&&")
        self._is_new = self.label not in self._session.overview.categories
        new = "new category " if self._is_new else ""
        title = f"Accept {len(self._accepted)} as {new}“{label}”"
        self.accept.setText(title if label else "Accept")
        self.accept.setEnabled(bool(self._accepted))
        self._skip.setEnabled(len(self.grid.ids) > 0)

"""The menu of a collection's named comparisons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from sketchstudio.collection import Collection
from sketchstudio.gui.theme import icon
from sketchstudio.gui.widgets.dialogs import ask_text, confirm
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.comparing import RECOGNISABILITY, SavedComparison, saved_comparisons

_PROMPT = "Its name. The question and the filters are kept, and run on the data as it then is."


class SavedMenu(QPushButton):
    def __init__(
        self,
        session: Session,
        current: Callable[[], SavedComparison | None],
        show: Callable[[SavedComparison], object],
    ) -> None:
        super().__init__(icon("bookmark-outline"), "Saved")
        self.setToolTip("Keep this comparison by name, or run one again")
        self._session, self._current, self._show = session, current, show
        self._job = session.job_slot(self)
        self._saved: dict[str, SavedComparison] = {}
        self._menu = QMenu(self)
        self._deleting = QMenu("Delete", self)
        self.setMenu(self._menu)
        self._list({})

    def refresh(self) -> None:
        self._job.read(lambda collection, _: saved_comparisons(collection), self._list)

    def save(self) -> None:
        if (comparison := self._current()) is None:
            return
        known = (name for name, each in self._saved.items() if each == comparison)
        proposed = next(known, " by ".join(filter(None, comparison.question[:2])))
        if not (name := ask_text(self, "Save the comparison", _PROMPT, proposed)):
            return
        if self._saved.get(name, comparison) == comparison or confirm(
            self, "Save the comparison", f"Replace the comparison called {name}?", "Replace"
        ):
            self._session.store(lambda collection: comparison.save(collection, name))

    def _list(self, saved: dict[str, SavedComparison]) -> None:
        if saved == self._saved and not self._menu.isEmpty():
            return
        self._saved = saved
        self._menu.clear()
        self._deleting.clear()
        self._menu.addAction("Save this comparison…", self.save)
        self._menu.addSeparator()
        for name, comparison in saved.items():
            title = name.replace("&", "&&")
            self._menu.addAction(title, partial(self._open, comparison))
            self._deleting.addAction(title, partial(self._delete, name))
        if saved:
            self._menu.addSeparator()
            self._menu.addMenu(self._deleting)

    def _open(self, comparison: SavedComparison) -> None:
        def check(collection: Collection, _: Progress) -> None:
            """A field that has gone is reported, rather than another question answered."""
            collection.count(comparison.scope)
            for name in comparison.question.fields:
                if name != RECOGNISABILITY:
                    collection.fields().named(name)

        self._job.read(check, lambda _: self._show(comparison))

    def _delete(self, name: str) -> None:
        self._session.store(lambda collection: SavedComparison.delete(collection, name))

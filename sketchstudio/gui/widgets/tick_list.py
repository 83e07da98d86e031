"""A list to tick things in."""

from collections.abc import Container, Mapping

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

_ROW = QSize(0, 25)


class TickList(QListWidget):
    def __init__(self, name: str, titles: Mapping[str, str], ticked: Container[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.offer(titles, ticked)

    def offer(self, titles: Mapping[str, str], ticked: Container[str] = ()) -> None:
        self.clear()
        self._items = {key: QListWidgetItem(title, self) for key, title in titles.items()}
        states = Qt.CheckState
        with QSignalBlocker(self):
            for key, item in self._items.items():
                item.setSizeHint(_ROW)
                item.setCheckState(states.Checked if key in ticked else states.Unchecked)

    @property
    def ticked(self) -> list[str]:
        return [k for k, item in self._items.items() if item.checkState() == Qt.CheckState.Checked]

    def show_only(self, keys: Container[str]) -> None:
        for key, item in self._items.items():
            item.setHidden(key not in keys)

    def narrow_to(self, typed: str) -> None:
        for item in self._items.values():
            item.setHidden(typed.strip().casefold() not in item.text().casefold())

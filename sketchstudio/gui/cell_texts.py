"""The values of fields for whatever is on screen, as text, read off the window's thread."""

from collections import defaultdict

from PySide6.QtCore import QObject, QTimer, Signal

from sketchstudio.collection import Collection
from sketchstudio.session import Session
from sketchstudio.tasks.browsing import value_text

_MOST_KEPT = 50_000
_LONGEST = 300
_Texts = dict[tuple[str, int], str]


class CellTexts(QObject):
    """Painters ask as they paint and repaint on `ready`, so only what is visible is ever read."""

    ready = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot()
        self._texts: _Texts = {}
        self._older: _Texts = {}
        self._wanted: defaultdict[str, set[int]] = defaultdict(set)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)
        session.opened.connect(self._forget)
        session.data_changed.connect(lambda _: self._read_again())

    def text(self, name: str, sketch_id: int) -> str | None:
        """Empty for a blank, and None until it has been read."""
        key = name, sketch_id
        if key in self._texts:
            return self._texts[key]
        self._wanted[name].add(sketch_id)
        self._soon.start()
        return self._older.get(key)

    def _forget(self) -> None:
        self._job.cancel()
        self._texts, self._older = {}, {}
        self._wanted.clear()

    def _read_again(self) -> None:
        """The old ones stay on show until the new arrive, so that nothing flickers."""
        self._older, self._texts = self._texts or self._older, {}
        self.ready.emit()

    def _load(self) -> None:
        if self._job.is_busy:
            return
        texts, wanted, self._wanted = self._texts, self._wanted, defaultdict(set)

        def store(found: _Texts) -> None:
            texts.update(found)
            if len(texts) > _MOST_KEPT:
                self._older, self._texts = texts, {}
            self._wanted.clear()  # the repaint asks again for what is still in view
            self.ready.emit()

        self._job.run(lambda collection, _: _read(collection, wanted), store)


def _read(collection: Collection, wanted: dict[str, set[int]]) -> _Texts:
    """A field that has just been renamed or deleted is blank."""
    fields, ids = collection.fields(), sorted(set().union(*wanted.values()))
    texts = {(name, sketch_id): "" for name in wanted for sketch_id in ids}
    for name, values in collection.columns([n for n in wanted if n in fields], ids).items():
        for sketch_id, value in zip(ids, values, strict=True):
            texts[name, sketch_id] = " ".join(value_text(fields[name], value)[:_LONGEST].split())
    return texts

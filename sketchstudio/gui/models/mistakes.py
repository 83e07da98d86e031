"""Sketches shown with what one run made of them, as in "cup → mug 71%"."""

from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.gui.widgets.controls import ElidedLabel, button
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import count

_MOST_IN_A_STRIP = 400
_STALE = "Out of date: the sketches or fields that it read have changed."


def warning_of(run: Run) -> str:
    """Why its numbers cannot be trusted, if they cannot."""
    return f"{_STALE * run.stale} {run.warning}".strip()


def _captions(run: Run, ids: Ints) -> dict[int, str]:
    return dict(zip(ids.tolist(), run.mistake_captions(ids), strict=True))


class MistakeStrip(QWidget):
    def __init__(self, session: Session, name: str, tile: int, *, grows: bool = False) -> None:
        super().__init__()
        self._session, self._job = session, session.job_slot(self)
        self._shown: tuple[Run, str] | None = None
        self.title = ElidedLabel()
        self.sketches = SketchStrip(session, name, tile, captions=True, grows=grows)
        self.all = button("Show all", self._browse)
        self.setLayout(column(row((self.title, 1), self.all), (self.sketches, 1), spacing=4))

    def show_sketches(
        self, run: Run, ids: Ints, title: str, if_none: str = "There are none"
    ) -> None:
        self._shown = run, title
        self.title.setText(f"{title}: {count(len(ids), 'sketch')}")
        self.sketches.hint = if_none
        self.sketches.captions = _captions(run, ids[:_MOST_IN_A_STRIP])
        self.sketches.show_ids(ids)
        self.all.setEnabled(len(ids) > 0)

    def _browse(self) -> None:
        if self._shown:
            (run, title), ids = self._shown, self.sketches.all_ids
            self._job.run(
                lambda *_: _captions(run, ids),
                lambda captions: self._session.browse(ids, title, captions=captions),
            )

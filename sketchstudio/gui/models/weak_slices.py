"""Where one run fails most, each slice a click from its sketches."""

from PySide6.QtWidgets import QWidget

from sketchstudio.gui.models.mistakes import MistakeStrip
from sketchstudio.gui.widgets.controls import text, tool
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.panes import in_proportion
from sketchstudio.gui.widgets.result_pages import ResultPages
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.tasks.evaluating import Run, Slices, slices

_PERCENT = "{:.1f}".format
_COLUMNS = [
    Column("Slice", wide=True),
    Column("Sketches", "{:,}".format),
    Column("Right %", _PERCENT),
    Column("95% interval"),
    Column("The rest %", _PERCENT),
]


class WeakSlices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._run: Run | None = None
        self._found: Slices | None = None
        self.table = Table("Weak slices", _COLUMNS)
        self.about = text(role="muted", wrap=True)
        self.sketches = MistakeStrip(session, "Sketches of the slice", 110, grows=True)
        export = tool("Export the slices", "export-variant", lambda: self.table.export(session))
        left = panel(column((self.table, 1), row((self.about, 1), export), spacing=6))
        panes = in_proportion("slices", left, self.sketches, 0.46)
        self._pages = ResultPages(session, "chart-box-outline", panes)
        self.setLayout(column(self._pages))
        self.table.chosen.connect(self._show_slice)
        session.data_changed.connect(self._forget)

    def show_run(self, run: Run) -> None:
        if run is not self._run:
            if self._found is None or self._found.run is not run:
                self._pages.say("Looking for weak slices…")
            self._run = run
            self._pages.job.read(
                lambda c, progress: slices(c, run, progress=progress),
                self._show,
                on_error=lambda error: self._pages.say("No slices", str(error)),
            )

    def _forget(self, _: object) -> None:
        """Any edit may have changed a field, without making the run stale."""
        self._run = None

    def _show(self, found: Slices) -> None:
        rows = []
        for each in found.slices:
            interval = f"{100 * each.low:.1f} to {100 * each.high:.1f}"
            values = str(each), len(each.ids), 100 * each.accuracy, interval, 100 * each.rest
            rows.append(Row(str(each), values))
        self._found = found
        self.table.fill(rows)
        self.about.setText(found.details)
        if rows:
            [key] = self.table.selected_keys or [rows[0].key]
            self.table.show_key(key)
            self._show_slice(key)
            self._pages.show_result()
        else:
            self._pages.say("No slice has clearly more mistakes than the rest", found.details)

    def _show_slice(self, title: str) -> None:
        if found := self._found:
            ids = next(each.ids for each in found.slices if str(each) == title)
            self.sketches.show_sketches(found.run, ids, title)

"""What to compare an audit's finding with."""

import numpy as np
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.gui.widgets.controls import ElidedLabel
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.session import NO_IDS, Session
from sketchstudio.tasks.reviewing import Finding, OpenFindings, examples_of


class Evidence(QWidget):
    """Examples of its label and of the suggested one, or the sketch that it copies."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot(self)
        self.finding: Finding | None = None
        self._found: OpenFindings | None = None
        self._titles = [ElidedLabel(role="muted"), ElidedLabel(role="muted")]
        self.strips = [
            SketchStrip(session, name, 72)
            for name in ("Examples of its label, or its original", "Examples of the suggestion")
        ]
        self._sides = [
            panel(column(title, strip, spacing=4))
            for title, strip in zip(self._titles, self.strips, strict=True)
        ]
        self.setLayout(row(*((side, 1) for side in self._sides), spacing=18))

    def explain(self, finding: Finding | None, found: OpenFindings | None) -> None:
        if finding == self.finding and found is self._found:
            return
        is_another = finding != self.finding
        self.finding, self._found = finding, found
        self._job.cancel()
        self._sides[1].setVisible(finding is not None and finding.pair is not None)
        if is_another:
            self._show([NO_IDS, NO_IDS])
        if finding is None or found is None:
            self._titles[0].clear()
        elif finding.twin:
            self._titles[0].setText(f"It copies {finding.suggested}, which stays")
            self._show([np.array([finding.twin]), NO_IDS])
        else:
            self._titles[0].setText(f"Typical of its label, {finding.label}" * bool(finding.label))
            self._titles[1].setText(f"Typical of {finding.suggested}")
            labels = finding.label, finding.suggested
            self._job.run(lambda c, _: [examples_of(c, each, found) for each in labels], self._show)

    def _show(self, groups: list[Ints]) -> None:
        for strip, ids in zip(self.strips, groups, strict=True):
            strip.show_ids(ids)

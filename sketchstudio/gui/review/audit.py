"""The audit's findings, worst first, each to accept or dismiss."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from sketchstudio.arrays import Ints
from sketchstudio.collection import INCLUDED, Collection, Where
from sketchstudio.gui.commands import Command
from sketchstudio.gui.painting import RIGHT
from sketchstudio.gui.widgets.controls import ElidedLabel, button, column, panel, row, text, tool
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.gui.widgets.view import EmptyState, View
from sketchstudio.session import Session
from sketchstudio.tasks import auditing
from sketchstudio.tasks.auditing import KINDS, Audit, Finding

_COLUMNS = [
    Column("Sketch", wide=True),
    Column("Label"),
    Column("Suggested"),
    Column("Score", "{:.2f}".format),
]
_WORDS = {  # the tab, what accepting does, and what the score is
    "label": ("Doubtful labels", "Relabel (A)", "how firmly a model rejects the label"),
    "duplicate": ("Duplicates", "Exclude the copy (A)", "how alike the inks are; 1 is the same"),
    "outlier": ("Outliers", "Exclude (A)", "how far it lies from its category"),
}
_ABOUT = "Finds likely wrong labels, duplicates and outliers, and lists the worst first."


class AuditPanel(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._findings_job = session.job_slot(self)
        self._compared_job = session.job_slot(self)
        self.findings: list[Finding] = []
        self._judged: set[Finding] = set()
        self.features = FeatureChoice(session, automatic=True)
        self.runner = button("Run the audit", self.run, "play", primary=True)
        self._start = button("Run the audit", self.run, primary=True)
        self._method, self._comparison = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._stale = text(
            "Out of date: sketches or labels have changed. Run the audit again.", "warning"
        )
        self.kinds = QTabBar(drawBase=False, expanding=False)
        self.kinds.setAccessibleName("Kind of finding")
        for kind in KINDS:
            self.kinds.addTab(_WORDS[kind][0])
        self.table = Table("Audit", _COLUMNS, many=True)
        self._score_note = ElidedLabel(role="muted")
        self._score_note.setAlignment(RIGHT)
        self.compared = SketchStrip(
            session, "The sketch and what to compare it with", 112, captions=True
        )
        self.compared.hint = "Nothing of this kind is left"
        self.accept = button("", lambda: self._judge(auditing.accept), primary=True)
        self.dismiss = button("Dismiss (D)", lambda: self._judge(auditing.dismiss))
        export = tool("Export these findings", "export-variant", lambda: self.table.export(session))
        verdicts = row((self._comparison, 1), self.dismiss, self.accept)
        self._pages = QStackedWidget()
        self._pages.addWidget(
            EmptyState("clipboard-check-outline", "No audit yet", _ABOUT, self._start)
        )
        self._pages.addWidget(
            panel(
                column(
                    self._stale,
                    row(self.kinds, (self._score_note, 1), export),
                    (self.table, 1),
                    self.compared,
                    verdicts,
                )
            )
        )
        self.setLayout(column(row(self.runner, self.features, (self._method, 1)), (self._pages, 1)))
        for key, action in (("A", self.accept), ("D", self.dismiss)):
            QShortcut(
                QKeySequence(key),
                self,
                action.click,
                context=Qt.ShortcutContext.WidgetWithChildrenShortcut,
            )
        self.kinds.currentChanged.connect(lambda: self._list(0))
        self.table.chosen.connect(lambda _: self._inspect())
        self.table.clicked.connect(lambda _: self._inspect())
        session.selection_changed.connect(self._enable_verdicts)

    def commands(self) -> list[Command]:
        return [Command("analyse", "audit", "Run the audit", self.runner.click, view="review")]

    def take_focus(self) -> None:
        self.table.setFocus()

    def reset(self) -> None:
        self._show(None)

    def refresh(self) -> None:
        self._findings_job.read(lambda collection, _: auditing.saved_audit(collection), self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._inspect()

    def run(self) -> None:
        features = self.features.value
        self._set_running(True)
        self.session.start(
            "Auditing",
            lambda collection, progress: auditing.audit(collection, features, progress),
            lambda _: self.session.refresh(),
            on_end=lambda: self._set_running(False),
        )

    def _set_running(self, running: bool) -> None:
        for each in (self.runner, self._start):
            each.setEnabled(not running)
            each.setText("Auditing…" if running else "Run the audit")

    def _show(self, audit: Audit | None) -> None:
        self.findings = audit.findings if audit else []
        self._method.setText(audit.method if audit else "")
        self._stale.setVisible(bool(audit and audit.stale))
        self._pages.setCurrentIndex(int(audit is not None))
        restored = [each for each in self.findings if each in self._judged]
        self._judged = self._judged.difference(restored) if audit else set()
        if restored:  # by undo, so the cursor goes back too
            self.kinds.setCurrentIndex(KINDS.index(restored[0].kind))
        self._list(self.table.currentIndex().row(), restored[0] if restored else None)

    def _list(self, place: int, wanted: Finding | None = None) -> None:
        for index, kind in enumerate(KINDS):
            self.kinds.setTabText(
                index, f"{_WORDS[kind][0]} ({sum(f.kind == kind for f in self.findings):,})"
            )
        kind = KINDS[self.kinds.currentIndex()]
        self.table.fill(
            [
                Row(f, (f.name, f.label, f.suggested, f.score))
                for f in self.findings
                if f.kind == kind
            ]
        )
        self.accept.setText(_WORDS[kind][1])
        self._score_note.setText(f"Score: {_WORDS[kind][2]}")
        rows = self.table.rows
        if wanted:
            self.table.show_key(wanted)
        elif rows and not self.table.selected_keys:
            self.table.show_key(rows[min(max(place, 0), len(rows) - 1)].key)
        if wanted or self.session.selection_source is not self.compared:
            self._inspect()
        self._enable_verdicts()

    def _enable_verdicts(self) -> None:
        """Only while the inspector shows the sketches that a verdict would reach."""
        ids = sorted({each.id for each in self.table.selected_keys})
        for each in (self.accept, self.dismiss):
            each.setEnabled(bool(ids) and np.array_equal(ids, self.session.selection))

    def _inspect(self) -> None:
        chosen = self.table.selected_keys
        if not self.isVisible():
            return
        ids = list(dict.fromkeys(each.id for each in chosen))
        if (
            sorted(ids) != self.session.selection.tolist()
            or self.session.selection_source is not self.table
        ):
            self.session.select(ids, source=self.table)
        if not chosen:
            self._compared_job.cancel()
            self.compared.clear()
            self._comparison.clear()
            return
        finding = chosen[0]
        if finding.id not in self.compared.all_ids[:1]:
            self.compared.show_ids(np.array([finding.id]))
        like = finding.suggested if finding.kind == "label" else finding.label
        self._comparison.setText(
            "The copy, then the original"
            if finding.twin
            else f"This sketch, then some labelled {like}"
        )

        def company(collection: Collection, _: object) -> Ints:
            others = (
                np.array([finding.twin])
                if finding.twin
                else collection.ids([Where("label", "=", like), INCLUDED])[:20]
            )
            return np.array([finding.id, *others[others != finding.id]])

        self._compared_job.run(company, self.compared.show_ids)

    def _judge(self, verdict: Callable[[Collection, Sequence[Finding]], object]) -> None:
        if chosen := self.table.selected_keys:
            place, judged = self.table.selectionModel().selection().first().top(), set(chosen)
            self.session.edit(lambda collection: verdict(collection, chosen))
            self._judged |= judged
            self.findings = [each for each in self.findings if each not in judged]
            self._list(place)
            self.table.setFocus()

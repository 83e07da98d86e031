"""The audit's findings as pages of sketches, worst first, to accept or dismiss."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabBar

from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.evidence import Evidence
from sketchstudio.gui.review.page_grid import MOST_ON_A_PAGE, PageGrid
from sketchstudio.gui.review.queue_view import QueueView
from sketchstudio.gui.widgets.controls import ElidedLabel, button, text, tool
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.layouts import STRETCH, column, row
from sketchstudio.gui.widgets.table import save_table
from sketchstudio.session import Session
from sketchstudio.session.queue import Queue, Turn
from sketchstudio.tasks import reviewing
from sketchstudio.tasks.reviewing import KINDS, Finding, OpenFindings, open_findings
from sketchstudio.wording import percent

Verdict = Callable[[Collection, Sequence[Finding]], object]
_WORDS = {  # the tab, and what accepting does
    "label": ("Doubtful labels", "Relabel"),
    "duplicate": ("Duplicates", "Exclude"),
    "outlier": ("Outliers", "Exclude"),
}
_ABOUT = "Finds likely wrong labels, duplicates and outliers, and shows the worst first."
_TILE = 100


class AuditPanel(QueueView):
    """A and D judge the selected findings. Enter and Shift+D judge the page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Queue(lambda ids: Turn(ids[:MOST_ON_A_PAGE]), revisits=False))
        self._findings_job = session.job_slot(self)
        self.found: OpenFindings | None = None
        self._judged: set[tuple[str, int]] = set()
        self._place = 0
        self.features = FeatureChoice(session, automatic=True)
        self.runner = button("Run the audit", self.run, "play")
        self._start = button("Run the audit", self.run, primary=True)
        self._method = ElidedLabel(role="muted")
        self._stale = text("Out of date: sketches or labels have changed.", "warning")
        self.kinds = QTabBar(drawBase=False, expanding=False)
        self.kinds.setAccessibleName("Kind of finding")
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for kind in KINDS:
            self.kinds.addTab(_WORDS[kind][0])
        self._export = tool("Export these findings", "export-variant", self._save)
        self.grid = PageGrid(session, "Findings", _TILE)
        self.evidence = Evidence(session)
        self.accept_one = button("", lambda: self._judge(reviewing.accept, self._selected))
        self.dismiss_one = button(
            "Dismiss (D)", lambda: self._judge(reviewing.dismiss, self._selected)
        )
        self.dismiss_page = button("", lambda: self._judge(reviewing.dismiss, self._on_page))
        self.dismiss_page.setToolTip("Shift+D")
        for key, each in (
            ("A", self.accept_one),
            ("D", self.dismiss_one),
            ("Shift+D", self.dismiss_page),
        ):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.add_key(key, each.click)
        verdicts = column(STRETCH, self.accept_one, self.dismiss_one)
        body = column((self.grid, 1), row((self.evidence, 1), verdicts, spacing=14))
        self.lay_out((body, 1), self.dismiss_page, when_empty=(self._start,))
        self.put_above(
            row(self.runner, self.features, (self._method, 1)),
            row(self.kinds, STRETCH, self._stale, self._export),
        )
        self.hint.setText("Dismiss what is fine, then accept the rest.")
        self.listen_to(self.grid)
        self.setFocusProxy(self.grid)
        self.kinds.currentChanged.connect(self._show_kind)
        self.grid.page_changed.connect(self._follow_selection)
        session.selection_changed.connect(self._follow_selection)

    @property
    def kind(self) -> str:
        return KINDS[self.kinds.currentIndex()]

    @property
    def findings(self) -> dict[int, Finding]:
        """Of the kind on show, by id."""
        return self.found.by_kind[self.kind] if self.found else {}

    def commands(self) -> list[Command]:
        return [Command("analyse", "audit", "Run the audit", self.runner.click, view="review")]

    def reset(self) -> None:
        self._judged.clear()
        self._show(None)

    def refresh(self) -> None:
        where = self.session.scope.conditions
        self._findings_job.read(lambda collection, _: open_findings(collection, where), self._show)

    def run(self) -> None:
        features, where = self.features.value, self.session.scope.conditions
        self._set_running(True)
        self.session.start(
            "Auditing",
            lambda c, progress: reviewing.audit(c, features, where=where, progress=progress),
            lambda _: self._start_afresh(),
            on_end=lambda: self._set_running(False),
        )

    def show_turn(self) -> None:
        self._place = 0

    def show_state(self) -> None:
        turn, findings = self.queue.turn, self.findings
        self.grid.captions = {i: _caption(findings[i]) for i in turn.ids if i in findings}
        self.grid.show_page(turn.ids, set(self.queue.open_ids))
        if turn.ids and not len(self.grid.ids):
            self.queue.finish(self.grid.page)
            return
        self._start.setVisible(self.found is None)
        super().show_state()
        self._keep_a_selection()

    def nothing_left(self) -> tuple[str, str]:
        if self.found is None:
            return "No audit yet", _ABOUT
        within = " within the filters" if self.session.scope.conditions else ""
        return f"No {_WORDS[self.kind][0].lower()} are left{within}", ""

    def accept(self) -> None:
        self._judge(reviewing.accept, self._on_page)

    def skip(self) -> None:
        self.queue.skip(self.grid.ids.tolist())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._keep_a_selection()

    @property
    def _selected(self) -> list[int]:
        """Only while the inspector shows the sketches that a verdict would reach."""
        return self.grid.chosen if self.session.selection_source is self.grid else []

    @property
    def _on_page(self) -> list[int]:
        return [int(sketch_id) for sketch_id in self.grid.ids]

    def _set_running(self, running: bool) -> None:
        for each in (self.runner, self._start):
            each.setEnabled(not running)
            each.setText("Auditing…" if running else "Run the audit")

    def _start_afresh(self) -> None:
        self._judged.clear()
        self.queue.clear()
        self.session.refresh()

    def _show(self, found: OpenFindings | None) -> None:
        self.found = found
        self._method.setText(found.method if found else "")
        self._stale.setVisible(bool(found and found.stale))
        for each in (self.kinds, self._export):
            each.setVisible(found is not None)
        for index, kind in enumerate(KINDS if found else ()):
            number = len(found.by_kind[kind]) if found else 0
            self.kinds.setTabText(index, f"{_WORDS[kind][0]} ({number:,})")
        undone = sorted((k, i) for k, i in self._judged if found and i in found.by_kind[k])
        self._judged.difference_update(undone)
        if undone:
            self.kinds.setCurrentIndex(KINDS.index(undone[0][0]))
        self._offer()
        if undone and undone[0][1] in self.grid.ids and self.isVisible():
            self.session.select([undone[0][1]], source=self.grid)

    def _show_kind(self) -> None:
        self.queue.clear()
        self._offer()
        if not self.kinds.hasFocus() and self.isVisible():
            self.take_focus()

    def _offer(self) -> None:
        kind = self.kind
        self.queue.offer(i for i in self.findings if (kind, i) not in self._judged)

    def _keep_a_selection(self) -> None:
        """After a verdict, the finding that takes its place."""
        if self.grid.isVisible() and len(self.grid.ids) and not len(self.session.selection):
            place = min(self._place, len(self.grid.ids) - 1)
            self.session.select(self.grid.ids[place : place + 1], source=self.grid)

    def _follow_selection(self) -> None:
        selected, verb = self._selected, _WORDS[self.kind][1]
        for each in (self.accept_one, self.dismiss_one):
            each.setEnabled(bool(selected))
        self.accept_one.setText(f"{verb} {len(selected)} (A)" if selected[1:] else f"{verb} (A)")
        self.accept_button.setText(f"{verb} all {len(self.grid.ids)}")
        self.dismiss_page.setText(f"Dismiss all {len(self.grid.ids)}")
        current = self.session.current if self.session.current in selected else None
        if self.found and current in self.findings and current is not None:
            self._place = int(np.argmax(self.grid.ids == selected[0]))
            self.evidence.explain(self.findings[current], self.found)
        elif self.evidence.finding and self.evidence.finding.id not in self.grid.ids:
            self.evidence.explain(None, None)

    def _judge(self, verdict: Verdict, ids: list[int]) -> None:
        if chosen := [self.findings[sketch_id] for sketch_id in ids]:
            self.session.edit(lambda collection: verdict(collection, chosen))
            self._judged.update((self.kind, sketch_id) for sketch_id in ids)
            self.queue.drop(ids)
            self.show_state()

    def _save(self) -> None:
        rows = [[f.name, f.label, f.suggested, f.score] for f in self.findings.values()]
        save_table(self, self.session, "Audit", ["Sketch", "Label", "Suggested", "Score"], rows)


def _caption(finding: Finding) -> str:
    if finding.kind == "label":
        return f"{finding.label} → {finding.suggested}"
    if finding.kind == "duplicate":
        return "the same ink" if finding.score == 1 else f"{percent(finding.score)} alike"
    return finding.label or ""

"""The audit's findings as pages of sketches, worst first, to accept or dismiss."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabBar

from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.evidence import Evidence
from sketchstudio.gui.review.page_grid import MOST_ON_A_PAGE, PageGrid
from sketchstudio.gui.review.queue_view import QueueView
from sketchstudio.gui.widgets.controls import ElidedLabel, button, set_optional_text, text, tool
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.panes import with_side
from sketchstudio.gui.widgets.result_pages import Message, Offer
from sketchstudio.gui.widgets.table import Column, Row, Table, save_table
from sketchstudio.session import Session
from sketchstudio.session.queue import Queue, Turn
from sketchstudio.tasks import reviewing
from sketchstudio.tasks.reviewing import KINDS, Finding, OpenFindings, Pair, by_pair, open_findings
from sketchstudio.wording import count, percent

Verdict = Callable[[Collection, Sequence[Finding]], object]
_HINTS = {
    "scribble": "Keep those that show something, then exclude the rest.",
    "label": "Select those that really are something else, and relabel them.",
    "overlap": "These two are often taken for each other.",
    "duplicate": "Keep those that are not copies, then exclude the rest.",
    "outlier": "Unlike the rest of their category. Select any that you want to exclude.",
}
_USUALLY_RIGHT = ("scribble", "duplicate")
"""Enter accepts a page of these, and dismisses any other."""
_ABOUT = "Finds scribbles, wrong labels, categories that overlap, duplicates and outliers."
_TILE = 100


class AuditPanel(QueueView):
    """A and D judge the selected findings, and Enter the page. Enter never changes a label."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Queue(self._deal, revisits=False))
        self._findings_job = session.job_slot(self)
        self.found: OpenFindings | None = None
        self._judged: set[tuple[str, int]] = set()
        self._place, self._is_new = 0, True
        self.features = FeatureChoice(session)
        self.runner = button("Run the audit", self.run, "play")
        self._method = ElidedLabel(role="muted")
        self._stale = text("Out of date: sketches or labels have changed.", "warning")
        self.kinds = QTabBar(drawBase=False, expanding=False)
        self.kinds.setAccessibleName("Kind of finding")
        self.kinds.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for kind in KINDS.values():
            self.kinds.addTab(kind.title)
        self.pairs = Table("Pairs", [Column("Pair", wide=True), Column("", "{:,}".format)])
        self.pairs.setMinimumWidth(130)
        self.pairs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.merger = button("Merge them… (M)", self._merge)
        self._export = tool("Export these findings", "export-variant", self._save)
        self.grid = PageGrid(session, "Findings", _TILE)
        self.title = ElidedLabel(role="title")
        self.evidence = Evidence(session)
        self.accept_one = button("", lambda: self._judge(reviewing.accept, self._selected))
        self.dismiss_one = button("", self._dismiss_selected)
        self.dismiss_page = button("", lambda: self._judge(reviewing.dismiss, self._on_page))
        self.dismiss_page.setToolTip("Shift+D")
        for key, each in (
            ("A", self.accept_one),
            ("D", self.dismiss_one),
            ("Shift+D", self.dismiss_page),
            ("M", self.merger),
        ):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.add_key(key, each.click)
        verdicts = column(STRETCH, self.accept_one, self.dismiss_one)
        body = column(self.title, (self.grid, 1), row((self.evidence, 1), verdicts, spacing=14))
        sides = with_side("pairs", self.pairs, panel(body), self.pairs, 240)
        above = (
            row(self.runner, self.features, (self._method, 1)),
            row(self.kinds, STRETCH, self._stale, self._export),
        )
        self.lay_out((sides, 1), self.merger, self.dismiss_page, above=above)
        self.listen_to(self.grid)
        self.setFocusProxy(self.grid)
        self.kinds.currentChanged.connect(self._show_kind)
        self.pairs.chosen.connect(self._turn_to)
        self.grid.page_changed.connect(self._follow_selection)
        session.selection_changed.connect(self._follow_selection)

    @property
    def kind(self) -> str:
        return list(KINDS)[self.kinds.currentIndex()]

    @property
    def findings(self) -> dict[int, Finding]:
        """The findings of the kind on show, by id."""
        return self.found.by_kind[self.kind] if self.found else {}

    def commands(self) -> list[Command]:
        return [Command("analyse", "audit", "Run the audit", self.runner.click, view="review")]

    def reset(self) -> None:
        self._judged.clear()
        self._show(None)

    def refresh(self) -> None:
        where = self.session.scope.conditions
        self._findings_job.read(lambda collection, _: open_findings(collection, where), self._show)

    def run(self, by: str | None = None) -> None:
        """Audit the scope, judging its labels `by` the saved run of this name if there is one."""
        features, where = self.features.value, self.session.scope.conditions
        self._set_running(True)
        self.session.start(
            "Auditing",
            lambda c, progress: reviewing.audit(
                c, features, predictions=by, where=where, progress=progress
            ),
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
        self._list_pairs()
        super().show_state()
        self._keep_a_selection()

    def nothing_left(self) -> Message:
        if self.found is None:
            offers = [Offer("Run the audit", self.run)] if self.runner.isEnabled() else []
            return Message("No audit yet" if offers else "Auditing…", _ABOUT, offers)
        within = " within the filters" if self.session.scope.conditions else ""
        title, kinds = f"{KINDS[self.kind].title}: none left{within}", list(KINDS)
        following = next((k for k in kinds if k != self.kind and self.found.by_kind[k]), None)
        if following is None:
            return Message(title)
        show = partial(self.kinds.setCurrentIndex, kinds.index(following))
        return Message(title, offers=[Offer(f"Go on to {KINDS[following].title.lower()}", show)])

    def accept(self) -> None:
        verdict = reviewing.accept if self.kind in _USUALLY_RIGHT else reviewing.dismiss
        self._judge(verdict, self._on_page)

    def skip(self) -> None:
        self.queue.skip(self._on_page)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._keep_a_selection()

    @property
    def _selected(self) -> list[int]:
        """Only while the inspector shows the sketches that a verdict would reach."""
        return self.grid.chosen if self.session.selection_source is self.grid else []

    @property
    def _on_page(self) -> list[int]:
        """An overlap is one finding, so those of its sketches that do not fit count too."""
        if self.kind == "overlap":
            return self._open_by_pair().get(self.queue.turn.topic, [])
        return [int(sketch_id) for sketch_id in self.grid.ids]

    def _open_by_pair(self) -> dict[Pair | None, list[int]]:
        findings = self.findings
        pairs = by_pair(findings[i] for i in self.queue.open_ids if i in findings)
        return {pair: [each.id for each in found] for pair, found in pairs.items()}

    def _deal(self, ids: list[int]) -> Turn:
        if self.kind != "overlap":
            return Turn(ids[:MOST_ON_A_PAGE])
        pair, ids = next(iter(self._open_by_pair().items()), (None, []))
        return Turn(ids[:MOST_ON_A_PAGE], pair)

    def _turn_to(self, pair: Pair | None) -> None:
        ids = self._open_by_pair().get(pair) or self.queue.open_ids
        self.queue.go_to(Turn(ids[:MOST_ON_A_PAGE], pair))

    def _list_pairs(self) -> None:
        is_overlap, pairs = self.kind == "overlap", self._open_by_pair()
        joint = " and " if is_overlap else " → "
        rows = [Row(pair, (joint.join(pair), len(ids))) for pair, ids in pairs.items() if pair]
        self.pairs.setVisible(bool(rows))
        everything = Row(None, ("All pairs", len(self.queue.open_ids)))
        self.pairs.fill(rows if is_overlap else [everything, *rows])
        self.pairs.show_key(pair := self.queue.turn.topic)
        set_optional_text(self.title, joint.join(pair or ()))

    def _merge(self) -> None:
        if self.kind == "overlap" and (pair := self.queue.turn.topic):
            prompt = f"Give every sketch of “{pair[0]}” and “{pair[1]}” this label:"
            if name := ask_text(self, "Merge", prompt, pair[0]):
                self._judge(lambda c, _: reviewing.merge_pair(c, pair, name), self._on_page)

    def _set_running(self, running: bool) -> None:
        self.runner.setEnabled(not running)
        self.runner.setText("Auditing…" if running else "Run the audit")
        self.show_state()

    def _start_afresh(self) -> None:
        self._judged.clear()
        self._is_new = True
        self.queue.clear()
        self.session.refresh()

    def _show(self, found: OpenFindings | None) -> None:
        is_new, self.found, self._is_new = self._is_new, found, found is None
        self._method.setText(found.method if found else "")
        self._stale.setVisible(bool(found and found.stale))
        for each in (self.kinds, self._export):
            each.setVisible(found is not None)
        for index, kind in enumerate(KINDS if found else ()):
            findings = found.by_kind[kind].values() if found else ()
            number = len(by_pair(findings) if kind == "overlap" else findings)
            self.kinds.setTabText(index, f"{KINDS[kind].title} ({number:,})")
        if found and is_new and not self.findings:
            kinds = [bool(findings) for findings in found.by_kind.values()]
            self.kinds.setCurrentIndex(kinds.index(max(kinds)))
        undone = sorted((k, i) for k, i in self._judged if found and i in found.by_kind[k])
        self._judged.difference_update(undone)
        if undone:
            self.kinds.setCurrentIndex(list(KINDS).index(undone[0][0]))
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
        selected, kind, shown = self._selected, self.kind, len(self.grid.ids)
        verb = "Relabel" if kind in ("label", "overlap") else "Exclude"
        number = f" {len(selected)}" if selected[1:] else ""
        for each in (self.accept_one, self.dismiss_one):
            each.setEnabled(bool(selected))
        self.accept_one.setText(f"{verb}{number} (A)")
        self.dismiss_one.setText(f"Keep{number} (D)")
        self.dismiss_page.setText(f"Keep all {shown}")
        on_enter = {"label": f"Keep {count(shown, 'label')}", "overlap": "Leave them apart"}
        usual = f"{'Exclude' if kind in _USUALLY_RIGHT else 'Keep'} all {shown}"
        self.accept_button.setText(on_enter.get(kind, usual))
        self.dismiss_one.setVisible(kind != "overlap")
        self.dismiss_page.setVisible(kind in _USUALLY_RIGHT)
        self.merger.setVisible(kind == "overlap")
        self.hint.setText(_HINTS[kind])
        current = self.session.current if self.session.current in selected else None
        if self.found and current in self.findings and current is not None:
            self._place = int(np.argmax(self.grid.ids == selected[0]))
            self.evidence.explain(self.findings[current], self.found)
        elif self.evidence.finding and self.evidence.finding.id not in self.grid.ids:
            self.evidence.explain(None, None)

    def _dismiss_selected(self) -> None:
        if self.kind != "overlap":
            self._judge(reviewing.dismiss, self._selected)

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
    if finding.pair:
        return f"{finding.label} → {finding.suggested}"
    if finding.kind == "duplicate":
        return "the same ink" if finding.score == 1 else f"{percent(finding.score)} alike"
    return finding.label or ""

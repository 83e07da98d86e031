"""Labelling what has no label: one by one, or a page at a time."""

from PySide6.QtWidgets import QStackedWidget

from sketchstudio.gui.commands import Command
from sketchstudio.gui.dialogs import ask_text
from sketchstudio.gui.review.pages import Pages
from sketchstudio.gui.review.queue import Queue
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, button, column, row
from sketchstudio.gui.widgets.feature_choice import siglip_is_ready
from sketchstudio.gui.widgets.view import EmptyState, View
from sketchstudio.session import Scope, Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.tasks.suggesting import OWN_LABELS
from sketchstudio.wording import count

_MODES = {"queue": "Least certain first", "pages": "Grouped by suggestion"}
_SOURCES = {
    OWN_LABELS: "Learn from my labels",
    "model": "Use Draw's model",
    "words": "Use a list of words…",
}


class Labelling(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.backlog = LiveBacklog(session)
        self.queue, self.pages = Queue(session, self.backlog), Pages(session, self.backlog)
        self.mode = Choice("Order of work", _MODES, self._show)
        self.source = Choice("Where suggestions come from", _SOURCES)
        self.source.activated.connect(self._change_source)  # also when chosen again, to edit a list
        self._source_in_use, self._words = OWN_LABELS, ""
        self._status = ElidedLabel(role="muted")
        self._again = button("Go through the skipped", self._unskip, primary=True)
        self._add = button("Add sketches…", lambda: session.command_requested.emit("add-folder"))
        self._widen = button("Remove the filters", lambda: session.set_scope(Scope()), primary=True)
        self._back = button("Back", self.queue.back, "arrow-left")
        self._done = EmptyState(
            "tag-check-outline", "", "", self._back, self._again, self._widen, self._add
        )
        self._stack = QStackedWidget()
        for page in (self._done, self.queue, self.pages):
            self._stack.addWidget(page)
        self.setLayout(column(row(self.mode, self.source, (self._status, 1)), (self._stack, 1)))
        self.backlog.changed.connect(self._show)
        session.scope_changed.connect(lambda _: self.invalidate())

    def commands(self) -> list[Command]:
        return [Command("analyse", "queue", "Label the unlabelled", self.take_focus, view="review")]

    def take_focus(self) -> None:
        self.queue.setFocus()

    def refresh(self) -> None:
        self.backlog.refresh()

    def _show(self) -> None:
        if not self.isVisible():
            return
        left, skipped = (
            self.session.overview.unlabelled,
            len(self.backlog.skipped.keys() & self.backlog.waiting),
        )
        self._status.setText(f"{left:,} unlabelled. {self.backlog.method}" if left else "")
        page = self.queue if self.mode.value == "queue" else self.pages
        starting = self.backlog.is_starting
        if not starting:
            page.update_from_backlog()
        revisiting = page is self.queue and self.queue.current is not None
        busy = not starting and (bool(self.backlog.next_up) or revisiting)
        self._stack.setCurrentWidget(page if busy else self._done)
        self._again.setVisible(skipped > 0)
        filtered_out = bool(left and self.session.scope.conditions)
        self._widen.setVisible(filtered_out and not (skipped or starting))
        self._add.setVisible(not (skipped or starting or filtered_out))
        self._back.setVisible(page is self.queue and bool(self.queue.visited))
        if starting:
            self._done.explain(
                "Working out suggestions…", "Cancel in the status bar to do without."
            )
        elif skipped:
            self._done.explain("That was the last", f"You skipped {count(skipped, 'sketch')}.")
        elif left and self.session.scope.conditions:
            self._done.explain(
                "Nothing to label within the filters",
                f"The whole collection has {count(left, 'sketch')} without a label.",
            )
        else:
            self._done.explain(
                "Nothing left to label",
                "Sketches without a label queue up here. The audit checks those that have one.",
            )

    def _unskip(self) -> None:
        self.backlog.skipped.clear()
        self.refresh()

    def _change_source(self) -> None:
        if self.source.value == "words":
            self._ask_for_words()
        else:
            self._source_in_use = self.source.value
            self.backlog.use(self.session.model if self.source.value == "model" else OWN_LABELS)

    def _ask_for_words(self) -> None:
        start = self._words or ", ".join(self.session.overview.categories)
        if siglip_is_ready(self, self.session, self._ask_for_words) and (
            words := ask_text(self, "Labels", "Two labels or more, separated by commas", start)
        ):
            self._source_in_use, self._words = "words", words
            self.backlog.use(words.split(","))
        self.source.show_value(self._source_in_use)

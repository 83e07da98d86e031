"""Labelling what has no label: by the page, one by one, or by naming clusters."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.clusters import Clusters
from sketchstudio.gui.review.one_by_one import OneByOne
from sketchstudio.gui.review.pages import Pages
from sketchstudio.gui.review.unlabelled import UnlabelledView
from sketchstudio.gui.widgets.controls import Choice, ElidedLabel
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.feature_choice import siglip_is_ready
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.view import View
from sketchstudio.session import Change, Session
from sketchstudio.session.backlog import LiveBacklog
from sketchstudio.tasks.reviewing import OWN_LABELS

_MODES = {
    "one by one": "Least certain first",
    "pages": "Grouped by suggestion",
    "clusters": "Clusters to name",
}
_SOURCES = {
    OWN_LABELS: "Learn from my labels",
    "model": "Use Draw's model",
    "words": "Use a list of words…",
}
_WORTH_PAGES = 30


class Labelling(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.backlog = LiveBacklog(session)
        self.one_by_one = OneByOne(session, self.backlog)
        self.pages = Pages(session, self.backlog)
        self.clusters = Clusters(session, self.backlog)
        self.mode = Choice("Order of work", _MODES, self._show_mode)
        self.source = Choice("Where suggestions come from", _SOURCES)
        self.source.activated.connect(self._change_source)  # also when chosen again, to edit a list
        self._source_in_use, self._words = OWN_LABELS, ""
        self._has_mode = False
        self._status = ElidedLabel(role="muted")
        self._views: list[UnlabelledView] = [self.one_by_one, self.pages, self.clusters]
        self._stack = QStackedWidget()
        for view in self._views:
            self._stack.addWidget(view)
        self.setLayout(column(row(self.mode, self.source, (self._status, 1)), (self._stack, 1)))
        self.mode.activated.connect(lambda: self.take_focus())
        self.pages.exhausted.connect(lambda: self._go_on("one by one"))
        self.clusters.exhausted.connect(lambda: self._go_on("pages"))
        session.data_changed.connect(self._choose_mode)
        self.backlog.learned.connect(self._show_status)
        self.backlog.withdrawn.connect(self._show_status)

    @property
    def shown(self) -> UnlabelledView:
        return self._views[self.mode.currentIndex()]

    def commands(self) -> list[Command]:
        return [Command("analyse", "queue", "Label the unlabelled", self.take_focus, view="review")]

    def take_focus(self) -> None:
        self.shown.take_focus()

    def reset(self) -> None:
        self._has_mode = False

    def refresh(self) -> None:
        self._show_status()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._has_mode |= self.session.overview.unlabelled > 0

    def _choose_mode(self, change: Change) -> None:
        """Until the user has seen one."""
        overview = change.after
        if overview.unlabelled and not self._has_mode:
            self._has_mode = self.isVisible()
            has_labels = overview.unlabelled < overview.sketches
            by_page = "pages" if has_labels else "clusters"
            self._go_on(by_page if overview.unlabelled >= _WORTH_PAGES else "one by one")

    def _go_on(self, mode: str) -> None:
        self.mode.setCurrentIndex(list(_MODES).index(mode))

    def _show_mode(self) -> None:
        had_focus = self._stack.isAncestorOf(self.window().focusWidget() or self)
        if self._stack.currentWidget() is self.clusters:
            self.backlog.withdraw()  # what was learned before knows none of their names
        self._stack.setCurrentWidget(self.shown)
        self.shown.invalidate()
        self._show_status()
        if had_focus:
            self.take_focus()

    def _show_status(self) -> None:
        left = self.session.overview.unlabelled
        self.mode.setVisible(left > 0)
        self.source.setVisible(left > 0 and self.shown is not self.clusters)
        method = "" if self.shown is self.clusters else self.backlog.method
        self._status.setText(f"{left:,} left. {method}" if left else "")

    def _change_source(self) -> None:
        if self.source.value == "words":
            self._ask_for_words()
        else:
            self._source_in_use = self.source.value
            self._use(self.session.model if self.source.value == "model" else OWN_LABELS)

    def _use(self, source: str | list[str]) -> None:
        self.backlog.use(source)
        self.shown.invalidate()
        self.take_focus()

    def _ask_for_words(self) -> None:
        start = self._words or ", ".join(self.session.overview.categories)
        if siglip_is_ready(self, self.session, self._ask_for_words) and (
            words := ask_text(self, "Labels", "Two labels or more, separated by commas", start)
        ):
            self._source_in_use, self._words = "words", words
            self._use(words.split(","))
        self.source.show_value(self._source_in_use)

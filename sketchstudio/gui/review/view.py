"""The tabs in which sketches are annotated and checked."""

from typing import cast

from PySide6.QtWidgets import QTabWidget

from sketchstudio.collection import Field
from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.audit import AuditPanel
from sketchstudio.gui.review.labelling import Labelling
from sketchstudio.gui.review.parts import PartsPanel
from sketchstudio.gui.review.rating.page import RatePage
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.gui.widgets.view import MARGIN, Bookmark, View
from sketchstudio.session import Session
from sketchstudio.sketch import Entry

TABS: dict[str, type[View]] = {
    "Label": Labelling,
    "Parts": PartsPanel,
    "Rate": RatePage,
    "Audit": AuditPanel,
}


class ReviewView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._job = session.job_slot(self)
        self.pages = {title: kind(session) for title, kind in TABS.items()}
        self.labelling = cast(Labelling, self.pages["Label"])
        self.parts = cast(PartsPanel, self.pages["Parts"])
        self.rating = cast(RatePage, self.pages["Rate"])
        self.audit = cast(AuditPanel, self.pages["Audit"])
        self.tabs = QTabWidget()
        for title, page in self.pages.items():
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(lambda _: self.take_focus())
        self.setLayout(column(self.tabs, margin=MARGIN))
        session.rating_requested.connect(self._rate)
        session.audit_requested.connect(self._audit_by)
        session.rating_session_changed.connect(self._follow_rating_session)

    def commands(self) -> list[Command]:
        """A tab's commands show their tab first, if they name this view."""

        def in_tab(command: Command, page: View) -> Command:
            def run() -> None:
                self.tabs.setCurrentWidget(page)
                command.run()

            return command._replace(run=run) if command.view == "review" else command

        own = [in_tab(each, page) for page in self.pages.values() for each in page.commands()]
        parts = Command("annotate", "open-parts", "Open in Parts", self._open_parts)
        return [*own, parts._replace(enabled=lambda: self.session.current is not None)]

    def bookmark(self) -> Bookmark:
        return {
            "tab": list(TABS)[self.tabs.currentIndex()],
            "parts": self.parts.work.category,
            "question": self.rating.question.value,
        }

    def resume(self, bookmark: Bookmark) -> None:
        self.parts.work.start(bookmark.get("parts"))
        self.rating.wanted = bookmark.get("question")
        self.tabs.setCurrentWidget(self.pages.get(bookmark.get("tab") or "", self.labelling))

    def take_focus(self) -> None:
        cast(View, self.tabs.currentWidget()).take_focus()

    def _show(self, page: View) -> None:
        self.tabs.setCurrentWidget(page)
        self.session.command_requested.emit("view-review")

    def _audit_by(self, run: str) -> None:
        self._show(self.audit)
        self.audit.run(run)

    def _rate(self, question: Field, rater: str) -> None:
        self._show(self.rating)
        self.rating.rate(question, rater)

    def _follow_rating_session(self) -> None:
        for index, page in enumerate(self.pages.values()):
            self.tabs.setTabEnabled(index, page is self.rating or not self.session.rating_session)

    def _open_parts(self) -> None:
        if (sketch_id := self.session.current) is None:
            return

        def show(entry: Entry) -> None:
            if entry.sketch.has_strokes:
                self.parts.open(sketch_id, entry.label)
                self._show(self.parts)
            else:
                self.session.status_message.emit("A picture has no strokes to make parts of")

        self._job.read(lambda collection, _: collection.entry(sketch_id), show)

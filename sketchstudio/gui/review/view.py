"""Label and audit."""

from PySide6.QtWidgets import QTabWidget

from sketchstudio.gui.commands import Command
from sketchstudio.gui.review.audit import AuditPanel
from sketchstudio.gui.review.labelling import Labelling
from sketchstudio.gui.widgets.controls import column
from sketchstudio.gui.widgets.view import MARGIN, View
from sketchstudio.session import Session


class ReviewView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.labelling, self.audit = Labelling(session), AuditPanel(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.labelling, "Label")
        self.tabs.addTab(self.audit, "Audit")
        self.setLayout(column(self.tabs, margin=MARGIN))

    def commands(self) -> list[Command]:
        return [
            Command("analyse", "queue", "Label the unlabelled", self.show_labelling, view="review"),
            Command("analyse", "audit", "Run the audit", self.run_audit, view="review"),
        ]

    def show_labelling(self) -> None:
        self.tabs.setCurrentWidget(self.labelling)

    def take_focus(self) -> None:
        labelling = self.tabs.currentWidget() is self.labelling
        (self.labelling.queue if labelling else self.audit.table).setFocus()

    def run_audit(self) -> None:
        self.tabs.setCurrentWidget(self.audit)
        self.audit.runner.click()

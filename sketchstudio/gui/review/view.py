"""Label and audit."""

from PySide6.QtWidgets import QTabWidget

from sketchstudio.gui.review.audit import AuditPanel
from sketchstudio.gui.review.labelling import Labelling
from sketchstudio.gui.widgets.controls import column
from sketchstudio.gui.widgets.view import MARGIN, View
from sketchstudio.gui.workspace import Workspace


class ReviewView(View):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.labelling, self.audit = Labelling(workspace), AuditPanel(workspace)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.labelling, "Label")
        self.tabs.addTab(self.audit, "Audit")
        self.setLayout(column(self.tabs, margin=MARGIN))

    def take_focus(self) -> None:
        labelling = self.tabs.currentWidget() is self.labelling
        (self.labelling.queue if labelling else self.audit.table).setFocus()

    def run_audit(self) -> None:
        self.tabs.setCurrentWidget(self.audit)
        self.audit.runner.click()

"""Asking the user for a word or a few settings, and showing long text."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from sketchstudio.errors import StudioError
from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import Action, button, set_optional_text, text
from sketchstudio.gui.widgets.layouts import Item, column
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.session import Session

_TYPING_PAUSE_MS = 150
_CHANGE_SIGNALS: dict[type[QWidget], str] = {
    QAbstractButton: "toggled",
    QComboBox: "currentIndexChanged",
    QLineEdit: "textChanged",
    QListWidget: "itemChanged",
    QPlainTextEdit: "textChanged",
    QSpinBox: "valueChanged",
}


class Dialog(QDialog):
    """Content, a line for a problem, and a row of buttons. With no `action` there is only Close."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        *content: Item | str,
        action: str | None = None,
        width: int = 400,
        cautious: bool = False,
    ) -> None:
        """A string is a paragraph. In a `cautious` dialog, a stray Enter cancels."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.problem = text(role="warning", wrap=True)
        self.problem.hide()
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if action else kinds.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        items = (text(each, wrap=True) if isinstance(each, str) else each for each in content)
        self._column = column(*items, self.problem, self.buttons, margin=16, spacing=10)
        self.setLayout(self._column)
        if action:
            self.buttons.button(kinds.Ok).setText(action)
        if cautious:
            self.buttons.button(kinds.Cancel).setDefault(True)
            self.buttons.button(kinds.Cancel).setFocus()

    def sizeHint(self) -> QSize:
        """Qt takes the height from this width, so wrapped text would otherwise leave gaps."""
        return super().sizeHint().expandedTo(self.minimumSize())

    def add_button(self, extra: QPushButton) -> None:
        self.buttons.addButton(extra, QDialogButtonBox.ButtonRole.ResetRole)

    def follow_controls(self, follow: Action) -> None:
        """Call `follow` now, and whenever one of the dialog's controls changes."""
        for kind, signal in _CHANGE_SIGNALS.items():
            for control in self.findChildren(kind):
                getattr(control, signal).connect(lambda *_: follow())
        follow()

    def allow(self, allowed: bool, problem: str = "") -> None:
        """Enable or disable the action, and show the problem if there is one."""
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(allowed)
        set_optional_text(self.problem, problem)
        if problem and self.isVisible():  # Qt does not make a window taller for wrapped text
            needed = self._column.minimumHeightForWidth(self.width())
            room = self.screen().availableGeometry().height()
            self.resize(self.width(), max(self.height(), min(needed, room)))

    def ask(self) -> bool:
        """Wait for an answer. The widgets can be read until control returns to the event loop."""
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted

    def present(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.show()


class PreviewDialog(Dialog):
    """Works out in a job what its action would do, and allows the action once that is on show."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        *content: Item,
        action: str,
        width: int = 400,
    ) -> None:
        super().__init__(parent, title, *content, action=action, width=width)
        self.job = session.job_slot(self)
        self._pause = delayed(self, _TYPING_PAUSE_MS, self.preview)
        self.finished.connect(lambda _: self._stop())
        self.allow(False)

    def preview(self) -> None:
        """Start `job` on the choices as they are now."""
        raise NotImplementedError

    def preview_soon(self) -> None:
        """A choice has changed, so what is on show no longer holds."""
        self._stop()
        self.allow(False)
        self._pause.start()

    def fail(self, error: StudioError) -> None:
        self._stop()
        self.allow(False, str(error))

    def _stop(self) -> None:
        self._pause.stop()
        self.job.cancel()


def ask_text(
    parent: QWidget, title: str, prompt: str, start: str = "", categories: Sequence[str] = ()
) -> str | None:
    field = (
        CategoryField(title, lambda: categories, "")
        if categories
        else TextField(title, placeholder="")
    )
    field.setText(start)
    field.selectAll()
    dialog = Dialog(parent, title, prompt, field, action="OK")
    field.entered.connect(dialog.accept)
    field.textChanged.connect(lambda: dialog.allow(not field.needs_choosing()))
    return (field.text().strip() or None) if dialog.ask() else None


def confirm(parent: QWidget, title: str, question: str, action: str) -> bool:
    return Dialog(parent, title, question, action=action).ask()


def show_text(parent: QWidget | None, title: str, content: str, introduction: str = "") -> None:
    """Long text that can be copied."""
    box = QPlainTextEdit(content, readOnly=True)
    box.setAccessibleName(title)
    box.setMinimumSize(640, 340)
    above = [introduction] if introduction else []
    dialog = Dialog(parent, title, *above, (box, 1))
    dialog.add_button(button("Copy", lambda: QGuiApplication.clipboard().setText(content)))
    dialog.present()

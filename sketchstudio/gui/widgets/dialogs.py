"""Asking the user for a word or a few settings, and showing long text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QPushButton, QWidget

from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import button, text
from sketchstudio.gui.widgets.layouts import Item, column
from sketchstudio.gui.widgets.text_field import TextField


class Dialog(QDialog):
    """Content above a row of buttons. With no `action` there is only Close."""

    def __init__(
        self, parent: QWidget | None, title: str, *content: Item, action: str | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(400)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if action else kinds.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if action:
            self.buttons.button(kinds.Ok).setText(action)
        self.setLayout(column(*content, self.buttons, margin=16, spacing=10))

    def add_button(self, extra: QPushButton) -> None:
        self.buttons.addButton(extra, QDialogButtonBox.ButtonRole.ResetRole)

    def allow(self, allowed: bool) -> None:
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(allowed)

    def ask(self) -> bool:
        """Wait for an answer. The widgets can be read until control returns to the event loop."""
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted

    def present(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.show()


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
    dialog = Dialog(parent, title, text(prompt, wrap=True), field, action="OK")
    field.entered.connect(dialog.accept)
    field.textChanged.connect(lambda: dialog.allow(not field.needs_choosing()))
    return (field.text().strip() or None) if dialog.ask() else None


def confirm(parent: QWidget, title: str, question: str, action: str) -> bool:
    return Dialog(parent, title, text(question, wrap=True), action=action).ask()


def show_text(parent: QWidget | None, title: str, content: str, introduction: str = "") -> None:
    """Long text that can be copied."""
    box = QPlainTextEdit(content, readOnly=True)
    box.setAccessibleName(title)
    box.setMinimumSize(640, 340)
    above = [text(introduction, wrap=True)] if introduction else []
    dialog = Dialog(parent, title, *above, (box, 1))
    dialog.add_button(button("Copy", lambda: QGuiApplication.clipboard().setText(content)))
    dialog.present()

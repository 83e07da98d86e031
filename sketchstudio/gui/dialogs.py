"""Asking the user for a file, a word or a few settings."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from sketchstudio.gui.widgets.category_field import CategoryField
from sketchstudio.gui.widgets.controls import Item, TextField, button, column, text
from sketchstudio.locations import safe_name
from sketchstudio.tasks.files import SUFFIXES

SKETCH_FILES = f"Sketches ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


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


def ask_files(parent: QWidget, title: str, kinds: str = SKETCH_FILES) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def ask_file(parent: QWidget, title: str, kinds: str = SKETCH_FILES) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, "", kinds)[0]
    return Path(name) if name else None


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def ask_save(parent: QWidget, title: str, stem: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps suffixes to their descriptions. The result has one of those suffixes."""
    filters = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, safe_name(stem) + next(iter(kinds)), ";;".join(filters)
    )
    if not name or Path(name).suffix.lower() in kinds:
        return Path(name) if name else None
    # The file dialog has not asked about replacing the name with its suffix.
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    question = f"{path.name} already exists. Replace it?"
    return path if not path.exists() or confirm(parent, title, question, "Replace") else None

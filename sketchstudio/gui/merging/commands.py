"""File › Merge, and the name that goes with each edit."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import SUFFIX
from sketchstudio.collection.author import author, set_author
from sketchstudio.collection.merging import MergeReport
from sketchstudio.gui.commands import Command
from sketchstudio.gui.merging import privacy
from sketchstudio.gui.merging.dialog import MergeDialog
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.tasks.team import merge

_ABOUT_NAMES = (
    "It is saved in the collection with each edit from now on, so that whoever merges your copy"
    " sees who changed what. Leave it empty to save no name."
)


def commands(window: QWidget, session: Session) -> list[Command]:
    def choose_file() -> None:
        kinds = f"Collections (*{SUFFIX})"
        if session.collection and (path := ask_file(window, "A colleague's copy", kinds)):
            merge_copy(window, session, path)

    return [
        Command("add", "merge", "Merge a colleague's copy…", choose_file),
        *privacy.commands(window, session),
        Command("collection", "author", "Your name…", lambda: _ask_name(window, session)),
    ]


def merge_copy(window: QWidget, session: Session, path: Path) -> None:
    if not (dialog := MergeDialog(window, session, path)).ask():
        return
    choices = dict(dialog.conflicts.choices)

    def report(done: MergeReport) -> None:
        again = {"Choose…": lambda: merge_copy(window, session, path)} if done.conflicts else {}
        holds = partial(session.can_undo, edit) if edit.step else None
        session.notify(" ".join([f"{path.name}: {done}.", *done.notes]), again, holds=holds)

    edit = session.edit_with_progress(
        "Merging", lambda c, progress: merge(c, path, prefer=choices, progress=progress), report
    )


def _ask_name(window: QWidget, session: Session) -> None:
    field = TextField("Your name", placeholder="No name")
    field.setText(author() or "")
    about = text(_ABOUT_NAMES, "muted", wrap=True)
    if Dialog(window, "Your name", field, about, action="Save").ask():
        name = field.text()
        session.store(lambda _: set_author(name))  # in turn with the edits

"""The commands for working with others: merging, sharing, erasing, and the editor's name."""

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import SUFFIX
from sketchstudio.collection.author import author, set_author
from sketchstudio.gui.commands import Command, selection_command
from sketchstudio.gui.merging.dialog import merge_copy
from sketchstudio.gui.merging.erasing import start_erasing
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.tasks.team import share

_LEFT_OUT = (
    "It has no paths, history, removed sketches, deleted fields, results, cropped-off parts or"
    " picture metadata."
)
_ABOUT_NAMES = (
    "It is saved in the collection with each edit from now on, so that whoever merges your copy"
    " sees who changed what. Leave it empty to save no name."
)


def commands(window: QWidget, session: Session) -> list[Command]:
    looking = session.job_slot(window)
    session.selection_changed.connect(looking.cancel)

    def erase_selection() -> None:
        start_erasing(window, session, looking, session.selection, session.scope.conditions)

    return [
        Command("add", "merge", "Merge a colleague's copy…", lambda: merge_copy(window, session)),
        Command("collection", "author", "Your name…", lambda: _ask_name(window, session)),
        Command("save", "share", "Save a copy to share…", lambda: _share(window, session)),
        selection_command(session, "erase-sketches", "Erase for good…", erase_selection),
    ]


def _ask_name(window: QWidget, session: Session) -> None:
    field = TextField("Your name", placeholder="No name")
    field.setText(author() or "")
    about = text(_ABOUT_NAMES, "muted", wrap=True)
    if Dialog(window, "Your name", field, about, action="Save").ask():
        name = field.text()
        session.store(lambda _: set_author(name))  # in turn with the edits


def _share(window: QWidget, session: Session) -> None:
    if session.collection is None:
        return
    stem = f"{session.collection.path.stem} to share"
    if path := ask_save(window, "Save a copy to share", stem, {SUFFIX: "Collection"}):
        session.start(
            "Saving a copy",
            lambda collection, progress: share(collection, path, progress=progress),
            lambda copy: session.notify(f"{copy}. {_LEFT_OUT}"),
            must_finish=True,
        )

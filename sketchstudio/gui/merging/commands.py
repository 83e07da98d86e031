"""The commands for working with others: merging, sharing, erasing, and the editor's name."""

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import SUFFIX, Among, Collection
from sketchstudio.collection.author import author, set_author
from sketchstudio.gui.commands import Command, selection_command
from sketchstudio.gui.merging.dialog import merge_copy
from sketchstudio.gui.settings import forget_places
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.team import ERASING_MEANS, NOT_ERASED, Erasure, erase, share
from sketchstudio.wording import count

_LEFT_OUT = (
    "It has no paths, history, removed sketches, deleted fields, results, cropped-off parts or"
    " picture metadata."
)
_ABOUT_NAMES = (
    "It is saved in the collection with each edit from now on, so that whoever merges your copy"
    " sees who changed what. Leave it empty to save no name."
)
_MOST_NAMED = 5


def commands(window: QWidget, session: Session) -> list[Command]:
    looking = session.job_slot(window)
    session.selection_changed.connect(looking.cancel)

    def start_erasing() -> None:
        ids, scope = session.selection, session.scope.conditions

        def look(collection: Collection, _: Progress) -> tuple[list[str], list[int]]:
            """The first names and, if all that passes the filters is selected, the removed."""
            is_all = bool(scope) and collection.count(scope) == collection.count(
                [*scope, Among(ids)]
            )
            removed = collection.removed_among(collection.ids_with_removed(scope)) if is_all else []
            return collection.values("name", ids[:_MOST_NAMED]), removed

        looking.read(look, lambda found: _ask_to_erase(window, session, ids, *found))

    return [
        Command("add", "merge", "Merge a colleague's copy…", lambda: merge_copy(window, session)),
        Command("collection", "author", "Your name…", lambda: _ask_name(window, session)),
        Command("save", "share", "Save a copy to share…", lambda: _share(window, session)),
        selection_command(session, "erase-sketches", "Erase for good…", start_erasing),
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


def _ask_to_erase(
    window: QWidget, session: Session, ids: Ints, names: list[str], removed: list[int]
) -> None:
    collection, what = session.collection, count(len(ids), "sketch")
    also = QCheckBox(f"Also erase {count(len(removed), 'removed sketch')} that the filters match")
    also.setChecked(True)
    dialog = Dialog(
        window,
        "Erase for good",
        text(f"Erase {what} for good?", "heading", wrap=True),
        ", ".join(names) + ("…" if len(ids) > len(names) else ""),
        text(ERASING_MEANS, "warning", wrap=True),
        text(NOT_ERASED, "muted", wrap=True),
        also,
        action="Erase",
        width=480,
        cautious=True,
    )
    also.setVisible(bool(removed))
    if not dialog.ask():
        return
    chosen = Among([*ids, *removed] if also.isChecked() else ids)

    def work(old: Collection, progress: Progress) -> tuple[Erasure, Collection]:
        return erase(old, chosen, yes=True, progress=progress), Collection(old.path)

    def reopen(done: tuple[Erasure, Collection]) -> None:
        """Open the collection anew, so that no view, filter or thumbnail keeps anything erased."""
        session.open(done[1])
        forget_places()
        session.notify(" ".join([f"{done[0]}.", *done[0].notes]))

    def start() -> None:
        if session.collection is collection:
            session.clear_selection()
            session.edit_with_progress("Erasing", work, reopen)

    session.jobs.after_long_jobs("Erasing", start)  # one could save what it had read of them

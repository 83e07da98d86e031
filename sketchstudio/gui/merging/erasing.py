"""Asking before sketches are erased for good, and then erasing them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import Among, Collection, Condition, Ids
from sketchstudio.gui.settings import forget_places
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.progress import Progress
from sketchstudio.session import JobSlot, Session
from sketchstudio.tasks.team import ERASING_MEANS, NOT_ERASED, Erasure, erase
from sketchstudio.wording import count

_MOST_NAMED = 5


def start_erasing(
    window: QWidget, session: Session, looking: JobSlot, ids: Ids, scope: Sequence[Condition] = ()
) -> None:
    def look(collection: Collection, _: Progress) -> tuple[list[str], list[int]]:
        """The first names and, if these are all that pass the filters, the removed that do."""
        is_all = bool(scope) and collection.count(scope) == collection.count([*scope, Among(ids)])
        removed = collection.removed_among(collection.ids_with_removed(scope)) if is_all else []
        return collection.values("name", ids[:_MOST_NAMED]), removed

    looking.read(look, lambda found: _ask_to_erase(window, session, ids, *found))


def _ask_to_erase(
    window: QWidget, session: Session, ids: Ids, names: list[str], removed: list[int]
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

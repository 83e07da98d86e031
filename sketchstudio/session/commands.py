"""What the menus do to the selection. Each command takes its sketches when it is given."""

from sketchstudio.collection import Ids
from sketchstudio.session.jobs import Action
from sketchstudio.session.session import Session
from sketchstudio.tasks.labelling import set_label
from sketchstudio.wording import count


def label_sketches(
    session: Session,
    ids: Ids,
    label: str | None,
    *,
    source: str = "user",
    on_error: Action | None = None,
) -> None:
    """A label that the window does not list as a category makes one, and the user is told."""
    new = label is not None and label not in session.overview.categories

    def labelled(_: None) -> None:
        if new:
            session.status_message.emit(f"“{label}” is a new category")

    session.edit(lambda c: set_label(c, ids, label, source=source, new=new), labelled, on_error)


def remove_selected(session: Session) -> None:
    ids = session.selection
    message = f"Removed {count(len(ids), 'sketch')}. Undo reverses it."
    session.edit(lambda c: c.edit.remove(ids), lambda _: session.status_message.emit(message))
    session.clear_selection()


def restore_removed(session: Session) -> None:
    session.edit(lambda collection: collection.edit.restore_removed())


def revert_selected(session: Session) -> None:
    ids = session.selection
    session.edit(lambda collection: collection.edit.revert_labels(ids))


def toggle_excluded(session: Session) -> None:
    """Excludes the selection, or includes it if all of it is excluded."""
    ids = session.selection
    session.edit(lambda c: c.edit.exclude(ids, 0 in c.distinct("excluded", ids)))

"""What the menus do to the selection. Each command takes its sketches when it is given."""

from sketchstudio.session.session import Session
from sketchstudio.wording import count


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

"""What the menus do to the selection. Each command takes its sketches when it is given."""

from sketchstudio.collection import INCLUDED, Among, Ids
from sketchstudio.session.jobs import Action
from sketchstudio.session.session import NO_IDS, Session
from sketchstudio.tasks.reviewing import set_label
from sketchstudio.wording import count


def label_sketches(
    session: Session,
    ids: Ids,
    label: str | None,
    *,
    new: bool,
    source: str = "user",
    seen: list[str | None] | None = None,
    on_error: Action | None = None,
) -> None:
    """`new` if the label was shown as a new category. `seen` are the labels that were on show."""
    labelled = session.announcing(f"“{label}” is a new category") if new else None
    session.edit(
        lambda c: set_label(c, ids, label, source=source, new=new, seen=seen), labelled, on_error
    )


def remove_selected(session: Session) -> None:
    ids = session.selection
    message = f"Removed {count(len(ids), 'sketch')}. Undo reverses it."
    session.edit(lambda c: c.edit.remove(ids), session.announcing(message))
    session.restrict_selection(NO_IDS, source=session.selection_source)


def restore_removed(session: Session) -> None:
    session.edit(lambda collection: collection.edit.restore_removed())


def revert_selected(session: Session) -> None:
    ids = session.selection
    session.edit(lambda collection: collection.edit.revert_labels(ids))


def toggle_excluded(session: Session) -> None:
    """Excludes the selection, or includes it if all of it is excluded."""
    ids = session.selection
    session.edit(lambda c: c.edit.exclude(ids, c.count([Among(ids), INCLUDED]) > 0))

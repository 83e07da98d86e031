"""Saving a note while it is being typed, without replacing text that the user has not seen."""

from sketchstudio.collection import Collection, Ids
from sketchstudio.wording import count


def revised(note: str, seen: str, typed: str) -> str:
    """`note` with the part that the user saw replaced. Whatever else it holds is kept."""
    if seen and note.endswith(seen):
        return note.removesuffix(seen) + typed
    return "\n".join(part for part in (note, typed) if part)


def revise_notes(collection: Collection, ids: Ids, seen: str, typed: str) -> None:
    stored = collection.distinct("note", ids)
    if len(stored) == 1:
        collection.edit.note(ids, revised(stored[0], seen, typed).rstrip())
        return
    notes = zip(map(int, ids), collection.column("note", ids), strict=True)
    changes = {i: {"note": revised(note, seen, typed).rstrip()} for i, note in notes}
    collection.edit.annotate(f"Note on {count(len(ids), 'sketch')}", changes)

"""Saving a note while it is being typed, without replacing text that the user has not seen."""

from sketchstudio.collection import Among, Collection, Ids, Step
from sketchstudio.wording import count


def revised(note: str, seen: str, typed: str) -> str:
    """`note` with the part that the user saw replaced. Whatever else it holds is kept."""
    if seen and note.endswith(seen):
        return note.removesuffix(seen) + typed
    added = typed.removeprefix(f"{seen}\n") if seen else typed
    return "\n".join(part for part in (note, added) if part)


def revise_notes(
    collection: Collection, ids: Ids, seen: str, typed: str, extend: Step | None = None
) -> Step | None:
    stored = list(collection.counts("note", Among(ids), most=2))
    if len(stored) == 1:
        note = revised(stored[0] or "", seen, typed).rstrip()
        return collection.edit.note(ids, note, extend=extend)
    notes = zip(map(int, ids), collection.values("note", ids), strict=True)
    changes = {i: revised(note or "", seen, typed).rstrip() for i, note in notes}
    title = f"Note on {count(len(ids), 'sketch')}"
    return collection.edit.annotate(title, {"note": changes}, extend=extend)

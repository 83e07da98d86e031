"""Notes that are being typed. One that cannot be saved is kept until it can."""

from dataclasses import dataclass

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Step
from sketchstudio.session.session import Session
from sketchstudio.tasks.annotating import revise_notes, revised


@dataclass(eq=False)
class NoteDraft:
    ids: Ints
    text: str = ""
    stored: str = ""
    """What the sketches' notes end with, as far as the user has seen."""
    step: Step | None = None
    """Further typing joins this undo step."""

    @property
    def is_saved(self) -> bool:
        return self.text.rstrip() == self.stored.rstrip()

    def catch_up(self, notes: list[str]) -> None:
        """Take in the sketches' distinct notes, keeping what has been typed meanwhile."""
        if len(notes) == 1:
            stored = notes[0]
        else:
            stored = self.stored if all(note.endswith(self.stored) for note in notes) else ""
        if stored != self.stored:
            unfinished = self.text[len(self.text.rstrip()) :] if self.text.strip() else ""
            unsaved = revised(stored, self.stored, self.text)
            self.text, self.stored = stored + unfinished if self.is_saved else unsaved, stored


class NoteDrafts:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._unsaved: dict[bytes, NoteDraft] = {}
        session.closing.connect(self._save_all)
        session.relocated.connect(self._save_all)
        session.opened.connect(self._unsaved.clear)

    def draft_for(self, ids: Ints) -> NoteDraft:
        waiting = self._unsaved.get(ids.tobytes()) if self._unsaved else None
        return waiting or NoteDraft(ids)

    def save(self, draft: NoteDraft, *, joined: bool = True) -> None:
        key, text, session = draft.ids.tobytes(), draft.text.rstrip(), self._session

        def write(collection: Collection) -> None:
            # `stored` is read and set here, so that each save follows on from the last that worked.
            if not joined:
                draft.step = None
            if text != draft.stored.rstrip():
                draft.step = revise_notes(collection, draft.ids, draft.stored, text, draft.step)
                draft.stored = text

        def saved(_: None) -> None:
            if draft.text.rstrip() == text:
                self._unsaved.pop(key, None)
                session.at_risk.pop(draft, None)

        def failed() -> None:
            session.at_risk[draft] = f"This note could not be saved:\n{draft.text}"

        self._unsaved[key] = draft
        session.edit(write, saved, failed)

    def _save_all(self) -> None:
        for draft in self._unsaved.values():
            self.save(draft)

"""Who drew each sketch: saying which field tells it, and using that field by default."""

from collections.abc import Iterator
from dataclasses import dataclass

from sketchstudio.collection import INCLUDED, LABELLED, Collection, Filter, conditions
from sketchstudio.errors import StudioError
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.task import task
from sketchstudio.wording import count


@dataclass(frozen=True, eq=False)
class Participants(Result):
    """The field that tells who drew each sketch, or None, and how many people it names."""

    participant: str | None
    people: int
    proposed: bool
    """Whether it was taken from the headings and values, and not chosen by the user."""
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        if self.participant is None:
            return "No field tells who drew each sketch"
        return f"{self.participant} tells who drew each sketch: {count(self.people, 'participant')}"

    def records(self) -> Iterator[Record]:
        yield {"participant": self.participant, "people": self.people, "proposed": self.proposed}


@task()
def participant(
    collection: Collection, field: str | None = None, *, none: bool = False
) -> Participants:
    """Say which field tells who drew each sketch. With neither option, report the present one.

    Folds, splits, intervals and tests then keep each participant's sketches together.

    field: one of your own fields.
    none: no field does, so every sketch counts as independent.
    """
    if field and none:
        raise StudioError("give a field or none, not both")
    if field is not None or none:
        collection.edit.set_participant(field or None)
    name, is_chosen = collection.participant_choice()
    if name is None:
        return Participants(None, 0, False)
    counts = collection.counts(name)
    notes = []
    if blanks := counts.pop(None, 0):
        text = f"{name} is blank for {count(blanks, 'sketch')}."
        notes.append(Note("caution", text, blanks))
    return Participants(name, len(counts), not is_chosen, tuple(notes))


def field_or_participant(collection: Collection, option: str | None) -> str | None:
    """The field that a `group` or `unit` option means: None is the participant, and "" no field."""
    if option is None:
        return collection.participant
    return collection.fields().named(option).name if option else None


def grouping_field(collection: Collection, option: str | None, where: Filter) -> str | None:
    """`field_or_participant` for folds. Labelled sketches all by one person are not grouped."""
    field = field_or_participant(collection, option)
    if field is None or option is not None:
        return field
    people = collection.counts(field, conditions(where, LABELLED, INCLUDED), most=2)
    return field if len(people) > 1 else None


def proposal_notes(collection: Collection) -> list[Note]:
    """Say which field is taken as the participant, unless the user chose it."""
    name, is_chosen = collection.participant_choice()
    if name is None or is_chosen:
        return []
    text = f"Took {name} to tell who drew each sketch, so scores and intervals count participants."
    return [Note("assumed", text)]

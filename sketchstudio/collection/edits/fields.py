"""Adding, renaming, deleting and retyping the user's fields."""

from collections.abc import Iterable, Sequence

from sketchstudio.cells import EXPECTED, TYPES, FieldType, cell_text, fits, widened_type
from sketchstudio.collection.cells import Cell
from sketchstudio.collection.edits.base import Editor, required_name
from sketchstudio.collection.facts import PARTICIPANT
from sketchstudio.collection.fields import (
    MOST_COLUMNS,
    MOST_FIELDS,
    TOO_MANY_FIELDS,
    Field,
    Fields,
    add_field,
    field_counts,
)
from sketchstudio.collection.history import Recording, Step
from sketchstudio.collection.participant import fact_naming, participant_of
from sketchstudio.errors import StudioError


class FieldEdits(Editor):
    def add_field(self, name: str, type: FieldType = "text") -> Step | None:
        """Add a blank field of type `text`, `number`, `yes/no` or `date`."""
        _check_type(type)
        with self._record(f"Add the field “{name}”") as edit:
            new_fields(edit, [name], type)
        return edit.step

    def rename_field(self, name: str, new_name: str) -> Step | None:
        """Rename one of your own fields, or a question."""
        with self._record(f"Rename the field “{name}”") as edit:
            target = field_or_question(edit, name)
            is_participant = participant_of(edit.db).field == target.name
            new_name = checked_name(edit, new_name, target)
            edit.set("name", "?", "id = ?", new_name, target.id)
            if is_participant:  # a proposal rests on the old name, and a choice quotes it
                edit.set_fact(PARTICIPANT, "", fact_naming(edit.db, Fields(edit.db)[new_name]))
        return edit.step

    def set_participant(self, name: str | None, *, extend: Step | None = None) -> Step | None:
        """Say which field tells who drew each sketch, or with None that no field does."""
        with self._record("Change the participant", extend=extend) as edit:
            field = users_field(edit, name) if name else None
            edit.set_fact(PARTICIPANT, "", fact_naming(edit.db, field))
        return edit.step

    def delete_field(self, name: str) -> Step | None:
        """Delete one of your own fields, or a question with its answers."""
        with self._record(f"Delete the field “{name}”") as edit:
            target = field_or_question(edit, name)
            if participant_of(edit.db) == (target.name, True):
                edit.set_fact(PARTICIPANT, "", None)  # or a merge would pass its name on
            edit.set("deleted", "1", "id = ?", target.id)
        return edit.step

    def change_type(self, name: str, type: FieldType) -> Step | None:
        """Refused if a value cannot be read as that type."""
        _check_type(type)
        with self._record(f"Make “{name}” {type}") as edit:
            target = users_field(edit, name)
            sql = f"SELECT DISTINCT {target.column} FROM sketch WHERE +removed = 0"
            for (cell,) in edit.db.execute(sql).fetchall():
                if not fits(cell, type):
                    raise StudioError(
                        f"{name} holds “{cell_text(cell)}”, which is not {EXPECTED[type]};"
                        " change or erase such values first"
                    )
            edit.set("type", "?", "id = ?", type, target.id)
        return edit.step


def new_fields(edit: Recording, names: Sequence[str], type: FieldType | None) -> dict[str, Field]:
    fields, added = Fields(edit.db), dict[str, tuple[str, str]]()
    shown, columns = field_counts(edit.db)
    if names and shown + len(names) > MOST_FIELDS:
        raise StudioError(f"{names[-1]}: {TOO_MANY_FIELDS}")
    lacking = columns + len(names) - MOST_COLUMNS
    spare = _undone_fields(edit)[:lacking] if lacking > 0 else []
    for given in names:
        name = required_name(given, "field")
        if fields.free_name(name) != name or name.casefold() in added:
            raise StudioError(f"there is already a field called {name}")
        if spare:
            number = _reuse(edit, spare.pop(), name, type)
        else:
            number = add_field(edit.db, name, type, deleted=True)  # what undo goes back to
        edit.set("deleted", "0", "id = ?", number)
        added[name.casefold()] = given, name
    fields = Fields(edit.db) if added else fields
    return {given: fields[name] for given, name in added.values()}


def _undone_fields(edit: Recording) -> list[int]:
    """Those that only undone steps have touched, and whose columns are therefore empty."""
    rows = edit.db.execute(
        "SELECT id FROM field WHERE kind = 'annotation' AND deleted = 1 AND source_key IS NULL"
        " AND id IN (SELECT id FROM change WHERE field = 'deleted' AND NOT after)"
        " AND NOT EXISTS (SELECT 1 FROM step CROSS JOIN change ON step = step.id WHERE NOT undone"
        " AND (change.field = 'f' || field.id"
        " OR change.field = 'deleted' AND change.id = field.id))"
    )
    return [number for (number,) in rows]


def _reuse(edit: Recording, number: int, name: str, type: FieldType | None) -> int:
    """Give an undone field's column to a new one, which no copy takes for the old."""
    for log in ("change", "merged"):
        for which in ("field = 'f' || ?", "field IN ('name', 'type', 'deleted') AND id = ?"):
            sql = f"DELETE FROM {log} WHERE step IN (SELECT id FROM step) AND {which}"
            edit.db.execute(sql, [number])
    tokens = "json_array(lower(hex(randomblob(8))))"
    sql = f"UPDATE field SET name = ?, type = ?, tokens = {tokens} WHERE id = ?"
    edit.db.execute(sql, [name, type, number])
    return number


def field_or_question(edit: Recording, name: str) -> Field:
    target = Fields(edit.db).named(name)
    return target if target.question else users_field(edit, name)


def users_field(edit: Recording, name: str) -> Field:
    target = Fields(edit.db).named(name)
    if not target.is_users:
        raise StudioError(f"{target.name} is not one of your own fields")
    return target


def widen(edit: Recording, target: Field, cells: Iterable[Cell]) -> None:
    """Give the field the type that it needs to hold these cells too."""
    edit.set("type", "?", "id = ?", widened_type(_declared_type(edit, target), cells), target.id)


def check_fits(edit: Recording, target: Field, cell: Cell) -> None:
    if _declared_type(edit, target) is None:
        widen(edit, target, [cell])
    elif not fits(cell, target.type):
        raise StudioError(f"{target.name} takes {EXPECTED[target.type]}, not “{cell_text(cell)}”")


def _declared_type(edit: Recording, target: Field) -> FieldType | None:
    (declared,) = edit.db.execute("SELECT type FROM field WHERE id = ?", [target.id]).fetchone()
    return target.type if declared else None


def _check_type(kind: FieldType) -> None:
    if kind not in TYPES:
        raise StudioError(f"{kind} is not one of the types {', '.join(TYPES)}")


def checked_name(edit: Recording, text: str, renamed: Field | None = None) -> str:
    name, fields = required_name(text, "field"), Fields(edit.db)
    if fields.free_name(name) != name and (renamed is None or fields.find(name) != renamed):
        raise StudioError(f"there is already a field called {name}")
    return name

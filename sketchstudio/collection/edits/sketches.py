"""Editing sketches' labels, tags, notes and values.

`seen` holds the values that the user was shown. If a sketch has another by now, the edit is
refused with `ConflictError`.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sketchstudio.arguments import checked
from sketchstudio.cells import cell_text, fits, is_yes
from sketchstudio.collection.adding import place
from sketchstudio.collection.cells import to_cell
from sketchstudio.collection.edits.base import Editor
from sketchstudio.collection.edits.fields import (
    check_fits,
    field_or_question,
    new_fields,
    users_field,
    widen,
)
from sketchstudio.collection.fields import Field, Fields
from sketchstudio.collection.history import Recording, Step
from sketchstudio.collection.rows import (
    AMONG,
    Ids,
    check_known,
    checked_ids,
    clean_name,
    id_list,
    pack_crop,
    pack_tags,
    split_tags,
)
from sketchstudio.errors import ConflictError, StudioError
from sketchstudio.sketch import Crop, Entry, Sketch
from sketchstudio.sketch.originals import crop_of_original
from sketchstudio.wording import count

Seen = Collection[Any] | None
_CHOSEN = f"id IN {AMONG}"


class Added(NamedTuple):
    id: int
    step: Step | None


class SketchEdits(Editor):
    def label(
        self, ids: Ids, label: str | None, *, source: str = "user", seen: Seen = None
    ) -> Step | None:
        """Label sketches, or with None unlabel them. `source` is `model` for a suggestion."""
        label = clean_name(label)
        what = _some(ids)
        with self._record(f"Label {what} “{label}”" if label else f"Unlabel {what}", ids) as edit:
            _check_seen(edit, "label", ids, seen, label)
            relabel(edit, label, source, _CHOSEN, id_list(ids))
        return edit.step

    def use_as_label(self, name: str) -> Step | None:
        """Label each sketch with its value of a field. One that has no value keeps its label."""
        with self._record(f"Use {name} as the label") as edit:
            fields = Fields(edit.db)
            source = field_or_question(edit, name)
            sql = f"SELECT id, {source.sql} FROM sketch WHERE NOT removed"
            rows = edit.db.execute(sql).fetchall()
            texts = map(cell_text, source.decoded([value for _, value in rows]))
            labels = {i: text for (i, _), text in zip(rows, texts, strict=True) if text.strip()}
            _fill(edit, fields["label"], labels)
        return edit.step

    @checked
    def accept(
        self, suggestions: Mapping[int, str], *, seen: Mapping[int, str | None] | None = None
    ) -> Step | None:
        """Label sketches, by id, with what a model suggested."""
        with self._record(
            f"Accept {count(len(suggestions), 'suggestion')}", list(suggestions)
        ) as edit:
            for sketch_id, label in suggestions.items():
                if seen is not None:
                    _check_seen(edit, "label", [sketch_id], [seen[sketch_id]], label)
                relabel(edit, label, "model", "id = ?", int(sketch_id))
        return edit.step

    def revert_labels(self, ids: Ids) -> Step | None:
        """Give sketches the labels that they were imported with."""
        with self._record(f"Revert {count(len(ids), 'label')}", ids) as edit:
            edit.set("label", "imported_label", _CHOSEN, id_list(ids))
            edit.set("label_source", "'import'", _CHOSEN, id_list(ids))
        return edit.step

    @checked
    def tag(self, ids: Ids, add: Sequence[str] = (), remove: Sequence[str] = ()) -> Step | None:
        """Give sketches the tags in `add`, and take away those in `remove`."""
        with self._record(f"Tag {_some(ids)}", ids) as edit:
            retag(edit, ids, add, remove)
        return edit.step

    def tag_groups(self, groups: Sequence[tuple[str, Ids]]) -> Step | None:
        """Give each group of sketches its own tag."""
        tagged = [number for _, ids in groups for number in ids]
        with self._record(f"Add {count(len(groups), 'tag')}", tagged) as edit:
            for tag, ids in groups:
                retag(edit, ids, [tag], [])
        return edit.step

    def note(
        self, ids: Ids, note: str, *, seen: Seen = None, extend: Step | None = None
    ) -> Step | None:
        """Replace sketches' notes."""
        if not isinstance(note, str):
            raise StudioError(f"a note must be text, not {note!r}")
        with self._record(f"Note on {_some(ids)}", ids, extend=extend) as edit:
            _check_seen(edit, "note", ids, seen, note)
            edit.set("note", "?", _CHOSEN, note, id_list(ids))
        return edit.step

    def set_value(
        self, ids: Ids, field: str, value: Any, *, seen: Seen = None, extend: Step | None = None
    ) -> Step | None:
        """Set one of the user's fields. None erases, and a value of another type is refused."""
        with self._record(f"Set {field} of {_some(ids)}", ids, extend=extend) as edit:
            target, cell = users_field(edit, field), to_cell(value)
            check_fits(edit, target, cell)
            _check_seen(edit, target.name, ids, seen, value)
            edit.set(target.column, _unless_blank(target), _CHOSEN, cell, id_list(ids))
        return edit.step

    def exclude(self, ids: Ids, excluded: bool = True) -> Step | None:
        """Keep sketches out of analyses and clean exports, or with False let them back in."""
        verb = "Exclude" if excluded else "Include"
        return self._set(f"{verb} {_some(ids)}", ids, "excluded", excluded)

    def remove(self, ids: Ids) -> Step | None:
        """Hide sketches, until they are restored. Only `erase` destroys them."""
        return self._set(f"Remove {_some(ids)}", ids, "removed", 1)

    def crop(self, ids: Ids, crop: Crop | None) -> Step | None:
        """The pictures stay whole, so None gives them back."""
        crops = dict.fromkeys(checked_ids(ids).tolist(), crop)
        return self.crop_each(crops, "Crop" if crop else "Uncrop")

    def crop_each(self, crops: Mapping[int, Crop | None], verb: str) -> Step | None:
        """Give each picture a crop of its own."""
        ids = list(crops)
        with self._record(f"{verb} {count(len(ids), 'picture')}", ids) as edit:
            stored = dict(crops)
            sql = "SELECT id, data FROM sketch JOIN drawing USING (id) WHERE original NOT NULL"
            for number, data in edit.db.execute(f"{sql} AND {_CHOSEN}", [id_list(ids)]):
                cropped = replace(Sketch.from_bytes(data), crop=crops[number])
                stored[number] = crop_of_original(cropped)
            edit.set_each("crop", "?", "id = ?", [(pack_crop(stored[each]), each) for each in ids])
        return edit.step

    def restore_removed(self) -> Step | None:
        """A field that has since been given a type which their values lack becomes text again."""
        with self._record("Restore removed sketches") as edit:
            for typed in (each for each in Fields(edit.db).users if each.type != "text"):
                sql = f"SELECT DISTINCT {typed.column} FROM sketch WHERE removed = 1"
                if not all(fits(cell, typed.type) for (cell,) in edit.db.execute(sql).fetchall()):
                    edit.set("type", "'text'", "id = ?", typed.id)
            edit.set("removed", "0", "removed = 1")
        return edit.step

    def add(self, entry: Entry) -> Added:
        """Add one sketch as an undo step, which `Collection.add` is not."""
        with self._record("Add a sketch") as edit:
            [(sketch_id, new)] = place(edit.db, [entry])
            if not sketch_id:
                raise StudioError("this drawing was erased from the collection, and stays out")
            if new:  # what undo goes back to
                edit.db.execute("UPDATE sketch SET removed = 1 WHERE id = ?", [sketch_id])
            elif entry.label:
                relabel(edit, clean_name(entry.label), entry.label_source, "id = ?", sketch_id)
            edit.set("removed", "0", "id = ?", sketch_id)
        return Added(sketch_id, edit.step)

    @checked
    def annotate(
        self,
        title: str,
        columns: Mapping[str, Mapping[int, Any]],
        *,
        extend: Step | None = None,
        origin: str | None = None,
    ) -> Step | None:
        """Give each field's sketches their own values. Fields are added and widened as needed."""
        if not all(hasattr(values, "keys") for values in columns.values()):
            raise StudioError("give each field's values by sketch id, as a dictionary or a Series")
        with self._record(title, extend=extend) as edit:
            edit.set_origin(origin)
            check_known(edit.db, [i for each in columns.values() for i in each.keys()])  # noqa: SIM118
            fields = Fields(edit.db)
            added = new_fields(edit, [name for name in columns if name not in fields], None)
            own = {}
            for name, values in columns.items():
                if (target := added.get(name) or fields[name]).is_users:
                    rows = [(to_cell(value), int(i)) for i, value in values.items()]
                    widen(edit, target, [cell for cell, _ in rows])
                    own[target.column] = _unless_blank(target), rows
                else:
                    _fill(edit, target, values)
            edit.set_cells(own)
        return edit.step

    def decide(self, title: str, kind: str, values: Mapping[str, str | None]) -> Step | None:
        """Record facts, such as a style's name or that a finding was dismissed."""
        with self._record(title) as edit:
            for key, value in values.items():
                edit.set_fact(kind, key, value)
        return edit.step

    def _set(self, title: str, ids: Ids, column: str, value: Any) -> Step | None:
        with self._record(title, ids) as edit:
            edit.set(column, "?", _CHOSEN, value, id_list(ids))
        return edit.step


def _some(ids: Ids) -> str:
    return count(len(checked_ids(ids)), "sketch")


def _check_seen(edit: Recording, name: str, ids: Ids, seen: Seen, new: Any) -> None:
    if seen is None:
        return
    target = Fields(edit.db)[name]
    sql = f"SELECT DISTINCT {target.sql}, removed FROM sketch WHERE {_CHOSEN}"
    rows = edit.db.execute(sql, [id_list(ids)]).fetchall()
    if any(removed for _, removed in rows):
        raise ConflictError(f"the {name} was not changed: a sketch has been removed meanwhile")
    allowed = {None if value == "" else value for value in (*seen, new)}
    for value in target.decoded([value for value, _ in rows]):
        if value not in allowed:
            now = "erased" if value is None else f"changed to “{value}”"
            raise ConflictError(f"the {name} was not changed: it has been {now} meanwhile")


def _fill(edit: Recording, target: Field, values: Mapping[int, Any]) -> None:
    pack: dict[str, Any] = {
        "label": clean_name,
        "tags": lambda tags: pack_tags([tags]),
        "note": str,
        "excluded": is_yes,
        "label_source": str,
    }
    if target.name not in pack:
        raise StudioError(f"{target.name} cannot be edited")
    texts = ((cell_text(to_cell(value)), int(i)) for i, value in values.items())
    rows = [(pack[target.name](text), i) for text, i in texts]
    if target.name == "label":
        edit.set_each("label_source", "'user'", "label IS NOT ? AND id = ?", rows)
    edit.set_each(target.column, "?", "id = ?", rows)


def _unless_blank(target: Field) -> str:
    """An erased cell is told from one that was never filled, which importing again would fill."""
    return f"coalesce(?, iif({target.column} IS NULL, NULL, ''))"


def relabel(edit: Recording, label: str | None, source: str, where: str, *parameters: Any) -> None:
    # Typing the label that a model gave confirms it, so it is the user's from then on.
    kept = "label IS ? AND label_source != 'model'"
    edit.set("label_source", f"iif({kept}, label_source, ?)", where, label, source, *parameters)
    edit.set("label", "?", where, label, *parameters)


def retag(edit: Recording, ids: Ids, add: Sequence[str], remove: Sequence[str]) -> None:
    add, unwanted = split_tags(add), set(split_tags(remove))
    edit.db.create_function(
        "retagged", 1, lambda tags: pack_tags([*(set(json.loads(tags)) - unwanted), *add])
    )
    edit.set("tags", "retagged(tags)", _CHOSEN, id_list(ids))

"""Everything a user can change. Each call is saved at once, as one undo step."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sketchstudio.collection.history import History, Step
from sketchstudio.collection.rows import (
    AMONG,
    Ids,
    clean_name,
    id_list,
    pack_parts,
    pack_tags,
    place,
    split_tags,
)
from sketchstudio.errors import StudioError
from sketchstudio.sketch import Entry
from sketchstudio.wording import count

CATEGORY = "category"
DISMISSED = "dismissed"
_CHOSEN = f"id IN {AMONG}"
_IN_CATEGORY = "removed IN (0, 1) AND label = ?"  # so spelled for the index


class Edits:
    def __init__(self, history: History) -> None:
        self._step = history.step

    def label(self, ids: Ids, label: str | None, *, source: str = "user") -> None:
        """`source` is `model` for a suggestion that the user accepted."""
        label = clean_name(label)
        what = count(len(ids), "sketch")
        with self._step(f"Label {what} “{label}”" if label else f"Unlabel {what}") as step:
            _relabel(step, label, source, _CHOSEN, id_list(ids))

    def accept(self, suggestions: Mapping[int, str]) -> None:
        with self._step(f"Accept {count(len(suggestions), 'suggestion')}") as step:
            for sketch_id, label in suggestions.items():
                _relabel(step, label, "model", "id = ?", sketch_id)

    def revert_labels(self, ids: Ids) -> None:
        with self._step(f"Revert {count(len(ids), 'label')}") as step:
            step.set("label", "imported_label", _CHOSEN, id_list(ids))
            step.set("label_source", "'import'", _CHOSEN, id_list(ids))

    def tag(self, ids: Ids, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        with self._step(f"Tag {count(len(ids), 'sketch')}") as step:
            _retag(step, ids, add, remove)

    def tag_groups(self, groups: Sequence[tuple[str, Ids]]) -> None:
        with self._step(f"Add {count(len(groups), 'tag')}") as step:
            for tag, ids in groups:
                _retag(step, ids, [tag], [])

    def note(self, ids: Ids, note: str) -> None:
        with self._step(f"Note on {count(len(ids), 'sketch')}") as step:
            step.set("note", "?", _CHOSEN, note, id_list(ids))

    def exclude(self, ids: Ids, excluded: bool = True) -> None:
        verb = "Exclude" if excluded else "Include"
        with self._step(f"{verb} {count(len(ids), 'sketch')}") as step:
            step.set("excluded", "?", _CHOSEN, excluded, id_list(ids))

    def remove(self, ids: Ids) -> None:
        with self._step(f"Remove {count(len(ids), 'sketch')}") as step:
            step.set("removed", "1", _CHOSEN, id_list(ids))

    def restore_removed(self) -> None:
        with self._step("Restore removed sketches") as step:
            step.set("removed", "0", "removed = 1")

    def add(self, entry: Entry) -> int:
        with self._step("Add a sketch") as step:
            sketch_id, new = place(step.db, entry)
            if new:  # what undo goes back to
                step.db.execute("UPDATE sketch SET removed = 1 WHERE id = ?", [sketch_id])
            elif entry.label:
                _relabel(step, clean_name(entry.label), entry.label_source, "id = ?", sketch_id)
            step.set("removed", "0", "id = ?", sketch_id)
            return sketch_id

    def name_part(self, sketch_id: int, strokes: Iterable[int], name: str | None) -> None:
        """Move strokes into a part, or with no name out of any."""
        name, moved = clean_name(name), set(strokes)
        with self._step(f"Name the part “{name}”" if name else "Unname a part") as step:
            [(stored,)] = step.db.execute("SELECT parts FROM sketch WHERE id = ?", [sketch_id])
            parts = {part: set(members) - moved for part, members in json.loads(stored).items()}
            if name:
                parts[name] = parts.get(name, set()) | moved
            kept = {part: members for part, members in parts.items() if members}
            step.set("parts", "?", "id = ?", pack_parts(kept), sketch_id)

    def add_category(self, name: str) -> None:
        name = _category_name(name)
        with self._step(f"Add the category “{name}”") as step:
            step.set_fact(CATEGORY, name, "added")

    def rename_categories(self, new_names: Mapping[str, str]) -> None:
        """Categories that end up with one name are merged."""
        renames = {old: _category_name(new) for old, new in new_names.items()}
        verb = "Merge" if len(set(renames.values())) < len(renames) else "Rename"
        with self._step(f"{verb} {count(len(renames), 'category')}") as step:
            # Members are found first, so that a name can be both given up and taken.
            members = {old: _members(step, old) for old in renames}
            emptied = [old for old in renames if not members[old]]
            for old, new in renames.items():
                step.set_fact(CATEGORY, old, None)
                if old != new:
                    step.set("label", "?", _CHOSEN, new, id_list(members[old]))
                    source = "iif(label_source = 'model', 'model', 'user')"
                    step.set("label_source", source, _CHOSEN, id_list(members[old]))
            for old in emptied:
                step.set_fact(CATEGORY, renames[old], "added")

    def delete_categories(self, names: Sequence[str]) -> None:
        """Their sketches stay, unlabelled."""
        with self._step(f"Delete {count(len(names), 'category')}") as step:
            for name in names:
                _relabel(step, None, "user", _IN_CATEGORY, name)
                step.set_fact(CATEGORY, name, None)

    def annotate(self, title: str, changes: Mapping[int, Mapping[str, Any]]) -> None:
        """Set each sketch's `label`, `tags` and `note`, of those that its mapping holds."""
        with self._step(title) as step:
            for sketch_id, fields in changes.items():
                if "label" in fields:
                    label = clean_name(fields["label"])
                    _relabel(step, label, "user", "id = ? AND label IS NOT ?", sketch_id, label)
                if "tags" in fields:
                    step.set("tags", "?", "id = ?", pack_tags(fields["tags"]), sketch_id)
                if "note" in fields:
                    step.set("note", "?", "id = ?", fields["note"], sketch_id)

    def decide(self, title: str, kind: str, values: Mapping[str, str | None]) -> None:
        """Record facts, such as a style's name or that a finding was dismissed."""
        with self._step(title) as step:
            for key, value in values.items():
                step.set_fact(kind, key, value)


def _relabel(step: Step, label: str | None, source: str, where: str, *parameters: Any) -> None:
    step.set("label_source", "iif(label IS ?, label_source, ?)", where, label, source, *parameters)
    step.set("label", "?", where, label, *parameters)


def _retag(step: Step, ids: Ids, add: Sequence[str], remove: Sequence[str]) -> None:
    unwanted = set(split_tags(remove))
    step.db.create_function(
        "retagged", 1, lambda tags: pack_tags([*(set(json.loads(tags)) - unwanted), *add])
    )
    step.set("tags", "retagged(tags)", _CHOSEN, id_list(ids))


def _members(step: Step, category: str) -> list[int]:
    return [
        i for (i,) in step.db.execute(f"SELECT id FROM sketch WHERE {_IN_CATEGORY}", [category])
    ]


def _category_name(text: str) -> str:
    if name := clean_name(text):
        return name
    raise StudioError("a category needs a name")

"""Adding, renaming, merging and deleting categories."""

from collections.abc import Mapping, Sequence

from sketchstudio.collection.edits.base import Editor, required_name
from sketchstudio.collection.edits.parts import carry_part_lists
from sketchstudio.collection.edits.sketches import relabel
from sketchstudio.collection.facts import CATEGORY
from sketchstudio.collection.history import Recording, Step
from sketchstudio.collection.rows import AMONG, id_list
from sketchstudio.wording import count

_IN_CATEGORY = "removed IN (0, 1) AND label = ?"  # so spelled for the index


class CategoryEdits(Editor):
    def add_category(self, name: str) -> Step | None:
        name = required_name(name, "category")
        with self._record(f"Add the category “{name}”") as edit:
            edit.set_fact(CATEGORY, name, "added")
        return edit.step

    def rename_categories(self, new_names: Mapping[str, str]) -> Step | None:
        """Categories that end up with one name are merged."""
        renames = {old: required_name(new, "category") for old, new in new_names.items()}
        verb = "Merge" if len(set(renames.values())) < len(renames) else "Rename"
        with self._record(f"{verb} {count(len(renames), 'category')}") as edit:
            # Members are found first, so that a name can be both given up and taken.
            members = {old: _members(edit, old) for old in renames}
            emptied = [old for old in renames if not members[old]]
            carry_part_lists(edit, renames)
            for old, new in renames.items():
                edit.set_fact(CATEGORY, old, None)
                if old != new:
                    edit.set("label", "?", f"id IN {AMONG}", new, id_list(members[old]))
                    source = "iif(label_source = 'model', 'model', 'user')"
                    edit.set("label_source", source, f"id IN {AMONG}", id_list(members[old]))
            for old in emptied:
                edit.set_fact(CATEGORY, renames[old], "added")
        return edit.step

    def delete_categories(self, names: Sequence[str]) -> Step | None:
        """Their sketches stay, unlabelled."""
        with self._record(f"Delete {count(len(names), 'category')}") as edit:
            for name in names:
                relabel(edit, None, "user", _IN_CATEGORY, name)
                edit.set_fact(CATEGORY, name, None)
        return edit.step


def _members(edit: Recording, category: str) -> list[int]:
    rows = edit.db.execute(f"SELECT id FROM sketch WHERE {_IN_CATEGORY}", [category])
    return [sketch_id for (sketch_id,) in rows]

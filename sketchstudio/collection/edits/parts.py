"""Naming and cutting strokes, and keeping each category's list of parts."""

import json
from collections.abc import Iterable, Mapping

from sketchstudio.arguments import checked
from sketchstudio.collection.edits.base import Editor, required_name
from sketchstudio.collection.facts import MEASURED_PART, PART_LIST, facts_of
from sketchstudio.collection.history import Recording, Step
from sketchstudio.collection.part_table import PartList, part_lists, with_names
from sketchstudio.collection.rows import check_known, clean_name, pack_parts
from sketchstudio.errors import ConflictError, StudioError
from sketchstudio.sketch import Parts
from sketchstudio.sketch.parts import Names, Piece, assigned, parts_from, pieces_of


class PartEdits(Editor):
    @checked
    def name_part(self, sketch_id: int, strokes: Iterable[int], name: str | None) -> Step | None:
        """Move whole strokes into a part, or with no name out of any."""
        name = clean_name(name)
        title = f"Name the part “{name}”" if name else "Unname a part"
        names: dict[Piece, str | None] = {Piece(stroke): name for stroke in strokes}
        return self.name_pieces(title, {sketch_id: names})

    def name_pieces(
        self,
        title: str,
        sketches: Mapping[int, Names],
        *,
        sources: Mapping[int, str] = {},
        origin: str | None = None,
    ) -> Step | None:
        """Name pieces, whose ends become cuts. `sources` says who did so, if not the user."""
        with self._record(title) as edit:
            edit.set_origin(origin)
            _name(edit, sketches, sources)
        return edit.step

    def accept_parts(self, sketch_id: int, suggested: Names) -> Step | None:
        """Refused if any of these pieces has been named or cut since it was shown."""
        with self._record("Accept suggested parts") as edit:
            now = pieces_of(*_stored(edit, sketch_id)[:2])
            if any(now.get(piece, "cut") not in (None, name) for piece, name in suggested.items()):
                raise ConflictError("the parts were not accepted: they have changed meanwhile")
            _name(edit, {sketch_id: suggested}, {sketch_id: "model"})
        return edit.step

    def add_parts(self, category: str | None, names: Iterable[str]) -> Step | None:
        added = [required_name(name, "part") for name in names]
        title = f"Add the part “{added[0]}”" if len(added) == 1 else f"Add {len(added)} parts"
        with self._record(title) as edit:
            listed = part_lists(edit.db).get(category or "", [])
            _keep_list(edit, category or "", with_names(listed, added))
        return edit.step

    @checked
    def rename_part(self, name: str, new_name: str, *, only: str | None = None) -> Step | None:
        """Rename a part in every category, or `only` in one ("" is the unlabelled).

        A namesake is joined.
        """
        required_name(name, "part")
        new_name = required_name(new_name, "part")
        with self._record(f"Rename the part “{name}”") as edit:
            _replace(edit, name, new_name, only)
            if name in facts_of(edit.db, MEASURED_PART):
                if only is None:
                    edit.set_fact(MEASURED_PART, name, None)
                edit.set_fact(MEASURED_PART, new_name, "yes")
        return edit.step

    def delete_part(self, category: str | None, name: str) -> Step | None:
        """Delete a category's part, leaving its strokes with no name."""
        with self._record(f"Delete the part “{name}”") as edit:
            _replace(edit, name, None, category or "")
        return edit.step

    def measure_part(self, name: str, measured: bool = True) -> Step | None:
        """List its count, share of ink and order among the fields."""
        with self._record(f"{'Measure' if measured else 'Stop measuring'} “{name}”") as edit:
            edit.set_fact(MEASURED_PART, name, "yes" if measured else None)
        return edit.step


def carry_part_lists(edit: Recording, new_names: Mapping[str, str]) -> None:
    """Move part lists ahead of a renaming. A category that takes in another keeps its own keys."""
    lists = part_lists(edit.db)
    moved = {old: new for old, new in new_names.items() if old in lists}
    carried = {new: lists.get(new, []) for new in moved.values()}
    carried |= {old: [] for old in moved}
    for old, new in moved.items():
        carried[new] = with_names(carried[new] or lists[old], filter(None, lists[old]))
    for category, listed in carried.items():
        if listed != lists.get(category):
            _keep_list(edit, category, listed)


def _name(edit: Recording, sketches: Mapping[int, Names], sources: Mapping[int, str]) -> None:
    lists, touched = part_lists(edit.db), set()
    for sketch_id, given in sketches.items():
        parts, strokes, category = _stored(edit, sketch_id)
        for piece in given:
            if not (0 <= piece.stroke < strokes and 0 <= piece.start < piece.end <= 1):
                raise StudioError(f"the sketch has no {piece}")
        names = {piece: clean_name(name) for piece, name in given.items()}
        if (revised := assigned(parts, names)) == parts:
            continue
        lists[category] = with_names(lists.get(category, []), filter(None, names.values()))
        touched.add(category)
        # Parts stay the model's for as long as any of them may be.
        kept = any(name and p not in names for p, name in pieces_of(parts, strokes).items())
        source = "iif(parts_source = 'model' AND ?, 'model', ?)"
        named_by = sources.get(sketch_id, "user")
        edit.set("parts_source", source, "id = ?", kept, named_by, int(sketch_id))
        edit.set("parts", "?", "id = ?", pack_parts(revised), int(sketch_id))
    for category in touched:
        _keep_list(edit, category, lists[category])


def _replace(edit: Recording, name: str, new_name: str | None, only: str | None) -> None:
    for category, listed in part_lists(edit.db).items():
        if name in listed and name != new_name and only in (None, category):
            listed[listed.index(name)] = None if new_name in listed else new_name
            _keep_list(edit, category, listed)
    rows = edit.db.execute(
        "SELECT id, parts FROM part JOIN sketch USING (id)"
        " WHERE part.name = ?1 AND (?2 IS NULL OR coalesce(label, '') = ?2)",
        [name, only],
    ).fetchall()
    changes = []
    for sketch_id, stored in rows:
        parts = parts_from(json.loads(stored))
        moved = dict.fromkeys(map(Piece.of, parts[name]), new_name)
        changes.append((pack_parts(assigned(parts, moved)), sketch_id))
    edit.set_each("parts", "?", "id = ?", changes)


def _keep_list(edit: Recording, category: str, listed: PartList) -> None:
    edit.set_fact(PART_LIST, category, json.dumps(listed) if any(listed) else None)


def _stored(edit: Recording, sketch_id: int) -> tuple[Parts, int, str]:
    check_known(edit.db, [sketch_id])
    sql = "SELECT parts, strokes, coalesce(label, '') FROM sketch WHERE id = ?"
    [(parts, strokes, label)] = edit.db.execute(sql, [int(sketch_id)]).fetchall()
    return parts_from(json.loads(parts)), strokes, label

"""Settling each difference between two collections, and saving the result as one undo step."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sketchstudio.cells import fits, widened_type
from sketchstudio.collection.database import Connection, Database
from sketchstudio.collection.fields import Fields
from sketchstudio.collection.history import History, Recording, has_changes
from sketchstudio.collection.measuring import remeasure
from sketchstudio.collection.media import copy_media
from sketchstudio.collection.merging.contests import HIDING, contest
from sketchstudio.collection.merging.differences import (
    Column,
    Difference,
    Differences,
    columns_of,
    read,
)
from sketchstudio.collection.merging.lineage import UNKNOWN, WITHHELD, Lineages, Version
from sketchstudio.collection.merging.naming import agreed_field_names, agreed_sketch_names
from sketchstudio.collection.merging.pairing import copy_drawings, pair_fields, pair_sketches
from sketchstudio.collection.merging.report import Choices, Conflict, MergeReport, Side
from sketchstudio.collection.merging.values import OF_SKETCHES, same
from sketchstudio.collection.names import unversioned_name
from sketchstudio.collection.part_table import remeasure_parts
from sketchstudio.collection.ratings import pack_question, unpack_question
from sketchstudio.collection.rows import AMONG, id_list
from sketchstudio.collection.schema import table_of
from sketchstudio.progress import Progress
from sketchstudio.result import Note, left_out
from sketchstudio.wording import count, some_of


class _NotSavedError(Exception):
    """Rolls the transaction back."""


def merge(
    history: History,
    source: Database,
    *,
    wanted: Container[int] | None,
    choices: Choices,
    preview: bool,
    progress: Progress,
) -> MergeReport:
    """A preview is the same merge, rolled back, so the two cannot disagree."""
    try:
        with source.reading() as other, history.record(f"Merge {source.path.name}") as edit:
            other.execute("BEGIN")  # one state of their file, even if they are editing it
            try:
                work = _Merge(edit, other, wanted)
                report = work.run(choices, progress.part(0, 0.7))
                if preview or not report.is_news:
                    raise _NotSavedError
                copy_drawings(edit.db, other, work.sketches, progress.part(0.7, 1))
                remeasure_parts(edit.db, list(work.sketches.new))
            finally:
                other.execute("ROLLBACK")
    except _NotSavedError:
        return report
    return replace(report, step=edit.step)


class _Merge:
    def __init__(self, edit: Recording, other: Connection, wanted: Container[int] | None) -> None:
        self._edit, self._db, self._other = edit, edit.db, other
        self._db.execute("UPDATE step SET is_merge = 1 WHERE id = ?", [edit.number])
        self.sketches, kept_out, self._erased = pair_sketches(self._db, other, wanted)
        self._fields = pair_fields(self._db, other)
        self._differences = Differences(self._db, other)
        self._notes: list[Note] = []
        if kept_out:
            self._notes.append(left_out(kept_out, "erased here, which their copy still has"))
        self._changes = Counter(
            {"new sketch": len(self.sketches.new), "new field": len(self._fields.new)}
        )

    def run(self, choices: Choices, progress: Progress) -> MergeReport:
        columns = columns_of(self._db, self._other, self.sketches, self._fields)
        found = [
            each
            for column in progress.part(0, 0.7).track(columns, "Comparing")
            for each in self._differences.within(column)
        ]
        ratings = next(column.rows for column in columns if column.name == "answer")
        only_ours = self._differences.only_ours(self.sketches, self._fields, ratings)
        settled, conflicts = self._settle(found, contest(found, only_ours), choices)
        for column in progress.part(0.7, 1).track(columns, "Merging"):
            self._write(column, settled[id(column)])
            if column.kind.source:
                self._write_sources(column, column.kind.source)
        self._copy_imported_labels()
        self._fit_types()
        self._fit_questions()
        self._remove_erased()
        self._name_sketches()
        self._name_fields()
        self._db.executemany(
            "INSERT OR IGNORE INTO act (token, way, author, time) VALUES (?, ?, ?, ?)",
            [(a.token, a.way, a.author, a.time) for a in self._differences.theirs.acts.values()],
        )
        shared = len(self.sketches.ours) - len(self.sketches.new)
        known = {i: ours for i, ours in self.sketches.ours.items() if ours not in self.sketches.new}
        gained = copy_media(self._db, self._other, known)
        remeasure(self._db, gained)
        self._changes["pen record"] = len(gained)
        is_news = bool(gained) or has_changes(self._db, self._edit.number)
        if self.sketches.new and not shared:
            text = "The collections have no sketch in common, so all of theirs count as new."
            self._notes.append(Note("caution", text))
        changes = dict(+self._changes)
        return MergeReport(changes, conflicts, shared, is_news, self._erased, notes=self._notes)

    def _settle(
        self, found: list[Difference], awaited: set[Difference], choices: Choices
    ) -> tuple[dict[int, list[tuple[Difference, bool]]], list[Conflict]]:
        """What to write in each column, and whether the user chose it; and what is left open."""
        settled, conflicts = defaultdict(list), []
        held = Counter(each.place for each in awaited)
        for each in sorted(found, key=lambda each: _turn(each.column)):
            is_held = (
                _turn(each.column) == 2 and bool(held) and any(held[at] for at in each.place.owners)
            )
            if was_chosen := each.merged is UNKNOWN:
                conflict = self._conflict(each)
                choice = choices.get(conflict) if isinstance(choices, Mapping) else choices
                if choice is None or is_held:
                    conflicts.append(conflict)
                    continue
                each.merged = each.settled(choice)
                held[each.place] -= each in awaited
            elif is_held:
                continue
            settled[id(each.column)].append((each, was_chosen))
        return settled, sorted(conflicts, key=lambda conflict: conflict.id or 0)

    def _write(self, column: Column, settled: list[tuple[Difference, bool]]) -> None:
        edited: list[tuple[Any, int]] = []
        arrived: list[tuple[Any, int]] = []
        learned = []
        for each, was_chosen in settled:
            acts, before = set(each.theirs.acts - each.ours.acts), each.ours.value
            if was_chosen:  # so that they get the choice, and are not asked again
                acts.add(self._edit.act)
            is_changed = not same(each.merged, before)
            if each.id in column.rows.new:
                # Undo only has to hide a new row, so its other values need no history.
                (edited if column.name in HIDING else arrived).append((each.merged, each.id))
                before = each.theirs.marks[0].before if each.theirs.marks else each.merged
                is_changed = False
            elif is_changed:
                edited.append((each.merged, each.id))
                self._changes[column.kind.noun] += 1
            if acts or is_changed:
                learned.append(
                    (each.id, WITHHELD if before is UNKNOWN else before, json.dumps([*acts]))
                )
        self._edit.set_each(column.name, "?", "id = ?", edited)
        self._set_unrecorded(column.name, arrived)
        self._db.executemany(
            f"INSERT INTO merged VALUES ({self._edit.number:d}, '{column.name}', ?, ?, ?)", learned
        )

    def _write_sources(self, column: Column, source: str) -> None:
        """A value that is now theirs takes their word for who gave it, and so does a model's."""
        values, their_values = read(self._db, column.name), read(self._other, column.name)
        ours, theirs = read(self._db, source), read(self._other, source)
        sql = "SELECT id FROM change WHERE step = ? AND field = ?"
        changed = {number for (number,) in self._db.execute(sql, [self._edit.number, column.name])}
        edited, arrived = [], []
        for their_id, number in self.sketches.ours.items():
            if ours[number] == theirs[their_id]:
                continue
            is_theirs = values[number] == their_values[their_id]
            is_confirmed = (ours[number], theirs[their_id]) == ("model", "user")
            if number in self.sketches.new:
                arrived.append((theirs[their_id], number))
            elif number in changed:  # a mixture is a model's if either half was
                is_models = "model" in (ours[number], theirs[their_id])
                mixed = "model" if is_models else "user"
                edited.append((theirs[their_id] if is_theirs else mixed, number))
            elif is_theirs and is_confirmed and values[number] != column.kind.blank:
                edited.append(("user", number))
                self._changes[f"confirmed {column.kind.noun}"] += 1
        self._edit.set_each(source, "?", "id = ?", edited)
        self._set_unrecorded(source, arrived)

    def _copy_imported_labels(self) -> None:
        ours, theirs = (read(db, "imported_label") for db in (self._db, self._other))
        labels, sources = read(self._db, "label"), read(self._db, "label_source")
        pairs = [(theirs[t], i) for t, i in self.sketches.ours.items() if theirs[t] != ours[i]]
        new = self.sketches.new
        self._set_unrecorded("imported_label", [pair for pair in pairs if pair[1] in new])
        taken = [
            (v, i) for v, i in pairs if i not in new and (labels[i], sources[i]) == (v, "import")
        ]
        self._edit.set_each("imported_label", "?", "id = ?", taken)

    def _fit_types(self) -> None:
        """One side may have made a field a number while the other typed words in it."""
        sql = "SELECT id, type FROM field WHERE kind = 'annotation' AND NOT deleted"
        for number, kind in self._db.execute(sql).fetchall():
            if kind != "text" and number in self._fields.ours.values():
                sql = f"SELECT DISTINCT f{number} FROM sketch WHERE +removed = 0"
                cells = [cell for (cell,) in self._db.execute(sql)]
                if not kind or not all(fits(cell, kind) for cell in cells):
                    self._edit.set("type", "?", "id = ?", widened_type(kind, cells), number)

    def _fit_questions(self) -> None:
        """One side may have dropped a choice that the other has given as an answer."""
        sql = "SELECT id, question FROM field WHERE question NOT NULL"
        for number, packed in self._db.execute(sql).fetchall():
            sql = (
                "SELECT DISTINCT answer FROM rating WHERE field = ? AND answer NOT NULL ORDER BY 1"
            )
            answers = [answer for (answer,) in self._db.execute(sql, [number])]
            if not all(map((question := unpack_question(packed)).takes, answers)):
                wider = pack_question(question.widened(answers))
                self._edit.set("question", "?", "id = ?", wider, number)

    def _remove_erased(self) -> None:
        """A merge can be undone, so it destroys nothing. Each one reminds until that is done."""
        if erased := self._erased:
            sql = f"SELECT id FROM sketch WHERE NOT removed AND id IN {AMONG}"
            shown = self._db.execute(sql, [id_list(erased)]).fetchall()
            self._edit.set_each("removed", "1", "id = ?", shown)
            self._changes["removal"] += len(shown)
            names = some_of([str(self._name("sketch", number)) for number in erased])
            text = (
                f"Their copy has erased {count(len(erased), 'sketch')}, which a merge only removes."
                f" Erase them here too: {names}."
            )
            self._notes.append(Note("caution", text, len(erased)))

    def _name_sketches(self) -> None:
        names = agreed_sketch_names(self._db, self._other, self.sketches)
        old = {i: str(self._name("sketch", i)) for i in names if i not in self.sketches.new}
        moved = [i for i in old if unversioned_name(old[i]) != unversioned_name(names[i])]
        sql = "UPDATE sketch SET first_name = coalesce(first_name, name) WHERE id = ?"
        self._db.executemany(sql, zip(moved))
        self._edit.rename(names)
        if old:
            self._changes["sketch name"] += len(old)
            listed = some_of([f"{name} is now {names[i]}" for i, name in old.items()])
            text = f"So that each name means one drawing in both copies, {listed}."
            self._notes.append(Note("caution", text, len(old)))

    def _name_fields(self) -> None:
        """The new name counts as our edit, so that it reaches the other copy."""
        renamed = agreed_field_names(self._db)
        for number, (name, new) in renamed.items():
            self._edit.set("name", "?", "id = ?", new, number)
            self._db.execute(
                "INSERT INTO merged VALUES (?1, 'name', ?2, ?3, json_array(?4))"
                " ON CONFLICT (step, field, id) DO UPDATE SET acts = json_insert(acts, '$[#]', ?4)",
                [self._edit.number, number, name, self._edit.act],
            )
            self._changes["field name"] += number not in self._fields.new
            self._notes.append(Note("caution", f"Two fields were called {name}: one is now {new}."))
        if any(each.id in renamed for each in Fields(self._db).questions.values()):
            text = "If they are one question, undo this merge, give yours their scale, and merge."
            self._notes.append(Note("caution", text))

    def _name(self, table: str, number: int | None) -> str | None:
        row = self._db.execute(f"SELECT name FROM {table} WHERE id = ?", [number]).fetchone()
        return str(row[0]) if row else None

    def _set_unrecorded(self, column: str, rows: list[tuple[Any, int]]) -> None:
        self._db.executemany(f"UPDATE {table_of(column)} SET {column} = ? WHERE id = ?", rows)

    def _conflict(self, each: Difference) -> Conflict:
        name = self._name

        def side(version: Version, other: Version, lineages: Lineages) -> Side:
            act = lineages.latest(version.acts - other.acts or version.acts)
            time = datetime.fromtimestamp(act.time, UTC) if act and act.time else None
            value, rival = (ours, theirs) if version is each.ours else (theirs, ours)
            text = kind.shown(kind.disputed(value, rival))
            return Side(text, act.author if act else None, time, value)

        kind, (sketch, field, detail) = each.column.kind, each.place
        ours, theirs = each.settled("ours"), each.settled("theirs")
        if each.column.name in OF_SKETCHES:
            what = each.column.name
        elif sketch:
            what = f"{name('field', field)}{f', rated by {detail}' if detail else ''}"
        else:
            what = f"{name('field', field) or detail} ({kind.noun})"
        return Conflict(
            sketch,
            name("sketch", sketch),
            what,
            side(each.ours, each.theirs, self._differences.ours),
            side(each.theirs, each.ours, self._differences.theirs),
        )


def _turn(column: Column) -> int:
    """Removals are settled first, and then questions, as other values may wait for them."""
    return 0 if column.name in HIDING else 1 if column.name == "question" else 2

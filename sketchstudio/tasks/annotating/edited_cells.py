"""Which of a table's cells its author changed, and so which values it brings."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from sketchstudio import cells
from sketchstudio.advice import Advice
from sketchstudio.cells import AmbiguousError, ColumnFormat, cell_text
from sketchstudio.collection import Collection, Field, clean_name, split_tags
from sketchstudio.collection.cells import from_cell
from sketchstudio.collection.history import PastChange
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import Row
from sketchstudio.progress import Progress
from sketchstudio.result import Note
from sketchstudio.tasks.annotating.changes import Change, Newer, earlier_values, keeps_newer
from sketchstudio.tasks.annotating.joining import SORTED_APART, Joined
from sketchstudio.tasks.annotating.respelling import is_respelled
from sketchstudio.tasks.exporting import FIRST_COLUMNS, Checksums
from sketchstudio.wording import count, some_of

_WORDS = ("label", "tags", "note")
_UNEDITED = object()
_MOST_SWAPPED = 4
_MOST_CACHED = 10_000


@dataclass
class Edits:
    origin: str | None
    """Names the table's file, so that its next version is compared with this one."""
    values: dict[str, dict[int, Any]] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)


def edits_in(
    collection: Collection,
    joined: Joined,
    targets: Sequence[tuple[int, str]],
    clear_blank: bool,
    newer: Newer | None,
    progress: Progress,
) -> Edits:
    """The new values of each field. What is left out, and why, is added to `joined.notes`."""
    marks = sorted({sums.mark for sums in joined.sums.values()})
    origin = joined.table.origin
    digest = hashlib.sha256(repr([origin, marks]).encode()).hexdigest()
    edits, fields = Edits(digest[:16] if origin else None), collection.fields()
    ids = joined.ids
    known = ["name", *(name for _, name in targets if name in fields)]
    stored = {
        name: dict(zip(ids, map(_spelled, values), strict=True))
        for name, values in collection.columns(known, ids, as_given=True).items()
    }
    names = stored["name"]
    for place, name in progress.track(targets, "Comparing"):
        old = stored.get(name, {})
        column = _Column(
            collection, joined, place, fields.get(name), old, names, edits.origin, newer
        )
        values = column.edits(clear_blank)
        if values or (name not in fields and column.is_new):
            edits.values[name] = values
        for i, new in values.items():
            edits.changes.append(Change(i, names[i], name, old.get(i, ""), cell_text(new)))
        if name == "label" and (by_model := values.keys() & column.by_model):
            edits.values["label_source"] = {i: "model" for i in by_model if values[i]}
    return edits


@dataclass
class _Column:
    collection: Collection
    joined: Joined
    place: int
    target: Field | None
    stored: Mapping[int, str]
    names: Mapping[int, str]
    origin: str | None
    newer: Newer | None

    def __post_init__(self) -> None:
        self.heading = self.joined.table.header[self.place]
        self.name = self.target.name if self.target else self.heading
        self.kind = self.target.type if self.target else None
        self.format = self.joined.table.formats[self.place]
        if self.kind == "text":
            self.format = ColumnFormat(keeps_na=self.format.keeps_na)
        self.is_new = False
        """It was not exported like this."""
        self.by_model: set[int] = set()
        self._respelled: list[str] = []
        self._kept: list[str] = []
        self._meaning = lru_cache(_MOST_CACHED)(self._meaning_of)

    def edits(self, clear_blank: bool) -> dict[int, Any]:
        given, values = dict[int, Any](), {}
        left_behind = self._is_left_behind()
        for row, ids in self.joined.rows:
            cell = row.cells[self.place]
            if left_behind and (sums := self.joined.displaced.get(row.line)):
                text, old = cell_text(cell), self.stored.get(sums.sketch_id, "")
                if self._exported(sums, text) is None and not is_respelled(old, text):
                    cause = f"{self.heading} was not sorted with the names, so whose is “{cell}”?"
                    self.joined.problem(row, cause)
                continue
            for sketch_id in ids:
                new = self._brought(row, sketch_id, clear_blank)
                if new is _UNEDITED:
                    continue
                if not self._is_same(given.setdefault(sketch_id, new), new):
                    raise self._second_value(row, len(ids))
                if self._is_same(old := self.stored.get(sketch_id, ""), new):
                    continue
                if self.newer != "replace" and self._has_changed_here(row, sketch_id):
                    change = Change(
                        sketch_id, self.names[sketch_id], self.name, old, cell_text(new)
                    )
                    self.joined.conflicts.append(change)
                else:
                    values[sketch_id] = new
        self._check(values)
        self._explain(values)
        return values

    def _second_value(self, row: Row, sketches: int) -> StudioError:
        key = ", ".join(cell_text(row.cells[column]) for column in self.joined.keys)
        problem = (
            f"{self.joined.table.place(row.line)} gives {key} a second, different {self.heading};"
            " nothing was changed."
        )
        if sketches > 1:
            remedy = f"That is {sketches:,} sketches: to tell them apart, match another column too"
            return StudioError(f"{problem} {remedy}", advice=Advice({"key": "COLUMN,COLUMN"}))
        remedy = (
            "If several people rated it, take it as ratings and say which column names the rater"
        )
        return StudioError(f"{problem} {remedy}", advice=Advice({"rater": "COLUMN"}))

    def _brought(self, row: Row, sketch_id: int, clear_blank: bool) -> Any:
        """The value that the row's author gave, None to erase, or `_UNEDITED`."""
        cell, old = row.cells[self.place], self.stored.get(sketch_id, "")
        text, sums = cell_text(cell), self.joined.sums.get(row.line)
        new, is_undoing = self._value(self.format.read(cell)), False
        if sums and self.target and (text == old or self._is_same(old, new)):
            return _UNEDITED
        if sums:
            exported, applied = self._exported(sums, text), self._applied(sketch_id)
            if applied and (self._is_same(applied[-1], new) or is_respelled(applied[-1], text)):
                return _UNEDITED
            if exported is not None and not applied:
                if self.target and exported != old and not is_respelled(old, text):
                    self._kept.append(self.names[sketch_id])
                return _UNEDITED
            if is_undoing := exported is not None:  # changed back since it was last applied
                new = new if exported == text else self._value(exported)
                clear_blank |= applied[-1] == old
        self.is_new = True
        if text == old:
            return self._value(old) if old or clear_blank else _UNEDITED
        if self.joined.table.is_exported and not is_undoing and is_respelled(old, text):
            self._respelled += [f"{old} into {text}"] * (not self._is_same(old, new))
            return _UNEDITED
        if not sums and new is not None and self._is_outdated(sketch_id, new, text):
            self._kept.append(self.names[sketch_id])
            return _UNEDITED
        if self.name == "label" and (is_undoing or not sums):
            source = self.joined.cell(row, "label_source")
            self.by_model.update([sketch_id] * (source == "model"))
        return _UNEDITED if new is None and not clear_blank else new

    def _applied(self, sketch_id: int) -> list[str]:
        """The values that this table's earlier versions gave."""
        past = self._past.get(sketch_id, [])
        return [change.after for change in past if change.origin == (self.origin or "")]

    def _has_changed_here(self, row: Row, sketch_id: int) -> bool:
        """Whether the collection's value differs from the last that it shared with the table."""
        sums, old = self.joined.sums.get(row.line), self.stored.get(sketch_id, "")
        if not (sums and sketch_id in self._past):
            return False
        if applied := self._applied(sketch_id):
            return not self._is_same(applied[-1], old)

        def was_exported(value: str) -> bool:
            typed = cells.value_of(value, self.kind or "text")  # as a workbook or a frame has it
            return sums.is_unedited(self.name, value) or sums.is_unedited(self.name, typed)

        if any(was_exported(value) for change in self._past[sketch_id] for value in change[:2]):
            return not was_exported(old)
        # The field is newer than the table, unless that is a frame of chosen fields.
        return bool(old) and {*FIRST_COLUMNS} <= {*self.joined.table.header}

    def _is_outdated(self, sketch_id: int, new: Any, text: str) -> bool:
        """Whether a cell that has no checksum should give way to a newer value."""
        old = self.stored.get(sketch_id, "")
        if sketch_id not in self._past or self._is_same(old, new):
            return False
        earlier = earlier_values(self._past[sketch_id], old, self.origin, self._is_same)
        respellable = earlier if self.joined.table.is_exported else ()
        is_earlier = any(self._is_same(value, new) for value in earlier)
        if not (is_earlier or any(is_respelled(value, text) for value in respellable)):
            return False
        return keeps_newer(
            Change(sketch_id, self.names[sketch_id], self.name, old, text), self.newer
        )

    def _exported(self, sums: Checksums, text: str) -> str | None:
        """The value that was exported, if this text is that value or a respelling of it."""
        if sums.is_unedited(self.heading, text):
            return text
        held = [self.stored.get(sums.sketch_id, "")]
        held += (value for change in self._past.get(sums.sketch_id, []) for value in change[:2])
        respelled = (value for value in held if is_respelled(value, text))
        return next((value for value in respelled if sums.is_unedited(self.heading, value)), None)

    def _value(self, cell: Any) -> Any:
        text = ", ".join(map(str, cell)) if self.name == "tags" and type(cell) is list else None
        text = text or cell_text(cell)
        if not text.strip():
            return None
        if self.name == "note":
            return text
        return text.strip() if isinstance(cell, str) or self.name in _WORDS else cell

    def _is_same(self, one: Any, other: Any) -> bool:
        return bool(
            one == other or self._meaning(cell_text(one)) == self._meaning(cell_text(other))
        )

    def _meaning_of(self, text: str) -> Any:
        text = text.strip().replace("\r\n", "\n")
        if self.name in ("label", "tags"):
            return split_tags([text]) if self.name == "tags" else clean_name(text)
        if self.name == "excluded" and cells.fits(text, "yes/no"):
            return cells.is_yes(text)
        if self.kind in (None, "text") or not cells.fits(text, self.kind):
            return text
        meant = cells.value_of(text, self.kind)
        return float(f"{meant:.15g}") if type(meant) is float else meant

    @cached_property
    def _past(self) -> dict[int, list[PastChange]]:
        def spelled(raw: Any) -> str:
            return _spelled(tuple(json.loads(raw)) if self.name == "tags" else from_cell(raw))

        past = self.collection.history.past(self.target.column) if self.target else {}
        return {
            sketch_id: [PastChange(spelled(c.before), spelled(c.after), c.origin) for c in changes]
            for sketch_id, changes in past.items()
        }

    def _is_left_behind(self) -> bool:
        """Whether the column stayed with the checksums when the names were sorted."""
        joined, balance = self.joined, 0
        for row, _ in joined.rows if joined.displaced else ():
            if (beside := joined.displaced.get(row.line)) and (own := joined.sums.get(row.line)):
                text = cell_text(row.cells[self.place])
                balance += self._exported(beside, text) is not None
                balance -= self._exported(own, text) is not None
        return balance > 0

    def _check(self, values: Mapping[int, Any]) -> None:
        given = [value for value in values.values() if value is not None]
        doubt = self.format.doubt
        if doubt and any(type(v) is str and not cells.fits(v, "date") for v in given):
            raise AmbiguousError(self.format.note, doubt)
        # Other fields become text to hold such a value, but a date would lose its meaning.
        is_strict = self.kind == "date" or self.name == "excluded"
        if self.kind and is_strict and (bad := [v for v in given if not cells.fits(v, self.kind)]):
            expected = cells.EXPECTED[self.kind]
            raise StudioError(f"{self.name} takes {expected}, not “{bad[0]}”; nothing was changed")
        if self.joined.sums and len(values) > max(_MOST_SWAPPED, len(self.joined.rows) // 2):
            pairs = [(self.stored.get(i, ""), cell_text(new)) for i, new in values.items()]
            if len(set(pairs)) > 2 and sorted(a for a, _ in pairs) == sorted(b for _, b in pairs):
                raise StudioError(SORTED_APART.format(self.heading))

    def _explain(self, values: Mapping[int, Any]) -> None:
        notes = self.joined.notes
        if values and self.format.note and not self.format.doubt:
            notes.append(Note("assumed", self.format.note))
        if turned := self._respelled:
            text = f"{self.name}: ignored where a spreadsheet turned {some_of(turned, 1)}"
            notes.append(Note("left_out", text, len(turned)))
        if kept := self._kept:
            text = f"{self.name}: kept {count(len(kept), 'value')} newer than the table"
            notes.append(Note("left_out", f"{text}, for {some_of(kept, 3)}", len(kept)))


def _spelled(value: Any) -> str:
    """A stored value as an exported table has it."""
    return ", ".join(value) if isinstance(value, tuple) else cell_text(value)

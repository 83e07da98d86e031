"""A collection of sketches: adding to it and reading from it."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from sketchstudio.arrays import Ints, Labels
from sketchstudio.cells import is_blank
from sketchstudio.collection.adding import place, source_id
from sketchstudio.collection.cells import from_cell
from sketchstudio.collection.columns import read_columns
from sketchstudio.collection.conditions import (
    INCLUDED,
    LABELLED,
    Among,
    Clause,
    Filter,
    Where,
    conditions,
    where_clause,
)
from sketchstudio.collection.database import Database
from sketchstudio.collection.edits import Edits
from sketchstudio.collection.erasing import ErasedError, erase, without_erased
from sketchstudio.collection.facts import CATEGORY, facts_of
from sketchstudio.collection.fields import BUILT_IN, Field, Fields
from sketchstudio.collection.history import History
from sketchstudio.collection.measuring import Backlog
from sketchstudio.collection.merging import Choices, MergeReport, merge
from sketchstudio.collection.migration import upgrade
from sketchstudio.collection.model_labels import labels_before_models
from sketchstudio.collection.origins import Origins
from sketchstudio.collection.part_table import PartList, part_lists
from sketchstudio.collection.participant import Participant, participant_of
from sketchstudio.collection.ratings import Ratings
from sketchstudio.collection.results import Results
from sketchstudio.collection.rows import (
    AMONG,
    ENTRY_COLUMNS,
    IN_ORDER,
    SHOWN_COLUMNS,
    SKETCH_COLUMNS,
    Ids,
    checked_ids,
    entry_from,
    id_list,
    sketch_from,
)
from sketchstudio.collection.sharing import write_shared
from sketchstudio.errors import StaleError, StudioError
from sketchstudio.locations import atomically
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch

SUFFIX = ".sketches"
_DRAWINGS_AT_ONCE = 500
_VALUES_AT_ONCE = 10_000
_ENTRY_ATTRIBUTES = {each.name for each in BUILT_IN} - {"name", "label", "relabelled"}


@dataclass(frozen=True)
class Overview:
    categories: dict[str, int] = field(default_factory=dict)
    """Counts, in alphabetical order."""
    unlabelled: int = 0
    has_strokes: bool = False
    looks: int = 0
    """Differs whenever sketches have gained their pens, or been cropped or uncropped."""

    @property
    def sketches(self) -> int:
        return self.unlabelled + sum(self.categories.values())


class Collection:
    """A collection of sketches, opened from its file: a table with a row for each sketch.

    Ids never change, and any thread may use any method.

    path: a `.sketches` file.
    create: make the file if it is not there.
    read_only: never write to it. Results then last until it is closed.
    progress: follows the update of a file in an earlier format.
    """

    shows_stale = False
    """Set by the window, which marks stale results and so may still show and filter by them."""

    def __init__(
        self,
        path: Path | str,
        *,
        create: bool = False,
        read_only: bool = False,
        progress: Progress = SILENT,
    ) -> None:
        if not isinstance(path, str | os.PathLike):
            raise StudioError(f"a collection is opened by its path, not {path!r}")
        self._database = Database(
            Path(path), partial(upgrade, progress=progress), create=create, read_only=read_only
        )
        self.path = self._database.path
        self.read_only = self._database.read_only
        self.history = History(self._database)
        self.edit = Edits(self.history)
        self.backlog = Backlog(self._database)
        self.results = Results(self._database, self.backlog)
        self.ratings = Ratings(self._database, self.backlog)
        self.origins = Origins(self._database)
        self.identity: str = self._rows("SELECT token FROM identity")[0][0]
        """The same in every copy of this collection, and in no other."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Collection({str(self.path)!r})"

    def __len__(self) -> int:
        return self.count()

    def __bool__(self) -> bool:
        return True  # even when empty, and without a query

    def close(self) -> None:
        """Close the file. Every edit is already in it."""
        self._database.close()

    def revision(self) -> int:
        """Grows whenever anyone writes. Raises `FileLostError` if the file is no longer there."""
        return self._database.revision()

    def mark(self) -> str:
        return self._database.mark()

    def has_passed(self, mark: str) -> bool:
        """Whether this file was once in the state that `mark` named."""
        return self._database.has_passed(mark)

    def add(self, entries: Iterable[Entry]) -> int:
        """Copy entries in, in one transaction. Returns how many were new; removed ones are not."""
        batch = list(entries) if isinstance(entries, Iterable) else [entries]
        if not all(isinstance(each, Entry) for each in batch):
            raise StudioError("add takes entries, such as Entry(name, sketch, label)")
        with self._database.writing() as db:
            return sum(new for _, new in place(db, batch))

    def add_sources(self, paths: Iterable[Path]) -> None:
        """Remember where sketches came from, so that no export is ever written there."""
        with self._database.writing() as db:
            for path in paths:
                source_id(db, str(path))

    def sources(self) -> list[Path]:
        """List the files and folders that sketches or tables were read from."""
        return [Path(os.fsdecode(path)) for (path,) in self._rows("SELECT path FROM source")]

    def fields(self) -> Fields:
        """Give the fields by name, each with its `type`, `kind` and `unit`."""
        with self._database.reading() as db:
            return Fields(db)

    @property
    def participant(self) -> str | None:
        """The field that tells who drew each sketch: the user's choice, or else a proposal."""
        return self.participant_choice().field

    def participant_choice(self) -> Participant:
        with self._database.reading() as db:
            return participant_of(db)

    def overview(self, where: Filter = None) -> Overview:
        """Count the sketches by category. Within a scope, only its own categories are listed."""
        scope = conditions(where)
        counts: dict[Any, int] = {} if scope else dict.fromkeys(self.facts(CATEGORY), 0)
        test, values = self._clause(scope)
        counts |= self._rows(
            f"SELECT label, count(*) FROM sketch WHERE {test if scope else 'removed = 0'}"
            " GROUP BY label",
            values,
        )
        unlabelled = counts.pop(None, 0)
        drawn = self._rows(f"SELECT 1 FROM sketch WHERE {test} AND strokes > 0 LIMIT 1", values)
        categories = {name: counts[name] for name in sorted(counts, key=str.casefold)}
        crops = self._rows(
            "SELECT token FROM step WHERE NOT undone AND EXISTS"
            " (SELECT 1 FROM change WHERE step = step.id AND field = 'crop')"
            " ORDER BY id DESC LIMIT 1"
        )
        [(repainted,)] = self._rows("SELECT repainted FROM identity")
        return Overview(categories, unlabelled, bool(drawn), repainted + (crops or [[0]])[0][0])

    def ids(
        self, where: Filter = None, *, order: str | None = None, descending: bool = False
    ) -> Ints:
        """Give the ids of the sketches that meet `where`.

        They are sorted by the field `order`, blanks last; else as the last `Among` has them, or
        as imported.
        """
        scope, fields = conditions(where), self.fields()
        test, values = self._clause(scope)
        if order:
            self._refuse_stale(key := fields.named(order), test, values)
            by = f"lower({key.sql})" if key.type == "text" else key.sql
            # A blob sorts after any value. NULLS LAST and NOCASE would take twice as long.
            by = f"{by} DESC, id" if descending else f"coalesce({by}, x''), id"
            return self._ids(f"SELECT id FROM sketch WHERE {test} ORDER BY {by}", values)
        ids = self._ids(f"SELECT id FROM sketch WHERE {test} ORDER BY id", values)
        if ranked := [each.ids for each in scope if isinstance(each, Among)]:
            once = ranked[-1][np.sort(np.unique(ranked[-1], return_index=True)[1])]
            ids = once[np.isin(once, ids)]
        return ids[::-1].copy() if descending else ids

    def count(self, where: Filter = None) -> int:
        """Count the sketches that meet `where`."""
        test, values = self._clause(where)
        return int(self._rows(f"SELECT count(*) FROM sketch WHERE {test}", values)[0][0])

    def counts(self, name: str, where: Filter = None, *, most: int | None = None) -> dict[Any, int]:
        """How many sketches have each value of a field, commonest first. None counts the blanks."""
        target = self.fields().named(name)
        test, values = self._clause(where)
        self._refuse_stale(target, test, values)
        each = f"SELECT {target.sql} AS value FROM sketch WHERE {test}"
        if target.many:
            each = f"SELECT one.value FROM ({each}) AS list LEFT JOIN json_each(list.value) AS one"
        rows = self._rows(
            f"SELECT value, count(*) FROM ({each}) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
            [*values, most or -1],
        )
        found = [value for value, _ in rows]
        keys = found if target.many else target.decoded(found)
        return dict(zip(keys, (number for _, number in rows), strict=True))

    def values(self, name: str, ids: Ids) -> list[Any]:
        """A field's value for each id: text, number, bool, datetime, a tuple of tags, or None."""
        return self.columns([name], ids)[name]

    def columns(
        self, names: Sequence[str], ids: Ids, *, as_given: bool = False, stale: bool | None = None
    ) -> dict[str, list[Any]]:
        """`values` of several fields. `as_given` spells the user's fields as their sources did.

        A stale result's values are blank unless `stale`, which by default is `shows_stale`.
        """
        fields = self.fields()
        targets = [fields.named(name) for name in names]
        raw = [as_given and each.is_users for each in targets]
        sql = [f"nullif({t.column}, '')" if r else t.sql for t, r in zip(targets, raw, strict=True)]
        columns: list[list[Any]] = [[] for _ in targets]
        for start in range(0, len(checked_ids(ids)), _VALUES_AT_ONCE):
            some = ids[start : start + _VALUES_AT_ONCE]
            self.backlog.fill_for(" ".join(sql), some)
            with self._database.reading() as db:
                found, parts = read_columns(db, targets, sql, some)
            self._check_found(some, found)
            for column, part in zip(columns, parts, strict=True):
                column += part
        keeps_stale = self.shows_stale if stale is None else stale
        for target, column in zip(targets, columns, strict=True):
            if not keeps_stale and len(outdated := self.results.stale_ids(target)):
                for row in np.flatnonzero(np.isin(ids, outdated)):
                    column[row] = None
        return {
            name: list(map(from_cell, column)) if is_raw else target.decoded(column)
            for name, target, is_raw, column in zip(names, targets, raw, columns, strict=True)
        }

    def labelled(self, where: Filter = None) -> tuple[Ints, Labels]:
        """The ids and labels of the sketches that may be trained on."""
        test, values = self._clause(conditions(where, LABELLED, INCLUDED))
        self.backlog.fill_for(test)
        names: dict[str, str] = {}
        with self._database.reading() as db:
            found = db.execute(f"SELECT id, label FROM sketch WHERE {test} ORDER BY id", values)
            rows = ((i, names.setdefault(label, label)) for i, label in found)
            table = np.fromiter(rows, [("id", np.int64), ("label", object)])
        return table["id"].copy(), table["label"].copy()

    def labels_before_models(self) -> dict[int, str]:
        """The label that each sketch had before a model's was accepted, by id."""
        with self._database.reading() as db:
            return labels_before_models(db)

    def entry(self, sketch_id: int) -> Entry:
        """Give one drawing with its name and annotations."""
        return next(self.entries([sketch_id]))

    def entries(self, ids: Ids) -> Iterator[Entry]:
        """Give the drawings with their names and annotations, a few at a time."""
        own = self.fields().users
        columns = ", ".join(["sketch.id", ENTRY_COLUMNS, *(each.column for each in own)])
        keys = [_key_of(each) for each in own]
        batches = self._batches(ids, columns, _DRAWINGS_AT_ONCE)

        def rated(rows: list[Any]) -> Iterator[Entry]:
            ratings = self.ratings.of([row[0] for row in rows])
            return (entry_from(row[1:], keys, ratings.get(row[0], {})) for row in rows)

        return (entry for rows in batches for entry in rated(rows))

    def sketches(self, ids: Ids) -> list[Sketch]:
        """Give the drawings, in the order of `ids`."""
        batches = self._batches(ids, SHOWN_COLUMNS, _DRAWINGS_AT_ONCE)
        return [sketch_from(*row) for rows in batches for row in rows]

    def packed(self, ids: Ids) -> list[bytes]:
        """Each sketch's `Sketch.to_bytes`, to send to another process."""
        batches = self._batches(ids, SKETCH_COLUMNS, _DRAWINGS_AT_ONCE)
        rows = (row for rows in batches for row in rows)
        return [sketch_from(data, crop).to_bytes() if crop else data for data, crop in rows]

    def digests(self, ids: Ids) -> list[bytes]:
        """Each sketch's `Sketch.digest`, mostly without reading the drawing."""
        batches = self._batches(ids, "sketch.id, iif(crop IS NULL, digest, NULL)", _VALUES_AT_ONCE)
        return [digest or self.sketches([i])[0].digest() for rows in batches for i, digest in rows]

    def ids_by_name(self, names: Sequence[str]) -> dict[str, int]:
        """Give the id of each of these names that a sketch has."""
        sql = f"SELECT name, id FROM sketch WHERE +removed = 0 AND name IN {AMONG}"
        return dict(self._rows(sql, [json.dumps(names)]))

    def removed_among(self, ids: Ids) -> list[int]:
        removed = [i for (i,) in self._rows("SELECT id FROM sketch WHERE removed > 0")]
        return [int(i) for i in np.intersect1d(removed, ids)] if removed else []

    def ids_with_removed(self, where: Filter) -> Ints:
        """The sketches that meet the conditions, whether or not they have been removed."""
        self._clause(where)  # refuses stale values
        clauses = [condition.clause(self.fields()) for condition in conditions(where)]
        test = " AND ".join(["1", *(f"({sql})" for sql, _ in clauses)])
        values = [value for _, some in clauses for value in some]
        return self._ids(f"SELECT id FROM sketch WHERE {test} ORDER BY id", values)

    def without_erased(self, entries: Sequence[Entry]) -> list[Entry]:
        with self._database.reading() as db:
            return without_erased(db, entries)

    def copies(self, where: Filter = None) -> list[list[int]]:
        """Groups of included sketches with the very same content, oldest first."""
        test, values = self._clause(conditions(where, INCLUDED))
        rows = self._rows(
            f"SELECT group_concat(id) FROM sketch WHERE {test}"
            " GROUP BY digest, crop HAVING count(*) > 1",
            values,
        )
        return [sorted(map(int, group.split(","))) for (group,) in rows]

    def facts(self, kind: str) -> dict[str, str]:
        with self._database.reading() as db:
            return facts_of(db, kind)

    def part_lists(self) -> dict[str, PartList]:
        """Each category's list of parts, with "" for the unlabelled."""
        with self._database.reading() as db:
            return part_lists(db)

    def merge_from(
        self,
        other: "Collection",
        where: Filter,
        choices: Choices,
        *,
        preview: bool,
        progress: Progress,
    ) -> MergeReport:
        """Merge another collection into this one, as the task `merge` describes."""
        wanted = set(other.ids(where).tolist()) if conditions(where) else None
        return merge(
            self.history,
            other._database,
            wanted=wanted,
            choices=choices,
            preview=preview,
            progress=progress,
        )

    def erase(self, ids: Ids) -> set[bytes]:
        """Destroy sketches, and return every digest that they had. `compact` has to follow."""
        with self._database.writing() as db:
            db.execute("PRAGMA secure_delete = ON")
            return erase(db, ids)

    def compact(self) -> None:
        """Write the file anew, without the free space in which old values linger."""
        try:
            with self._database.reading() as db:
                db.execute("VACUUM")
        except StudioError as error:
            raise StudioError(
                f"{self.path}: could not be written anew, so traces of erased sketches may remain;"
                " free some disk space, close other programs that use it, and erase again"
            ) from error

    def save_shared(
        self, path: Path, ids: Ids, progress: Progress, raters: dict[str, str] | None = None
    ) -> None:
        """Save a copy that holds only what is seen of these sketches, with its `ASSIGNMENT`."""
        with atomically(path) as staged:
            write_shared(self._database, ids, staged, raters or {}, progress)

    def save_copy(self, path: Path | str) -> None:
        """Copy the collection, even after its own file has been moved or deleted."""
        if self._database.is_file(Path(path)):
            raise StudioError(f"{path}: that is the open collection; choose another name")
        with atomically(Path(path)) as staged:
            self._database.copy_to(staged)

    def _clause(self, where: Filter) -> Clause:
        """A scope as SQL. One that rests on a stale value, or has no answer, is refused."""
        scope, fields = conditions(where), self.fields()
        test, values = where_clause(scope, fields)
        for each in scope:
            if isinstance(each, Where) and (misfit := each.misfit(fields)):
                sql = f"SELECT DISTINCT {misfit[0]} FROM sketch WHERE +removed = 0 LIMIT 50"
                if odd := [value for (value,) in self._rows(sql) if not is_blank(value)]:
                    cause = f"{each.field} is text, and “{odd[0]}” is not {misfit[1]}"
                    raise StudioError(f"{each} has no answer: {cause}")
        for each in scope:
            if isinstance(each, Where):
                self._refuse_stale(fields.named(each.field), test, values)
        return test, values

    def _refuse_stale(self, target: Field, test: str, values: Sequence[Any]) -> None:
        if not self.shows_stale and len(stale := self.results.stale_ids(target)):
            chosen = f"SELECT 1 FROM sketch WHERE {test} AND id IN {AMONG} LIMIT 1"
            if self._rows(chosen, [*values, id_list(stale)]):
                raise StaleError(target.name)

    def _ids(self, sql: str, values: Any) -> Ints:
        # One string, built inside SQLite: a million Python rows would hold up the window.
        [(joined,)] = self._rows(f"SELECT coalesce(group_concat(id), '') FROM ({sql})", values)
        return np.fromstring(joined, np.int64, sep=",")

    def _rows(self, sql: str, values: Any = (), ids: Ids | None = None) -> list[Any]:
        """`ids` are the only sketches that the query reads, if that is known."""
        self.backlog.fill_for(sql, ids)
        with self._database.reading() as db:
            return db.execute(sql, values).fetchall()

    def _batches(self, ids: Ids, columns: str, size: int) -> Iterator[list[Any]]:
        """A row for each id, in their order. An id that no sketch has raises `KeyError`."""
        for start in range(0, len(checked_ids(ids)), size):
            some = ids[start : start + size]
            rows = self._rows(f"SELECT {columns} {IN_ORDER}", [id_list(some)], some)
            self._check_found(some, len(rows))
            yield rows

    def _check_found(self, ids: Ids, found: int) -> None:
        if found < len(ids):
            known = self._ids(f"SELECT id FROM sketch WHERE id IN {AMONG}", [id_list(ids)])
            unknown = np.setdiff1d(ids, known)[0]
            is_erased = self._rows("SELECT 1 FROM erased WHERE id >= ? LIMIT 1", [int(unknown)])
            raise (ErasedError if is_erased else KeyError)(f"no sketch has the id {unknown}")


def _key_of(own: Field) -> str:
    """A field that got a suffix on its way in goes out under its own key again."""
    key = own.source_key
    if key and key not in _ENTRY_ATTRIBUTES and re.fullmatch(rf"{re.escape(key)}_\d+", own.name):
        return key
    return own.name

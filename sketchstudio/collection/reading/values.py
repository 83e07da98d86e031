"""Reading fields as whole columns, which costs half as much as reading them row by row."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import orjson

from sketchstudio.collection.cells import from_cell
from sketchstudio.collection.database import Connection
from sketchstudio.collection.fields import STORED_MEASURES, Field
from sketchstudio.collection.reading.base import Reader
from sketchstudio.collection.rows import IN_ORDER, Ids, batches, check_known, id_list

_AT_ONCE = 4_000  # rows, which SQLite then still has in its cache for the second query


class ValueReader(Reader):
    def values(self, name: str, ids: Ids) -> list[Any]:
        """A field's value for each id: text, number, bool, datetime, a tuple of tags, or None."""
        return self.columns([name], ids)[name]

    def columns(
        self, names: Sequence[str], ids: Ids, *, as_given: bool = False, stale: bool | None = None
    ) -> dict[str, list[Any]]:
        """`values` of several fields. `as_given` spells the user's fields as their sources did.

        A stale result's values are blank unless `stale`, which by default is `shows_stale`.
        """
        targets = list(map(self.fields().named, names))
        raw = [as_given and each.is_users for each in targets]
        sql = [f"nullif({t.column}, '')" if r else t.sql for t, r in zip(targets, raw, strict=True)]
        columns: list[list[Any]] = [[] for _ in targets]
        for parts in self._in_parts(targets, sql, ids, stale):
            for column, target, is_raw, part in zip(columns, targets, raw, parts, strict=True):
                column += map(from_cell, part) if is_raw else target.decoded(part)
        return dict(zip(names, columns, strict=True))

    def arrays(
        self, fields: Sequence[Field], ids: Ids, *, stale: bool | None = None
    ) -> list[np.ndarray]:
        """`columns` as `Field.as_array` gives them, without an object for every number."""
        columns = [np.empty(len(ids), each.as_array([]).dtype) for each in fields]
        found = self._in_parts(fields, [each.sql for each in fields], ids, stale)
        for start, parts in zip(count(step=_AT_ONCE), found):
            for column, field, part in zip(columns, fields, parts, strict=True):
                column[start : start + _AT_ONCE] = field.as_array(part)
        return columns

    def _in_parts(
        self, fields: Sequence[Field], sql: Sequence[str], ids: Ids, stale: bool | None
    ) -> Iterator[list[list[Any]]]:
        """For each batch of ids, what each field's `sql` gives."""
        keeps_stale = self.shows_stale if stale is None else stale
        outdated = [] if keeps_stale else list(map(self.results.stale_ids, fields))
        for some in batches(ids, _AT_ONCE):
            self.backlog.fill_for(" ".join(sql), some)
            with self._database.reading() as db:
                parts = _read(db, fields, sql, some)
            for part, withheld in zip(parts, outdated, strict=False):
                for row in np.flatnonzero(np.isin(some, withheld)) if len(withheld) else ():
                    part[row] = None
            yield parts


def _read(db: Connection, fields: Sequence[Field], sql: Sequence[str], ids: Ids) -> list[list[Any]]:
    wanted = [id_list(ids)]
    # SQLite's JSON rounds fractions, so it carries only what cannot be one. Joining the empty
    # text to a list keeps that as text.
    whole = {
        i: f"json_group_array({each.sql} || '')" if each.many else f"json_group_array({each.sql})"
        for i, each in enumerate(fields)
        if each.kind == "annotation" and each.type != "number" and sql[i] == each.sql
    }
    query = f"SELECT {', '.join(['count(*)', *whole.values()])} {IN_ORDER}"
    found, *answers = db.execute(query, wanted).fetchone()
    columns = dict(zip(whole, map(orjson.loads, answers), strict=True))
    measures = {i: STORED_MEASURES[each] for i, each in enumerate(sql) if each in STORED_MEASURES}
    columns |= {i: [None] * found for i in _all_blank(db, measures, wanted)}
    if rest := {i: measures.get(i, each) for i, each in enumerate(sql) if i not in columns}:
        source = f"{IN_ORDER} LEFT JOIN measure ON measure.id = wanted"
        rows = db.execute(f"SELECT {', '.join(rest.values())} {source}", wanted)
        cells = list(chain.from_iterable(rows))  # kept rows would busy the garbage collector
        columns |= {i: cells[place :: len(rest)] for place, i in enumerate(rest)}
        found = len(cells) // len(rest)
    if found < len(ids):
        check_known(db, ids)
    return [columns[i] for i in range(len(sql))]


def _all_blank(db: Connection, measures: dict[int, str], wanted: list[str]) -> dict[int, str]:
    """The measures that none of these sketches has, which therefore need no fetching."""
    while listed := ", ".join(measures.values()):
        row = db.execute(
            f"SELECT {listed} FROM json_each(?) CROSS JOIN measure ON measure.id = value"
            f" WHERE coalesce({listed}, NULL) NOT NULL LIMIT 1",
            wanted,
        ).fetchone()
        if row is None:
            break
        measures = {i: measures[i] for i, cell in zip(measures, row, strict=True) if cell is None}
    return measures

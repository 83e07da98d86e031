"""Finding, counting and sorting the sketches that meet some conditions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sketchstudio.arguments import fitted
from sketchstudio.arrays import Ints, Labels
from sketchstudio.cells import is_blank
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
from sketchstudio.collection.facts import CATEGORY
from sketchstudio.collection.fields import Field
from sketchstudio.collection.reading.base import Reader
from sketchstudio.collection.rows import AMONG, Ids, id_list
from sketchstudio.errors import StaleError, StudioError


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


class ScopeReader(Reader):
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
        if name := fitted("order", order, str | None):
            self._refuse_stale(key := fields.named(name), test, values)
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

    def copies(self, where: Filter = None) -> list[list[int]]:
        """Groups of included sketches with the very same content, oldest first."""
        test, values = self._clause(conditions(where, INCLUDED))
        rows = self._rows(
            f"SELECT group_concat(id) FROM sketch WHERE {test}"
            " GROUP BY digest, crop HAVING count(*) > 1",
            values,
        )
        return [sorted(map(int, group.split(","))) for (group,) in rows]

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

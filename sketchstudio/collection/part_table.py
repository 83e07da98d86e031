"""The table `part`, which is derived from the sketches' parts so that they can be measured."""

import json
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import PART_LIST, facts_of
from sketchstudio.collection.rows import AMONG, Ids, batches, id_list
from sketchstudio.sketch import Parts, Sketch
from sketchstudio.sketch.parts import measure_parts, parts_from

PartList = list[str | None]
"""A category's parts, each at the place that gives it its key and its colour. None is a gap."""
_AT_ONCE = 500


def store_parts(db: Connection, sketches: Iterable[tuple[int, Sketch, Parts]]) -> None:
    rows = (
        (sketch_id, name, *measures)
        for sketch_id, sketch, parts in sketches
        if any(parts) and sketch.has_strokes
        for name, measures in measure_parts(parts, sketch.strokes).items()
    )
    db.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?)", rows)


def remeasure_parts(db: Connection, ids: Ids) -> None:
    sql = (
        "SELECT id, data, parts FROM sketch JOIN drawing USING (id)"
        f" WHERE id IN {AMONG} AND parts != '{{}}'"
    )
    for some in map(id_list, batches(ids, _AT_ONCE)):
        db.execute(f"DELETE FROM part WHERE id IN {AMONG}", [some])
        rows = db.execute(sql, [some]).fetchall()
        store_parts(
            db, ((i, Sketch.from_bytes(data), parts_from(json.loads(p))) for i, data, p in rows)
        )


def part_names(db: Connection) -> list[str]:
    """Every name in use. It hops along the index, as `DISTINCT` would read every row."""
    sql = """
        WITH RECURSIVE found (name) AS (
            SELECT '' UNION ALL
            SELECT (SELECT min(name) FROM part WHERE name > found.name) FROM found
            WHERE name IS NOT NULL
        ) SELECT name FROM found WHERE name != ''"""
    return [name for (name,) in db.execute(sql).fetchall()]


def part_lists(db: Connection) -> dict[str, PartList]:
    """Each category's parts, with "" for the unlabelled. Those in use but not listed come last."""
    lists = {category: json.loads(value) for category, value in facts_of(db, PART_LIST).items()}
    used = db.execute(
        "SELECT DISTINCT coalesce(label, ''), part.name FROM part CROSS JOIN sketch USING (id)"
        " WHERE part.name != '' AND removed = 0 ORDER BY 1, 2"
    )
    for category, rows in groupby(used.fetchall(), itemgetter(0)):
        lists[category] = with_names(lists.get(category, []), (name for _, name in rows))
    return lists


def with_names(listed: PartList, names: Iterable[str]) -> PartList:
    """A new name takes the first gap, or else the end."""
    listed = list(listed)
    for name in names:
        if name not in listed:
            listed.append(None)
            listed[listed.index(None)] = name
    while listed and listed[-1] is None:
        listed.pop()
    return listed

"""Reading whole columns, which costs half as much as reading their values row by row."""

from collections.abc import Sequence
from typing import Any

import orjson

from sketchstudio.collection.database import Connection
from sketchstudio.collection.fields import STORED_MEASURES, Field
from sketchstudio.collection.rows import IN_ORDER, Ids, id_list


def read_columns(
    db: Connection, fields: Sequence[Field], sql: Sequence[str], ids: Ids
) -> tuple[int, list[Sequence[Any]]]:
    """How many of the ids were found, and for each field what its `sql` gives for them."""
    source, wanted = f"{IN_ORDER} LEFT JOIN measure ON measure.id = wanted", [id_list(ids)]
    measures = {i: STORED_MEASURES[each] for i, each in enumerate(sql) if each in STORED_MEASURES}
    # SQLite's JSON rounds fractions, so it carries only what cannot be one. Joining the empty
    # text to a list keeps that as text.
    whole = {
        i: f"json_group_array({each.sql} || '')" if each.many else f"json_group_array({each.sql})"
        for i, each in enumerate(fields)
        if each.kind == "annotation" and each.type != "number" and sql[i] == each.sql
    }
    whole |= {i: f"count({column})" for i, column in measures.items()}
    query = f"SELECT {', '.join(['count(*)', *whole.values()])} {source}"
    found, *answers = db.execute(query, wanted).fetchone()
    columns: dict[int, Sequence[Any]] = {}
    for i, answer in zip(whole, answers, strict=True):
        if i not in measures:
            columns[i] = orjson.loads(answer)
        elif not answer:
            columns[i] = [None] * found
    if rest := {i: measures.get(i, each) for i, each in enumerate(sql) if i not in columns}:
        rows = db.execute(f"SELECT {', '.join(rest.values())} {source}", wanted).fetchall()
        columns |= zip(rest, zip(*rows, strict=True), strict=False)
        found = len(rows)
    return found, [columns.get(i, ()) for i in range(len(sql))]

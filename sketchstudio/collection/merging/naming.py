"""Making a name mean the same sketch or field in every copy.

When two things claim one name, neither keeps it: a table or a script that was written for one copy
then fails in the other, instead of changing the wrong thing. The new names follow from content, so
copies agree on them whichever merges first.
"""

import hashlib
import json
from collections import defaultdict

from sketchstudio.collection.database import Connection
from sketchstudio.collection.fields import veiled
from sketchstudio.collection.merging.pairing import Pairs, SketchRow, sketch_rows
from sketchstudio.collection.names import is_veiled, unversioned_name, versioned_name
from sketchstudio.collection.ratings import unpack_question


def agreed_sketch_names(db: Connection, other: Connection, sketches: Pairs) -> dict[int, str]:
    """The new name of each of our sketches that needs one."""
    ours = {row.id: row for row in sketch_rows(db)}
    wanted = {number: row.name for number, row in ours.items()}
    for theirs in sketch_rows(other):
        number = sketches.ours.get(theirs.id)
        if not number or theirs.name == wanted[number]:
            continue
        if number in sketches.new or _is_newer(theirs, ours[number]):
            wanted[number] = theirs.name
    while len(set(wanted.values())) < len(wanted):
        claims = defaultdict(list)
        for number, name in wanted.items():
            claims[name].append(ours[number])
        for name, rows in claims.items():
            hidden = [row for row in rows if row.removed]
            for row in (hidden if len(rows) - len(hidden) == 1 else rows) if rows[1:] else ():
                is_twin = row.identity in [each.identity for each in rows if each.id < row.id]
                wanted[row.id] = versioned_name(name, row.identity[3 * is_twin :])
    return {number: name for number, name in wanted.items() if name != ours[number].name}


def agreed_field_names(db: Connection) -> dict[int, tuple[str, str]]:
    """The present and the new name of each field that shares its name with another."""
    claims = defaultdict(list)
    sql = "SELECT id, name, tokens, question FROM field WHERE kind != 'result' AND NOT deleted"
    for row in db.execute(sql):
        claims[row[1].casefold()].append(row)
    names = {}
    for rows in (rows for rows in claims.values() if len(rows) > 1):
        plain = [f"{name}_{_description(question)}" for _, name, _, question in rows]
        taken = [*claims, *map(str.casefold, plain)]
        for (number, name, tokens, _), new in zip(rows, plain, strict=True):
            if taken.count(new.casefold()) > 1:
                token = min(map(veiled, json.loads(tokens)), default="")
                new = f"{name}_{hashlib.sha256(token.encode()).hexdigest()[:4]}"
            names[number] = name, new
    return names


def _is_newer(theirs: SketchRow, ours: SketchRow) -> bool:
    """Whether their name has followed a file, or been versioned or unveiled, and ours has not."""
    if is_veiled(theirs.name) != is_veiled(ours.name):
        return is_veiled(ours.name)
    if unversioned_name(theirs.name) == unversioned_name(ours.name):
        return len(theirs.name) > len(ours.name)
    return theirs.has_moved and not ours.has_moved


def _description(packed: str | None) -> str:
    if packed is None:
        return "field"
    question = unpack_question(packed)
    return f"{question.low:g}_to_{question.high:g}" if question.is_scale else question.kind

"""Which of our rows is which of theirs. For what only they have, a blank row is made."""

import json
import re
from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.facts import DISMISSED, STYLE_NAME
from sketchstudio.collection.fields import add_field
from sketchstudio.collection.names import unversioned_name, versioned_name
from sketchstudio.collection.ratings import known_raters
from sketchstudio.collection.schema import ABSENT
from sketchstudio.progress import Progress

# Where the key of a fact about a sketch has that sketch's id, which differs between copies.
_SKETCH_IN_KEY = {STYLE_NAME: re.compile(r"(?<=:)\d+$"), DISMISSED: re.compile(r"(?<= )\d+")}


class Pairs(NamedTuple):
    ours: dict[int, int]
    """Our row's id, by theirs."""
    new: set[int]
    """Our ids of those that were not here until now."""


class _Sketch(NamedTuple):
    id: int
    name: str
    first_name: str | None
    digest: bytes
    removed: int


class _Field(NamedTuple):
    id: int
    name: str
    tokens: str
    holds: str
    """`annotation`, or for ratings `number` or `text`."""
    deleted: int
    type: Any
    source_key: str | None
    question: str | None


def pair_sketches(db: Connection, other: Connection, wanted: Container[int] | None) -> Pairs:
    """The same drawing under the same name, or under a name that it once had."""
    sql = "SELECT id, name, first_name, digest, removed FROM sketch"
    ours = list(map(_Sketch._make, db.execute(sql)))
    theirs = [each for each in map(_Sketch._make, other.execute(sql)) if each.removed != ABSENT]
    found = _match(
        ours,
        theirs,
        lambda each: [(each.name, each.digest)],
        lambda each: [
            (unversioned_name(n), each.digest) for n in (each.name, each.first_name) if n
        ],
    )
    pairs, names = Pairs({}, set()), {each.name for each in ours}
    for sketch in theirs:
        twin = found.get(sketch.id)
        if wanted is not None and sketch.id not in wanted:
            continue
        if twin and twin.removed != ABSENT:
            pairs.ours[sketch.id] = twin.id
        elif not sketch.removed:
            pairs.ours[sketch.id] = twin.id if twin else _add_sketch(db, sketch, names)
            pairs.new.add(pairs.ours[sketch.id])
    return pairs


def copy_drawings(db: Connection, other: Connection, sketches: Pairs, progress: Progress) -> None:
    arrivals = [pair for pair in sketches.ours.items() if pair[1] in sketches.new]
    for theirs, ours in progress.track(arrivals, "Copying sketches"):
        for table in ("drawing", "measure"):
            [(_, *row)] = other.execute(f"SELECT * FROM {table} WHERE id = ?", [theirs])
            db.execute(f"REPLACE INTO {table} VALUES (?{', ?' * len(row)})", [ours, *row])
        [(strokes,)] = other.execute("SELECT strokes FROM sketch WHERE id = ?", [theirs])
        db.execute("UPDATE sketch SET strokes = ? WHERE id = ?", [strokes, ours])


def pair_fields(db: Connection, other: Connection) -> Pairs:
    """The same field whatever it is called now, or else one of the same name."""
    sql = (
        "SELECT id, name, tokens, iif(question IS NULL, kind, type), deleted, type, source_key,"
        " question FROM field WHERE kind != 'result' ORDER BY deleted, id"
    )
    ours = list(map(_Field._make, db.execute(sql)))
    theirs = [each for each in map(_Field._make, other.execute(sql)) if each.deleted != ABSENT]
    found = _match(
        [each for each in ours if each.deleted != ABSENT],
        theirs,
        _tokens,
        lambda each: [] if each.deleted else [(each.name.casefold(), each.holds)],
    )
    alone = [each for each in theirs if each.id not in found and not each.deleted]
    returning = _match([each for each in ours if each.deleted == ABSENT], alone, _tokens)
    pairs = Pairs({}, set())
    for field in theirs:
        if twin := found.get(field.id) or returning.get(field.id):
            number, known = twin.id, json.loads(twin.tokens)
        elif field.deleted:
            continue
        else:
            name, key, known = field.name, field.source_key, []
            number = add_field(db, name, field.type, key, deleted=ABSENT, question=field.question)
        tokens = json.dumps(sorted({*known, *json.loads(field.tokens)}))
        db.execute("UPDATE field SET tokens = ? WHERE id = ?", [tokens, number])
        pairs.ours[field.id] = number
        if field.id not in found:
            pairs.new.add(number)
    return pairs


def pair_ratings(db: Connection, other: Connection, fields: Pairs, sketches: Pairs) -> Pairs:
    raters = known_raters(db)
    keys = {
        number: (fields.ours[field], sketches.ours[sketch], raters.spelled(rater))
        for number, field, sketch, rater in other.execute(
            "SELECT id, field, sketch, rater FROM rating"
        )
        if field in fields.ours and sketch in sketches.ours
    }
    return _by_key(db, "rating", ("field", "sketch", "rater"), keys)


def pair_facts(db: Connection, other: Connection, sketches: Pairs) -> Pairs:
    keys = {}
    for number, kind, key in other.execute("SELECT id, kind, key FROM fact"):
        if not (found := kind in _SKETCH_IN_KEY and _SKETCH_IN_KEY[kind].search(key)):
            keys[number] = kind, key
        elif ours := sketches.ours.get(int(found[0])):
            keys[number] = kind, f"{key[: found.start()]}{ours}{key[found.end() :]}"
    return _by_key(db, "fact", ("kind", "key"), keys)


def _by_key(db: Connection, table: str, columns: tuple[str, ...], keys: dict[int, Any]) -> Pairs:
    listed, marks = ", ".join(columns), ", ".join("?" * len(columns))
    db.executemany(f"INSERT OR IGNORE INTO {table} ({listed}) VALUES ({marks})", keys.values())
    ids = {row[1:]: row[0] for row in db.execute(f"SELECT id, {listed} FROM {table}")}
    return Pairs({number: ids[key] for number, key in keys.items()}, set())


def _match(
    ours: list[Any], theirs: list[Any], *ways: Callable[[Any], Iterable[Hashable]]
) -> dict[int, Any]:
    """Our row by their id, one to one. Each way gives a row's keys, and takes what is left."""
    found: dict[int, Any] = {}
    taken: set[int] = set()
    for keys_of in ways:
        free: dict[Hashable, list[Any]] = {}
        for row in [row for row in ours if row.id not in taken]:
            for key in keys_of(row):
                free.setdefault(key, []).append(row)
        for row in [row for row in theirs if row.id not in found]:
            for key in keys_of(row):
                if twin := next((e for e in free.get(key, ()) if e.id not in taken), None):
                    found[row.id] = twin
                    taken.add(twin.id)
                    break
    return found


def _tokens(field: _Field) -> list[Hashable]:
    return [(token, field.holds) for token in json.loads(field.tokens)]


def _add_sketch(db: Connection, sketch: _Sketch, names: set[str]) -> int:
    name = sketch.name
    while name in names:
        name = versioned_name(name, sketch.digest)
    names.add(name)
    added = db.execute(
        "INSERT INTO sketch (name, first_name, digest, removed, excluded, strokes, label_source,"
        " tags, note, parts) VALUES (?, ?, ?, ?, 0, 0, 'import', '[]', '', '{}')",
        [name, sketch.first_name, sketch.digest, ABSENT],
    )
    return int(added.lastrowid or 0)

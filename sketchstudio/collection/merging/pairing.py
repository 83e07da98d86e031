"""Which of our rows is which of theirs. For what only they have, a blank row is made."""

import json
from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.erasing import Erased, next_id
from sketchstudio.collection.facts import ASSIGNMENT, CATEGORY, facts_of, sketch_in_key
from sketchstudio.collection.fields import VEILED, add_field, veiled
from sketchstudio.collection.measuring import copy_measures
from sketchstudio.collection.names import IDENTITY, unversioned_name, veiled_name, versioned_name
from sketchstudio.collection.old_exports import is_export, whole_size
from sketchstudio.collection.ratings import known_raters, unpack_question
from sketchstudio.collection.rows import stored_sketch
from sketchstudio.collection.schema import ABSENT
from sketchstudio.progress import Progress


class Pairs(NamedTuple):
    ours: dict[int, int]
    """Our row's id, by theirs."""
    new: set[int]
    """Our ids of those that were not here until now."""


class SketchRow(NamedTuple):
    id: int
    name: str
    first_name: str | None
    identity: bytes
    removed: int

    @property
    def has_moved(self) -> bool:
        """Whether it has followed its file to another name."""
        return unversioned_name(self.first_name or self.name) != unversioned_name(self.name)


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


def sketch_rows(db: Connection) -> list[SketchRow]:
    sql = f"SELECT id, name, first_name, {IDENTITY}, removed FROM sketch"
    return list(map(SketchRow._make, db.execute(sql)))


def pair_sketches(
    db: Connection, other: Connection, wanted: Container[int] | None
) -> tuple[Pairs, int, list[int]]:
    """The same drawing under the same name, or under a name that it once had or was veiled by.

    Also returns how many stay out because we erased them, and the ids of ours that they erased.
    """
    ours, theirs = sketch_rows(db), [each for each in sketch_rows(other) if each.removed != ABSENT]

    def is_one_picture(our: SketchRow, their: SketchRow) -> bool:
        return is_export(stored_sketch(other, their.id), db, our.id) or is_export(
            stored_sketch(db, our.id), other, their.id
        )

    found = _match(
        ours,
        theirs,
        lambda each: [(each.name, each.identity)],
        lambda each: [
            (veiled_name(n, each.identity), each.identity)
            for n in (each.name, each.first_name)
            if n
        ],
    )
    found = _match(
        [each for each in ours if each.removed != ABSENT],
        theirs,
        lambda each: [unversioned_name(each.name)],
        found=found,
        fit=is_one_picture,
    )
    pairs, names = Pairs({}, set()), {each.name for each in ours}
    we_erased, they_erased, left_out = Erased(db), Erased(other), 0
    for sketch in theirs:
        twin = found.get(sketch.id)
        if wanted is not None and sketch.id not in wanted:
            continue
        if twin and twin.removed != ABSENT:
            pairs.ours[sketch.id] = twin.id
        elif sketch.removed:
            continue
        elif we_erased and stored_sketch(other, sketch.id) in we_erased:
            left_out += 1
        else:
            pairs.ours[sketch.id] = twin.id if twin else _add_sketch(db, sketch, names)
            pairs.new.add(pairs.ours[sketch.id])
    tokens = other.execute("SELECT token FROM erased")
    db.executemany("INSERT OR IGNORE INTO erased VALUES (?, 0)", tokens)
    kept = {found[each.id].id for each in theirs if each.id in found and not each.removed}
    lacking = (each.id for each in ours if each.id not in kept)
    gone = [i for i in lacking if they_erased and stored_sketch(db, i) in they_erased]
    return pairs, left_out, gone


def in_one_form(db: Connection, other: Connection, sketches: Pairs) -> Pairs:
    """Those whose parts and crop mean the same in both copies.

    They do not if one copy has strokes only as a picture, or only a cropped PNG from version 0.2.
    """
    sql = f"SELECT id, strokes, {IDENTITY} FROM sketch"
    our_forms, their_forms = ({row[0]: row[1:] for row in e.execute(sql)} for e in (db, other))

    def is_alike(theirs: int, ours: int) -> bool:
        if ours in sketches.new or our_forms[ours] == their_forms[theirs]:
            return True
        if our_forms[ours][0] or their_forms[theirs][0]:
            return False
        return whole_size(stored_sketch(db, ours)) == whole_size(stored_sketch(other, theirs))

    return sketches._replace(ours={t: i for t, i in sketches.ours.items() if is_alike(t, i)})


def copy_drawings(db: Connection, other: Connection, sketches: Pairs, progress: Progress) -> None:
    arrivals = [pair for pair in sketches.ours.items() if pair[1] in sketches.new]
    for theirs, ours in progress.track(arrivals, "Copying sketches"):
        for table in ("drawing", "medium"):
            for _, *row in other.execute(f"SELECT * FROM {table} WHERE id = ?", [theirs]):
                db.execute(f"REPLACE INTO {table} VALUES (?{', ?' * len(row)})", [ours, *row])
        [row] = other.execute("SELECT strokes, digest, original FROM sketch WHERE id = ?", [theirs])
        sql = "UPDATE sketch SET (strokes, digest, original) = (?, ?, ?) WHERE id = ?"
        db.execute(sql, [*row, ours])
    copy_measures(db, other, arrivals)


def pair_fields(db: Connection, other: Connection) -> Pairs:
    """The same field whatever it is called now, or else one of the same name and scale."""
    sql = (
        "SELECT id, name, tokens, iif(question IS NULL, kind, type), deleted, type, source_key,"
        " question FROM field WHERE kind != 'result' ORDER BY deleted, id"
    )
    ours = list(map(_Field._make, db.execute(sql)))
    theirs = [each for each in map(_Field._make, other.execute(sql)) if each.deleted != ABSENT]
    present = [each for each in ours if each.deleted != ABSENT]
    found = _match(present, theirs, _own_tokens)
    found = _match(present, theirs, _tokens, _name, found=found, fit=_holds_the_same)
    absent = [each for each in ours if each.deleted == ABSENT]
    alone = [each for each in theirs if each.id not in found and not each.deleted]
    returning = _match(absent, alone, _own_tokens)
    returning = _match(absent, alone, _tokens, found=returning, fit=_holds_the_same)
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
    # An assistant's copy lists categories only so that guesses are spelled like them.
    unmerged = (ASSIGNMENT, CATEGORY) if facts_of(other, ASSIGNMENT) else ()
    keys = {}
    for number, kind, key in other.execute("SELECT id, kind, key FROM fact"):
        if kind in unmerged:
            continue
        if not (found := sketch_in_key(kind, key)):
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
    ours: list[Any],
    theirs: list[Any],
    *ways: Callable[[Any], Iterable[Hashable]],
    found: dict[int, Any] | None = None,
    fit: Callable[[Any, Any], bool] = lambda *_: True,
) -> dict[int, Any]:
    """Our row by their id, one to one. Each way gives a row's keys, and takes what is left."""
    found = dict(found or {})
    taken = {row.id for row in found.values()}
    for keys_of in ways:
        if not (unmatched := [row for row in theirs if row.id not in found]):
            break
        free: dict[Hashable, list[Any]] = {}
        for row in [row for row in ours if row.id not in taken]:
            for key in keys_of(row):
                free.setdefault(key, []).append(row)
        for row in unmatched:
            for key in keys_of(row):
                twins = (e for e in free.get(key, ()) if e.id not in taken and fit(e, row))
                if twin := next(twins, None):
                    found[row.id] = twin
                    taken.add(twin.id)
                    break
    return found


def _tokens(field: _Field) -> list[tuple[str, str]]:
    return [(veiled(token), field.holds) for token in json.loads(field.tokens)]


def _own_tokens(field: _Field) -> list[tuple[str, str]]:
    """Those that only a copy of this very field has."""
    return [key for key in _tokens(field) if not key[0].startswith(VEILED)]


def _name(field: _Field) -> list[tuple[str, str]]:
    return [] if field.deleted else [(field.name.casefold(), field.holds)]


def _holds_the_same(ours: _Field, theirs: _Field) -> bool:
    if not (ours.question and theirs.question):
        return True
    exact = not (ours.source_key or theirs.source_key)
    return unpack_question(ours.question).pools_with(unpack_question(theirs.question), exact=exact)


def _add_sketch(db: Connection, sketch: SketchRow, names: set[str]) -> int:
    name, number = sketch.name, next_id(db)
    while name in names:
        name = versioned_name(name, sketch.identity)
    names.add(name)
    db.execute(
        "INSERT INTO sketch (id, name, first_name, digest, removed, excluded, strokes,"
        " label_source, tags, note, parts) VALUES (?, ?, ?, ?, ?, 0, 0, 'import', '[]', '', '{}')",
        [number, name, sketch.first_name, sketch.identity, ABSENT],
    )
    return number

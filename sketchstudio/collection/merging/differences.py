"""Every value on which two collections differ, or of which theirs knows more."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from sketchstudio.collection.database import Connection
from sketchstudio.collection.merging import values
from sketchstudio.collection.merging.lineage import UNKNOWN, Changed, Lineages, Version, who_changed
from sketchstudio.collection.merging.pairing import Pairs, in_one_form, pair_facts, pair_ratings
from sketchstudio.collection.merging.report import Party
from sketchstudio.collection.schema import table_of


class Place(NamedTuple):
    """Our sketch and our field that a value belongs to, where it does."""

    sketch: int | None = None
    field: int | None = None
    detail: str = ""
    """A rating's rater, or a fact's key."""

    @property
    def owners(self) -> "set[Place]":
        """The whole sketch and the whole field."""
        return {Place(self.sketch, None), Place(None, self.field)}


class Column(NamedTuple):
    name: str
    their_name: str
    kind: values.Kind
    rows: Pairs
    place_of: Callable[[int], Place]


@dataclass(eq=False)
class Difference:
    column: Column
    id: int
    their_id: int
    ours: Version
    theirs: Version
    merged: Any
    """The value that it should have. `UNKNOWN` in a conflict."""

    @property
    def place(self) -> Place:
        return self.column.place_of(self.id)

    @property
    def differs(self) -> bool:
        return not values.same(self.ours.value, self.theirs.value)

    def settled(self, party: Party) -> Any:
        """The value that it should have if the user chooses this side in a conflict."""
        kind, ours, theirs = self.column.kind, self.ours.value, self.theirs.value
        base = _base(kind, who_changed(self.ours, self.theirs, kind.blank, values.same))
        chosen, other = (ours, theirs) if party == "ours" else (theirs, ours)
        return kind.settled(base, chosen, other)


def columns_of(db: Connection, other: Connection, sketches: Pairs, fields: Pairs) -> list[Column]:
    def of_cells(field: int | None) -> Callable[[int], Place]:
        return lambda sketch: Place(sketch, field)

    rows_of = dict.fromkeys(["parts", "crop"], in_one_form(db, other, sketches))
    columns = [
        Column(n, n, kind, rows_of.get(n, sketches), of_cells(None))
        for n, kind in values.OF_SKETCHES.items()
    ]
    for name, kind in values.OF_FIELDS.items():
        columns.append(Column(name, name, kind, fields, lambda field: Place(None, field)))
    for (theirs,) in other.execute("SELECT id FROM field WHERE kind = 'annotation'").fetchall():
        if ours := fields.ours.get(theirs):
            columns.append(
                Column(f"f{ours}", f"f{theirs:d}", values.CELL, sketches, of_cells(ours))
            )

    ratings = pair_ratings(db, other, fields, sketches)
    rated = {i: Place(*at) for i, *at in db.execute("SELECT id, sketch, field, rater FROM rating")}
    columns.append(Column("answer", "answer", values.RATING, ratings, rated.__getitem__))

    facts = pair_facts(db, other, sketches)
    about = {i: (kind, key) for i, kind, key in db.execute("SELECT id, kind, key FROM fact")}
    by_kind: dict[str, Pairs] = defaultdict(lambda: Pairs({}, set()))
    for their_id, number in facts.ours.items():
        by_kind[about[number][0]].ours[their_id] = number
    for name, rows in by_kind.items():
        kind = values.of_facts(name)
        columns.append(Column("value", "value", kind, rows, lambda i: Place(detail=about[i][1])))
    return columns


def read(db: Connection, column: str) -> dict[int, Any]:
    return dict(db.execute(f"SELECT id, {column} FROM {table_of(column)}"))


class Differences:
    def __init__(self, db: Connection, other: Connection) -> None:
        self._db, self._other = db, other
        self.ours, self.theirs = Lineages(db), Lineages(other)
        self._their_steps = self.theirs.steps_not_in(self.ours)
        identities = {each.execute("SELECT token FROM identity").fetchone() for each in (db, other)}
        self._are_copies = len(identities) == 1

    def only_ours(self, sketches: Pairs, fields: Pairs, ratings: Pairs) -> Iterator[Place]:
        """Our edits of a sketch or field that both have, in a rating or cell that they lack."""
        db, shared, known = self._db, set(sketches.ours.values()), set(fields.ours.values())
        own = {i for i, removed in read(db, "removed").items() if not removed} - shared
        columns = db.execute("SELECT id, kind, deleted FROM field").fetchall()
        there = known | {field for field, _, deleted in columns if not deleted}
        for field in there.intersection(i for i, kind, _ in columns if kind == "annotation"):
            cells, lacking = read(db, f"f{field}"), own if field in known else own | shared
            filled = [i for i in lacking if not values.same(cells[i], None)]
            for sketch, marks in self.ours.marks(f"f{field}", filled).items():
                if Version(None, marks).acts:
                    yield Place(sketch, field)
        paired = set(ratings.ours.values())
        sql = "SELECT id, sketch, field, rater FROM rating WHERE answer NOT NULL"
        for number, sketch, field, rater in db.execute(sql).fetchall():
            if number not in paired and field in there and (sketch in shared or sketch in own):
                yield Place(sketch, field, rater)

    def within(self, column: Column) -> Iterator[Difference]:
        ours, theirs = read(self._db, column.name), read(self._other, column.their_name)
        touched = self.theirs.touched(column.their_name, self._their_steps)
        pairs = {
            their_id: number
            for their_id, number in column.rows.ours.items()
            if ours[number] != theirs[their_id] or their_id in touched or number in column.rows.new
        }
        our_marks = self.ours.marks(column.name, list(pairs.values()))
        their_marks = self.theirs.marks(column.their_name, list(pairs))
        for their_id, number in pairs.items():
            first = Version(ours[number], our_marks.get(number, ()))
            second = Version(theirs[their_id], their_marks.get(their_id, ()))
            if number not in column.rows.new:
                merged = _merged(column.kind, first, second, self._are_copies)
                yield Difference(column, number, their_id, first, second, merged)
            elif second.marks or first.value != second.value:
                yield Difference(column, number, their_id, first, second, second.value)


def _merged(kind: values.Kind, ours: Version, theirs: Version, are_copies: bool) -> Any:
    if values.same(ours.value, theirs.value):
        return ours.value
    changed = who_changed(ours, theirs, kind.blank, values.same)
    if are_copies and changed.base is UNKNOWN and bool(ours.acts) != bool(theirs.acts):
        # A shared copy withholds what a value was imported as, but the other copy still has that.
        return ours.value if ours.acts else theirs.value
    if changed.ours != changed.theirs:
        return ours.value if changed.ours else theirs.value
    if not changed.ours and kind.blank in (ours.value, theirs.value):  # an import has filled one
        return theirs.value if ours.value == kind.blank else ours.value
    return kind.combined(_base(kind, changed), ours.value, theirs.value)


def _base(kind: values.Kind, changed: Changed) -> Any:
    return changed.base if changed.ours and changed.base is not UNKNOWN else kind.blank

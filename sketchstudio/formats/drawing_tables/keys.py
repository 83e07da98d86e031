"""Which rows make one drawing, and what it is called.

Headings propose a key, and the strokes' numbers test it: within one drawing none comes twice.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import isnan

from sketchstudio.formats.drawing_tables import headings
from sketchstudio.formats.drawing_tables.cells import number_or_nan
from sketchstudio.formats.drawing_tables.layout import (
    PenMarks,
    TableLayout,
    UnclearError,
    column_option,
)
from sketchstudio.formats.drawing_tables.points import ranks
from sketchstudio.formats.format import tidy
from sketchstudio.formats.tables import Cell, cell_text

_Rows = list[list[Cell]]
_REPEATS_TOLERATED = 0.02  # logs save a stroke twice now and then
_MOST_COLUMNS_TRIED = 200


def key_of(row: Sequence[Cell], key: Iterable[int]) -> tuple[str, ...]:
    return tuple([_spelling(cell_text(row[i]).strip()) for i in key])


@lru_cache(maxsize=4096)
def _spelling(text: str) -> str:
    """pandas writes the whole numbers of a column with blanks as 7.0."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else tidy(text)


def look_alikes(rows: _Rows, column: int) -> list[str]:
    """The first values that differ only in case, width or a full stop, as typing leaves them."""
    spellings: dict[str, list[str]] = {}
    for (value,) in dict.fromkeys(key_of(row, [column]) for row in rows):
        bare = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        spellings.setdefault(bare, []).append(value)
    return next((alike for alike in spellings.values() if len(alike) > 1), [])


def grouped(rows: _Rows, key: Sequence[int]) -> list[_Rows]:
    groups: dict[tuple[str, ...], _Rows] = {}
    for row in rows:
        groups.setdefault(key_of(row, key), []).append(row)
    return list(groups.values())


def steady(drawings: list[_Rows], columns: Iterable[int]) -> list[int]:
    """Those of the columns that have at most one value in each drawing."""
    return [
        i for i in columns if all(len({key_of(r, [i]) for r in d} - {("",)}) < 2 for d in drawings)
    ]


def find_key(layout: TableLayout, rows: _Rows, given: list[int] | None, labels: list[int]) -> None:
    """Sets the layout's `key` and `name`."""
    if given is not None:
        layout.key = layout.name = given
        layout.key_is_given = True
        return
    drawing, perhaps, person, trial = (
        [i for i in headings.matching(layout.header, names) if i not in layout.roles.values()]
        for names in (headings.DRAWING, headings.PERHAPS_DRAWING, headings.PERSON, headings.TRIAL)
    )
    drawing, perhaps, person, trial = (
        [i for i in columns if _is_identifier(rows, i)]
        for columns in (drawing, perhaps, person, trial)
    )
    if layout.per_row == "drawing":
        pairs = [[who, which] for who in person for which in trial]
        options = [[i] for i in drawing + perhaps] + pairs
        layout.name = next((key for key in options if _count(rows, key) == len(rows)), [])
        return

    layout.key = key = _tested_key(layout, rows, person, drawing + trial, perhaps, labels)
    # The shortest name that tells the drawings apart, and that other files will not repeat.
    wanted = _count(rows, layout.key)
    layout.name = next(([i] for i in drawing if i in key and _count(rows, [i]) == wanted), [])
    if not layout.name:
        name = [i for i in person[:1] + trial[:1] if i in key]
        for column in layout.key:
            if _count(rows, [*name, column]) > _count(rows, name):
                name.append(column)
        layout.name, layout.name_is_global = name, bool(person)


def _tested_key(
    layout: TableLayout,
    rows: _Rows,
    person: list[int],
    telling: list[int],
    perhaps: list[int],
    labels: list[int],
) -> list[int]:
    perhaps = [i for i in perhaps if _count(rows, [i]) < len(rows)]  # or it numbers the rows
    strokes, numbers = _numbered_strokes(layout, rows, person + telling + perhaps + labels)
    firsts = numbers.count(min(numbers, default=0))
    others = [i for i in range(len(layout.header)) if i not in layout.roles.values()]
    others = list(dict.fromkeys(perhaps + labels + others))[:_MOST_COLUMNS_TRIED]
    if firsts < 2:
        # The numbers do not start again, so only the headings speak.
        key = person + (telling or perhaps)
        drawings = grouped(rows, key)
        is_per_row = len(drawings) == len(rows) > 1
        if numbers and len(drawings) == 1:
            is_clear = layout.per_row == "point" or not _changes_in_blocks(rows, others)
        else:
            is_clear = (key != person or layout.per_row == "point") and not is_per_row
        if not is_clear or steady(drawings, labels[:1]) != labels[:1]:
            raise _unsure(layout, rows, key + labels[:1])
        return key

    def repeats(columns: list[int]) -> int:
        pairs = zip((key_of(row, columns) for row in strokes), numbers, strict=True)
        return len(numbers) - len(set(pairs))

    def fits(columns: list[int]) -> bool:
        """Each drawing has one first stroke, so a key that makes more groups cuts drawings up."""
        return _count(strokes, columns) <= 1.05 * firsts

    # Numbers may run on through a person's drawings, so a telling heading counts without fitting.
    key = []
    for column in person + telling + perhaps:
        is_per_stroke = _count(strokes, [*key, column]) > 0.95 * len(strokes)
        if fits([*key, column]) or not (is_per_stroke or (telling and column in perhaps)):
            key.append(column)
    while (before := repeats(key)) > 0:
        fitting = [i for i in others if _is_identifier(strokes, i) and fits([*key, i])]
        best = min(fitting, key=lambda column: repeats([*key, column]), default=None)
        if best is None or repeats([*key, best]) == before:
            break
        key.append(best)
    tolerated = _REPEATS_TOLERATED * len(numbers)
    if repeats(key) > tolerated and telling and _count(strokes, person + telling) < len(strokes):
        key = person + telling  # a shuffled table's first rows hold few strokes of each drawing
    drawings = grouped(rows, key)
    if repeats(key) > tolerated or (key == person and steady(drawings, labels[:1]) != labels[:1]):
        raise _unsure(layout, rows, key + labels[:1])
    return key


def _numbered_strokes(
    layout: TableLayout, rows: _Rows, key: list[int]
) -> tuple[_Rows, list[float]]:
    """A row and a number for each stroke. Points with no stroke numbers count as stroke 0."""
    roles = layout.roles
    if layout.per_row == "stroke":
        numbers = [number_or_nan(row[roles["order"]]) for row in rows] if "order" in roles else []
        pairs = [(row, n) for row, n in zip(rows, numbers, strict=False) if not isnan(n)]
        return [row for row, _ in pairs], [number for _, number in pairs]

    is_numbered = "stroke" in roles and layout.pen_marks is PenMarks.NUMBER
    stroke_key = [roles["stroke"]] if is_numbered else []
    rows = [row for row in rows if all(key_of(row, stroke_key))]
    if "order" in roles:  # the rows may come in any order
        firsts = [_lowest(points, roles["order"]) for points in grouped(rows, key + stroke_key)]
        strokes = list(chain.from_iterable(firsts))
    else:
        strokes = [
            row for points in grouped(rows, key) for row in _starts(layout, points, stroke_key)
        ]
    marks = ["".join(key_of(row, stroke_key)) for row in strokes]
    return strokes, ranks(marks)


def _lowest(rows: _Rows, column: int) -> _Rows:
    numbers = [number_or_nan(row[column]) for row in rows]
    lowest = min(numbers)
    return [row for row, number in zip(rows, numbers, strict=True) if number == lowest]


def _starts(layout: TableLayout, rows: _Rows, stroke_key: list[int]) -> Iterator[list[Cell]]:
    """The points at which the stroke's number changes, or the clock is set back."""
    stroke, first, latest = None, 0.0, 0.0
    for row in rows:
        time = number_or_nan(row[layout.roles["time"]]) if "time" in layout.roles else 0
        if key_of(row, stroke_key) != stroke or time <= first < latest:
            stroke, first = key_of(row, stroke_key), time
            yield row
        latest = time


def _changes_in_blocks(rows: _Rows, columns: list[int]) -> list[int]:
    """The columns that look like a key: few values, each in one unbroken run of rows."""
    return [i for i in columns if 1 < _runs(rows, i) == _count(rows, [i]) <= len(rows) / 2]


def _runs(rows: _Rows, column: int) -> int:
    return 1 + sum(a != b for a, b in pairwise(key_of(row, [column]) for row in rows))


def _suggested_key(layout: TableLayout, rows: _Rows, likely: list[int]) -> list[int]:
    """One that leaves no sign of several drawings under one name, or else none."""
    key = [i for i in dict.fromkeys(likely) if _count(rows, [i]) < len(rows)]
    free = [i for i in range(len(layout.header)) if i not in layout.roles.values()]
    free = [i for i in free[:_MOST_COLUMNS_TRIED] if _is_identifier(rows, i)]
    for column in free:
        drawings = grouped(rows, key)
        mixed = [drawing for drawing in drawings if _count(drawing, [column]) > 1]
        is_in_blocks = all(_runs(d, column) == _count(d, [column]) for d in mixed)
        if mixed and is_in_blocks and _count(rows, [*key, column]) <= len(rows) / 2:
            key.append(column)

    # Within one drawing, no two strokes have the same number or the same start.
    clock = [layout.roles[role] for role in ("order", "start", "end") if role in layout.roles][:1]
    if layout.per_row == "point" or not clock:
        return key
    for column in free:
        refined = [*key, column]
        is_better = _count(rows, refined + clock) > _count(rows, key + clock)
        if is_better and _count(rows, refined) <= len(rows) / 2:
            key = refined
    return key if _count(rows, key + clock) >= (1 - _REPEATS_TOLERATED) * len(rows) else []


def _unsure(layout: TableLayout, rows: _Rows, likely: list[int]) -> UnclearError:
    names = [layout.header[i] for i in _suggested_key(layout, rows, likely)]
    example = column_option("name", names or ["A", "B"])
    return UnclearError(
        f"it has one {layout.per_row} per row, and it is not clear which rows make one drawing."
        f" Name the columns that they share, as in {example}, or give --column name= if the"
        " whole table is one drawing",
        layout,
    )


def _count(rows: _Rows, key: Sequence[int]) -> int:
    return len({key_of(row, key) for row in rows})


def _is_identifier(rows: _Rows, column: int) -> bool:
    """Short, and filled in nearly everywhere."""
    lengths = [len(key_of(row, [column])[0]) for row in rows]
    return 10 * lengths.count(0) <= len(rows) and max(lengths, default=0) <= 300

"""Which rows make one drawing, and what it is called.

Headings propose a key, and the strokes' numbers test it: within one drawing none comes twice.
No other column becomes a key unasked, however well it fits.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, groupby, pairwise
from math import isnan, nan

from sketchstudio.formats.drawing_tables.cells import number_or_nan
from sketchstudio.formats.drawing_tables.headings import matching
from sketchstudio.formats.drawing_tables.layout import TableLayout, UnclearError, giving
from sketchstudio.formats.drawing_tables.lifts import PenMarks
from sketchstudio.formats.drawing_tables.points import ranks
from sketchstudio.formats.format import tidy
from sketchstudio.formats.tables import Cell, cell_text
from sketchstudio.headings import DRAWING, OCCASION, PERHAPS_DRAWING, PERSON, RESPONSE, TRIAL

_Rows = list[list[Cell]]
_REPEATS_TOLERATED = 0.02  # logs save a stroke twice now and then
_MOST_COLUMNS_TRIED = 200
_LONG_PAUSE = 3


def key_of(row: Sequence[Cell], key: Iterable[int]) -> tuple[str, ...]:
    return tuple([_spelling(cell_text(row[i])) for i in key])


@lru_cache(maxsize=4096)
def _spelling(text: str) -> str:
    """pandas writes the whole numbers of a column with blanks as 7.0."""
    text = text.strip()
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
    """The columns that have at most one value in each drawing."""
    return [i for i in columns if all(len(_values(rows, i)) < 2 for rows in drawings)]


def _values(rows: _Rows, column: int) -> set[str]:
    """Whatever their case, as a cell may have been typed again."""
    return {key_of(row, [column])[0].casefold() for row in rows} - {""}


def find_key(layout: TableLayout, rows: _Rows, labels: list[int]) -> None:
    """Sets the layout's `key` and `name`."""
    free = _free_columns(layout, rows)
    drawing, perhaps, person, occasion, response, trial = (
        [i for i in matching(layout.header, names) if i in free]
        for names in (DRAWING, PERHAPS_DRAWING, PERSON, OCCASION, RESPONSE, TRIAL)
    )
    if layout.per_row == "drawing":
        pairs = [[who, which] for who in person + response for which in trial]
        options = [[i] for i in drawing + perhaps] + pairs
        layout.name = next((key for key in options if count(rows, key) == len(rows)), [])
        return

    perhaps = [i for i in perhaps + response if count(rows, [i]) < len(rows)]  # or it numbers rows
    key = _verified_key(layout, rows, person + occasion, drawing + trial, perhaps, labels)
    layout.key = key
    # The shortest name that tells the drawings apart, and that other files will not repeat.
    layout.name = [i for i in drawing if i in key and count(rows, [i]) == count(rows, key)][:1]
    if not layout.name:
        name = [i for i in person[:1] + trial[:1] if i in key]
        for column in key:
            if count(rows, [*name, column]) > count(rows, name):
                name.append(column)
        layout.name, layout.name_is_global = name, bool(person)


def _verified_key(
    layout: TableLayout,
    rows: _Rows,
    person: list[int],
    telling: list[int],
    perhaps: list[int],
    labels: list[int],
) -> list[int]:
    named = person + telling + perhaps
    needless = steady(grouped(rows, named), labels)
    finest = named + [i for i in labels if i not in needless]
    strokes, numbers = _numbered_strokes(layout, rows, finest)
    firsts = numbers.count(min(numbers, default=0))

    def repeats(key: list[int]) -> int:
        pairs = zip((key_of(row, key) for row in strokes), numbers, strict=True)
        return len(numbers) - len(set(pairs))

    key = person + (telling or perhaps)
    if firsts > 1:
        # Each drawing has one first stroke, so a column that makes more groups cuts drawings up.
        # But numbers may run on through a person's drawings, or the rows may be shuffled.
        trusted, key = key, []
        for column in named + labels:
            groups = count(strokes, [*key, column])
            if column in labels and repeats([*key, column]) == repeats(key):
                continue
            if groups <= 1.05 * firsts or (column in trusted and groups < len(strokes)):
                key.append(column)
        is_clear = repeats(key) <= _REPEATS_TOLERATED * len(numbers)
    elif layout.per_row == "point":
        is_clear = count(rows, key) < max(len(rows), 2)
    elif numbers and count(rows, key) == 1:
        is_clear = _suggested(layout, rows, key) == key
    else:
        is_clear = key != person and count(rows, key) < max(len(rows), 2)
    is_labelled_alike = steady(grouped(rows, key), labels[:1]) == labels[:1]
    is_clear = is_clear and not _hides_a_key(layout, rows, key)
    if is_clear and (is_labelled_alike or (firsts > 1 and key != person)):
        return key
    likely = [i for i in dict.fromkeys(key + labels[:1]) if count(rows, [i]) < len(rows)]
    names = [layout.header[i] for i in _suggested(layout, rows, likely)]
    raise UnclearError(
        f"it has one {layout.per_row} per row, and it is not clear which rows make one drawing."
        " Name the columns that they share, or none if the whole table is one drawing",
        layout,
        giving("name", names or ["A", "B"], "", lead="Try"),
    )


def _numbered_strokes(
    layout: TableLayout, rows: _Rows, key: list[int]
) -> tuple[_Rows, list[float]]:
    """A row and a number for each stroke. Points with no stroke numbers count as stroke 0."""
    roles = layout.roles
    order = [number_or_nan(row[roles["order"]]) if "order" in roles else nan for row in rows]
    numbered = [(row, n) for row, n in zip(rows, order, strict=True) if not isnan(n)]
    if layout.per_row == "stroke":
        return [row for row, _ in numbered], [number for _, number in numbered]

    is_numbered = "stroke" in roles and layout.pen_marks is PenMarks.NUMBER
    stroke = [roles["stroke"]] if is_numbered else []
    if numbered:  # the rows may come in any order
        lowest = min(number for _, number in numbered)
        strokes = [row for row, number in numbered if number == lowest]
    else:
        rows = [row for row in rows if all(key_of(row, stroke))]
        strokes = [row for points in grouped(rows, key) for row in _starts(layout, points, stroke)]
    return strokes, ranks(["".join(key_of(row, stroke)) for row in strokes])


def _starts(layout: TableLayout, rows: _Rows, stroke_key: list[int]) -> Iterator[list[Cell]]:
    """The points at which the stroke's number changes, or the clock is set back."""
    stroke, first, latest = None, 0.0, 0.0
    for row in rows:
        time = number_or_nan(row[layout.roles["time"]]) if "time" in layout.roles else 0
        if key_of(row, stroke_key) != stroke or time <= first < latest:
            stroke, first = key_of(row, stroke_key), time
            yield row
        latest = time


def _hides_a_key(layout: TableLayout, rows: _Rows, key: list[int]) -> bool:
    """Whether a column changes only at pauses far longer than those between other strokes."""
    if not layout.roles.keys() >= {"time", "stroke"} or layout.per_row != "point":
        return False
    time, stroke = layout.roles["time"], layout.roles["stroke"]
    steps = [step for each in grouped(rows, key) for step in pairwise(each)]
    pauses = [number_or_nan(after[time]) - number_or_nan(before[time]) for before, after in steps]
    for column in _suggested(layout, rows, key)[len(key) :]:
        changes = [before[column] != after[column] for before, after in steps]
        at_changes = list(compress(pauses, changes))
        others = [pause for pause, is_change in zip(pauses, changes, strict=True) if not is_change]
        is_apart = min(at_changes, default=0) > _LONG_PAUSE * max(others, default=0) > 0
        # Unlike another count of strokes, a key leaves some lifts within its drawings.
        if is_apart and count(rows, [*key, column]) * 2 < _runs(rows, key, stroke):
            return True
    return False


def _suggested(layout: TableLayout, rows: _Rows, key: list[int]) -> list[int]:
    """With the columns that look like more of a key: few values, each in one unbroken run."""
    for column in _free_columns(layout, rows)[:_MOST_COLUMNS_TRIED]:
        runs = _runs(rows, key, column)
        if count(rows, key) < runs == count(rows, [*key, column]) <= len(rows) / 2:
            key = [*key, column]
    return key


def _runs(rows: _Rows, key: list[int], column: int) -> int:
    return sum(len([*groupby(key_of(r, [column]) for r in d)]) for d in grouped(rows, key))


def _free_columns(layout: TableLayout, rows: _Rows) -> list[int]:
    """Those with no role whose cells are short, and filled in nearly everywhere."""
    spread = rows[:: len(rows) // 200 + 1]
    return [
        i
        for i in range(len(layout.header))
        if i not in layout.roles.values() and i not in layout.unused
        if 10 * sum(not 0 < len(key_of(row, [i])[0]) <= 300 for row in spread) <= len(spread)
    ]


def count(rows: _Rows, key: Sequence[int]) -> int:
    return len({key_of(row, key) for row in rows})

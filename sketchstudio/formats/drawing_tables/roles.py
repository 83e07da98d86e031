"""Finding the columns' roles from a table's headings and first rows."""

import re
from collections import Counter
from itertools import islice, pairwise
from math import isnan
from statistics import median

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables import headings, keys
from sketchstudio.formats.drawing_tables.cells import (
    STROKE_CONTENTS,
    Content,
    content_of,
    is_missing,
    list_in,
    number_or_nan,
    shown,
)
from sketchstudio.formats.drawing_tables.layout import (
    Columns,
    NoDrawingsError,
    PenMarks,
    TableLayout,
    UnclearError,
    column_option,
    given_columns,
)
from sketchstudio.formats.drawing_tables.lifts import pen_marks
from sketchstudio.formats.drawing_tables.pens import colour_in
from sketchstudio.formats.tables import Cell, TableError, cell_text

_CELLS_LOOKED_AT = 30
_ROW_NUMBERS = ("column 1", "Unnamed: 0", "__index_level_0__")
_LABEL_TEXT = re.compile(r"(?!.*\.(png|jpe?g|svg|gif|webp|mp4|wav)$)[^<>]{1,60}")
_SECONDS, _MILLISECONDS = {"s", "sec", "secs", "seconds"}, {"ms", "msec", "millis", "milliseconds"}
# Where this century lies in seconds, milliseconds, microseconds and nanoseconds since 1970.
_EPOCH_UNITS = {1e9: 1000.0, 1e12: 1.0, 1e15: 1e-3, 1e18: 1e-6}


def find_layout(header: list[str], rows: list[list[Cell]], columns: Columns) -> TableLayout:
    """What the user has named stands, and the rest is found. Raises `TableError` if unsure."""
    return _Finder(header, rows, given_columns(header, columns)).layout()


class _Finder:
    def __init__(
        self, header: list[str], rows: list[list[Cell]], given: dict[str, list[int]]
    ) -> None:
        self._header, self._rows, self._given = header, rows, given
        self._roles = {role: found[0] for role, found in given.items() if found and role != "name"}
        self._layout = TableLayout(header, self._roles)

    def layout(self) -> TableLayout:
        layout, roles = self._layout, self._roles
        if not roles.keys() & {"x", "y"}:
            self._find_drawings()
        if "strokes" not in roles:
            self._find_points()
        if roles.keys() >= {"x", "y"}:
            layout.per_row = "point"
        elif not roles.keys() & {"strokes", "picture"}:
            raise NoDrawingsError("no column holds drawings")
        elif layout.content in STROKE_CONTENTS:
            self._find_strokes()
        elif "strokes" in roles:
            self._take("start", [i for i in self._free(headings.START) if self._holds_lists(i)])
            ends = self._free(headings.END + headings.LOGGED)
            self._take("end", [i for i in ends if self._holds_lists(i)])

        if layout.per_row != "drawing":
            self._take("colour", [i for i in self._free(headings.COLOUR) if self._is_colour(i)])
            if "colour" in roles:
                self._take("width", self._numeric(headings.WIDTH))

        drawn = [roles[role] for role in ("strokes", "picture", "x") if role in roles]
        rows = [row for row in self._rows if not all(is_missing(row[i]) for i in drawn)]
        labels = [i for i in headings.matching(self._header, headings.LABEL) if self._is_label(i)]
        keys.find_key(layout, rows, self._given.get("name"), labels)
        drawings = keys.grouped(rows, layout.key) if layout.per_row != "drawing" else []
        if "label" not in self._given and (steady := keys.steady(drawings, labels)):
            roles["label"] = steady[0]
        elif "label" not in self._given:
            layout.likely_labels = self._likely_labels(drawings or [[row] for row in rows])
        if self._header[0] in _ROW_NUMBERS and all(str(row[0]).isdigit() for row in rows):
            layout.unused += {0}.difference(layout.name)
        layout.milliseconds = self._time_unit(drawings or [[row] for row in rows[:200]])
        return layout

    def _find_drawings(self) -> None:
        contents = {i: self._content(i) for i in range(len(self._header))}
        # A short list of pairs may be any pair of things, so its heading must speak for it.
        named = self._free(headings.DRAWN)
        vague = (Content.POINTS, Content.COORDINATES)
        found = [i for i, kind in contents.items() if kind and (kind not in vague or i in named)]
        self._layout.unused += found
        found = self._without(found, headings.NOT_DRAWN) or found  # such as what was to be copied
        if "picture" not in self._roles:  # one that the user names is the drawing
            self._choose("strokes", [i for i in found if contents[i] is not Content.PICTURE])
        pictures = [i for i in found if contents[i] is Content.PICTURE]
        if "strokes" not in self._roles:
            self._choose("picture", pictures)
        else:
            column = self._roles["strokes"]
            self._layout.content = contents[column]
            if contents[column] in (None, Content.PICTURE):
                raise TableError(f"the column {self._header[column]} holds no strokes")
            if contents[column] not in STROKE_CONTENTS and len(pictures) == 1:
                self._take("picture", pictures)

    def _choose(self, role: str, likely: list[int]) -> None:
        if role in self._given:
            return
        named = [i for i in likely if i in headings.matching(self._header, headings.DRAWN)]
        if len(named or likely) > 1:
            options = " or ".join(column_option(role, [self._header[i]]) for i in likely)
            raise UnclearError(f"several columns hold drawings. Give {options}", self._layout)
        self._take(role, named or likely)

    def _find_points(self) -> None:
        roles, before = self._roles, dict(self._roles)
        if "picture" in roles:
            return
        for role, names in [("x", headings.X), ("y", headings.Y), ("time", headings.TIME)]:
            self._take(role, self._numeric(names))
        self._take("order", self._numeric(headings.POINT_ORDER))
        if roles.keys() >= {"x", "y"}:
            self._find_lifts()
        if "stroke" in roles:
            self._layout.pen_marks = self._pen_marks(roles["stroke"])
        # A table of labels may give each sketch a place on a map.
        is_trace = bool(self._given) or roles.keys() & {"time", "stroke"} or len(self._header) == 2
        if not is_trace or not roles.keys() >= {"x", "y"}:
            if before.keys() & {"x", "y"}:
                raise TableError(
                    "points need both x and y. Give --column x=NAME and --column y=NAME"
                )
            raise NoDrawingsError("no column holds drawings" + self._unreadable_coordinates())

    def _unreadable_coordinates(self) -> str:
        for column in self._free(headings.X + headings.Y):
            for cell in self._filled(column):
                if isnan(number_or_nan(cell)):
                    return f", as {shown(cell)} in {self._header[column]} is not a plain number"
        return ""

    def _find_lifts(self) -> None:
        self._take("stroke", self._free(headings.STROKE_NUMBER))
        named = self._free(headings.PEN_DOWN + headings.PEN_LIFTED + headings.PEN_LANDED)
        # Events are told by their words, whatever the heading.
        worded = [i for i in self._free((".*",)) if len(set(map(str, self._filled(i, 500)))) > 1]
        for columns in (named, self._without(worded, headings.PRESSURE)):
            if "stroke" not in self._roles:
                self._take("stroke", self._switches(columns))
        self._take("stroke", self._free(headings.SEGMENT))
        self._take("stroke", self._switches(self._free(headings.PRESSURE)))

    def _switches(self, columns: list[int]) -> list[int]:
        return [i for i in columns if self._pen_marks(i) is not PenMarks.NUMBER]

    def _pen_marks(self, column: int) -> PenMarks:
        marks = [cell_text(cell).strip().lower() for cell in self._filled(column, len(self._rows))]
        return pen_marks(self._header[column], marks)

    def _find_strokes(self) -> None:
        if "stroke" in self._roles:  # the name that a table of points has for it
            self._roles.setdefault("order", self._roles.pop("stroke"))
        self._take("order", self._numeric(headings.ORDER))
        paths = [str(cell) for cell in self._filled(self._roles["strokes"])]
        whole = sum(len(re.findall(r"[Mm]\s*[-+.\d]", path)) > 1 for path in paths)
        if "order" not in self._roles and 2 * whole > len(paths):
            return  # each path has all of a drawing's strokes
        self._layout.per_row = "stroke"
        self._take("start", self._numeric(headings.START))
        self._take("end", self._numeric(headings.END))
        if "start" not in self._roles:
            self._take("end", self._numeric(headings.LOGGED))
        else:
            self._take("end", self._numeric(headings.OFFSET))

    def _time_unit(self, drawings: list[list[list[Cell]]]) -> float:
        """From the size of dates, else the heading, else how long the pen takes."""
        columns = [self._roles[role] for role in ("time", "start", "end") if role in self._roles]
        clocks = [
            sorted(time for row in rows for i in columns for time in _times_in(row[i]))
            for rows in drawings
        ]
        latest = max((clock[-1] for clock in clocks if clock), default=0)
        for epoch, unit in _EPOCH_UNITS.items():
            if 0.9 * epoch < latest < 4 * epoch:
                return unit
        words = {word for i in columns for word in headings.words_of(self._header[i])}
        if words & (_SECONDS | _MILLISECONDS):
            return 1.0 if words & _MILLISECONDS else 1000.0
        steps = [b - a for clock in clocks for a, b in pairwise(clock) if b > a]
        longest_in_seconds = 0.5 if self._layout.per_row == "point" else 30
        return 1000.0 if steps and median(steps) < longest_in_seconds else 1.0

    def _take(self, role: str, candidates: list[int]) -> None:
        if role not in self._given and candidates:
            self._roles.setdefault(role, candidates[0])

    def _free(self, names: tuple[str, ...]) -> list[int]:
        taken = {*self._roles.values(), *self._given.get("name", [])}
        return [i for i in headings.matching(self._header, names) if i not in taken]

    def _without(self, columns: list[int], names: tuple[str, ...]) -> list[int]:
        return [i for i in columns if i not in headings.matching(self._header, names)]

    def _numeric(self, names: tuple[str, ...]) -> list[int]:
        def is_numeric(column: int) -> bool:
            numbers = [number_or_nan(cell) for cell in self._filled(column)]
            return 2 * sum(not isnan(number) for number in numbers) > len(numbers)

        return list(filter(is_numeric, self._free(names)))

    def _filled(self, column: int, most: int = _CELLS_LOOKED_AT) -> list[Cell]:
        cells = (row[column] for row in self._rows)
        return list(islice((c for c in cells if not is_missing(c) and c not in ("[]", [])), most))

    def _content(self, column: int) -> Content | None:
        cells = self._filled(column)
        counts = Counter(filter(None, map(content_of, cells)))
        if not counts or 2 * counts.total() < len(cells):
            return None
        if counts[Content.PATH] and not any(re.search(r"[\s,]", str(cell)) for cell in cells):
            return None  # codes such as M1-2
        if counts[Content.POINT_LISTS]:  # two or three points pass for coordinates as well
            return Content.POINT_LISTS
        return Content.COORDINATES if counts[Content.COORDINATES] else counts.most_common(1)[0][0]

    def _holds_lists(self, column: int) -> bool:
        return any(str(cell).startswith("[") for cell in self._filled(column))

    def _is_colour(self, column: int) -> bool:
        cells = self._filled(column)
        return bool(cells) and all(map(colour_in, cells))

    def _likely_labels(self, drawings: list[list[list[Cell]]]) -> list[int]:
        """Columns of words that several drawings share."""
        drawings = drawings[: _CELLS_LOOKED_AT * 10]
        taken = {*self._roles.values(), *headings.matching(self._header, headings.PERSON)}
        worded = [
            i
            for i in range(len(self._header))
            if i not in taken and self._is_label(i)
            if all(isnan(number_or_nan(cell)) for cell in self._filled(i))
            if 1 < len({keys.key_of(rows[0], [i]) for rows in drawings}) < len(drawings)
        ]
        return keys.steady(drawings, worded)

    def _is_label(self, column: int) -> bool:
        if column in self._layout.unused:
            return False
        if column in headings.matching(self._header, headings.OWN_LABEL):
            return True
        cells = self._filled(column)
        return bool(cells) and all(
            isinstance(cell, str) and _LABEL_TEXT.fullmatch(cell) and not cell.isdigit()
            for cell in cells
        )


def _times_in(cell: Cell) -> list[float]:
    try:
        cells = list_in(cell) if str(cell).startswith("[") else [cell]
    except BadSketchError:
        return []
    return [time for time in map(number_or_nan, cells) if not isnan(time)]

"""Finding the columns' roles from a table's headings and first rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from math import isnan
from typing import Any

from sketchstudio.advice import Advice
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables import headings, keys
from sketchstudio.formats.drawing_tables.cells import (
    is_empty,
    is_list,
    items_of,
    number_or_nan,
    shown,
)
from sketchstudio.formats.drawing_tables.headings import matching
from sketchstudio.formats.drawing_tables.layout import (
    NoDrawingsError,
    TableLayout,
    UnclearError,
    giving,
)
from sketchstudio.formats.drawing_tables.lifts import find_lifts, given_marks
from sketchstudio.formats.drawing_tables.nesting import (
    Content,
    Stroke,
    content_of,
    starts_like_a_drawing,
    strokes_in,
)
from sketchstudio.formats.drawing_tables.pens import colour_in, erases
from sketchstudio.formats.drawing_tables.strokes import axes_of
from sketchstudio.formats.drawing_tables.timing import time_unit
from sketchstudio.formats.format import TimeUnit
from sketchstudio.formats.tables import Cell, TableError
from sketchstudio.headings import LABEL, holds_labels, likeliest_label

_Rows = list[list[Cell]]
_CELLS_LOOKED_AT = 30
_ROW_NUMBERS = ("column 1", "Unnamed: 0", "__index_level_0__")


class LayoutFinder:
    """What the user has given stands, and the rest is found. Raises `TableError` if unsure."""

    def __init__(self, header: list[str], rows: _Rows, given: dict[str, list[int]]) -> None:
        self._header, self._rows, self._given = header, rows, given
        self._roles = {role: found[0] for role, found in given.items() if found and role != "name"}
        self._layout = TableLayout(header, self._roles)

    def layout(self, unit: TimeUnit | None, varies: Callable[[int], bool]) -> TableLayout:
        """`varies` tells whether a column has several values anywhere in the table."""
        layout, roles = self._layout, self._roles
        if not roles.keys() & {"x", "y"}:
            self._find_drawings()
        if "strokes" in roles:
            self._find_strokes()
        elif "picture" not in roles:
            self._find_points()
        if layout.content is not Content.SVG and roles.keys() & {"strokes", "x"}:
            self._find_pens()

        self._rows = rows = [row for row in self._rows if layout.has_drawing(row)]
        own = [heading.rpartition(".")[2] for heading in self._header]
        labels = [i for i in matching(self._header, LABEL) if i not in layout.unused]
        labels = [i for i in labels if holds_labels(own[i], self._filled(i))]
        if "name" in self._given:
            layout.key = layout.name = self._given["name"]
            layout.key_is_given = True
        else:
            keys.find_key(layout, rows, labels)
        is_per_row = layout.per_row == "drawing"
        drawings = [[row] for row in rows] if is_per_row else keys.grouped(rows, layout.key)
        self._take("label", likeliest_label(keys.steady(drawings, labels), varies))
        if self._header[0] in _ROW_NUMBERS and all(str(row[0]).isdigit() for row in rows):
            layout.unused += {0}.difference(layout.name)
        self._find_time_unit(drawings, unit)
        return layout

    def _find_drawings(self) -> None:
        contents = {i: self._content(i) for i in range(len(self._header))}
        found = [column for column, content in contents.items() if content]
        self._layout.unused += found
        others = matching(self._header, headings.NOT_DRAWN)  # such as what was to be copied
        found = [i for i in found if i not in others] or found
        if "picture" not in self._roles:  # one that the user names is the drawing
            self._choose("strokes", [i for i in found if contents[i] is not Content.PICTURE])
        pictures = [i for i in found if contents[i] is Content.PICTURE]
        if "strokes" not in self._roles:
            self._choose("picture", pictures)
            return
        content = self._layout.content = contents[self._roles["strokes"]]
        if content in (None, Content.PICTURE):
            raise TableError(f"the column {self._header[self._roles['strokes']]} holds no strokes")
        if content is not Content.STROKE and len(pictures) == 1:
            self._take("picture", pictures)

    def _choose(self, role: str, likely: list[int]) -> None:
        rivals = [i for i in likely if i in matching(self._header, headings.DRAWN)] or likely
        names = [self._header[i] for i in rivals]
        if role not in self._given and len(rivals) > 1:
            raise UnclearError("several columns hold drawings", self._layout, giving(role, *names))
        self._take(role, rivals)
        if self._roles.get(role) in likely and self._roles[role] not in rivals[:1]:
            self._layout.suffix = f"_{self._header[self._roles[role]]}"

    def _find_strokes(self) -> None:
        layout, roles = self._layout, self._roles
        by_cell = self._strokes(roles["strokes"])
        matrices = [stroke for strokes in by_cell for stroke in strokes if stroke.matrix]
        # Two or three points pass for axes as well, so one stroke that is plain decides.
        layout.by_axis = all(len(s.matrix) in (2, 3) for s in matrices) and any(
            s.is_listed or len(s.matrix[0]) not in (2, 3) for s in matrices
        )
        if layout.content is Content.STROKE:
            if "stroke" in roles:  # the name that a table of points has for it
                roles.setdefault("order", roles.pop("stroke"))
            self._take("order", self._numeric(headings.ORDER))
            several = sum(len(s) > 1 or len(re.findall("[Mm]", s[0].path)) > 1 for s in by_cell)
            is_paths = any(strokes[0].path for strokes in by_cell)  # a stroke's may have a gap
            if "order" in roles or several <= len(by_cell) / (2 if is_paths else 4):
                layout.per_row = "stroke"
                self._take("start", self._numeric(headings.START))
                otherwise = headings.OFFSET if "start" in roles else headings.LOGGED
                self._take("end", self._numeric(headings.END + otherwise))
        else:
            self._take("start", self._numeric(headings.START, in_lists=True))
            self._take("end", self._numeric(headings.END + headings.LOGGED, in_lists=True))

    def _find_points(self) -> None:
        layout, roles = self._layout, self._roles
        columns = [roles["x"]] if "x" in roles else self._free(headings.X)
        layout.in_lists = listed = any(map(self._holds_lists, columns))
        for role, names in [("x", headings.X), ("y", headings.Y), ("time", headings.TIME)]:
            self._take(role, self._numeric(names, in_lists=listed))
        if not roles.keys() >= {"x", "y"}:
            if self._given.keys() & {"x", "y"}:
                missing = "y" if "x" in roles else "x"
                raise TableError("points need both x and y", advice=giving(missing, "NAME"))
            raise self._no_drawings()
        self._take("order", self._numeric(headings.ORDER if listed else headings.POINT_ORDER))
        layout.per_row = "point" if not listed else "stroke" if "order" in roles else "drawing"
        free = [i for i in self._free((".*",)) if self._holds_lists(i) == listed]
        found = find_lifts([self._header[i] for i in free], lambda i: self._values(free[i]))
        self._take("stroke", [free[found[0]]] if found and layout.per_row != "stroke" else [])
        if (column := roles.get("stroke")) is not None:
            layout.pen_marks = given_marks(self._header[column], self._values(column))
        # A table of labels may give each sketch a place on a map.
        is_long = any(len(items_of(cell)) > 4 for cell in self._filled(roles["x"]))
        is_trace = is_long or layout.per_row == "stroke" or roles.keys() & {"time", "stroke"}
        if not (is_trace or self._given or len(self._header) == 2):
            raise self._no_drawings()

    def _no_drawings(self) -> NoDrawingsError:
        cause = "no column holds drawings"
        for i in self._free(headings.X + headings.Y):
            if odd := [cell for cell in self._filled(i) if isnan(number_or_nan(cell))]:
                return NoDrawingsError(
                    f"{cause}, as {shown(odd[0])} in {self._header[i]} is no plain number"
                )
        if self._header[:2] != ["1", "2"]:
            advice = giving("strokes", "NAME", lead="If it does hold drawings, give")
            return NoDrawingsError(cause, advice=advice)
        advice = Advice({"columns": {"x": 1, "y": 2}}, lead="If it holds points, give roles as in")
        return NoDrawingsError("there is no header, so its columns are 1, 2, 3", advice=advice)

    def _find_pens(self) -> None:
        # Of a whole drawing, a plain "colour" may as well be its condition.
        names = headings.COLOUR[:1] if self._layout.per_row == "drawing" else headings.COLOUR
        filled = {i: self._values(i)[:_CELLS_LOOKED_AT] for i in self._free(names)}
        self._take("colour", [i for i, c in filled.items() if c and all(map(colour_in, c))])
        self._take("width", self._numeric(headings.WIDTH, in_lists=self._layout.in_lists))
        self._take("width", self._numeric(headings.WIDTH))
        if "colour" in self._roles and not self._free(("height",)):  # or it is a canvas's
            self._take("width", self._numeric(("width",)))
        tools = [i for i in self._free(headings.TOOL) if self._is_per_stroke(i)]
        used = [i for i in tools if any(erases(self._header[i], row[i]) for row in self._rows)]
        named = self._free((headings.TOOL[0], "(click)?tool"))
        self._take("tool", used or [i for i in named if i in tools])

    def _is_per_stroke(self, column: int) -> bool:
        layout = self._layout
        return layout.per_row != "drawing" or (layout.in_lists and self._holds_lists(column))

    def _find_time_unit(self, drawings: list[_Rows], given: TimeUnit | None) -> None:
        layout, roles = self._layout, self._roles
        columns = [roles[role] for role in ("time", "start", "end") if role in roles]
        cells = (
            (cell for row in rows for i in columns for cell in items_of(row[i]))
            for rows in drawings
        )
        timed = ([t for t in map(number_or_nan, each) if not isnan(t)] for each in cells)
        clocks: list[Any] = list(islice(filter(None, timed), 200))
        if "strokes" in roles and not columns:
            with suppress(BadSketchError):
                strokes = (each for cell in self._strokes(roles["strokes"]) for each in cell)
                clocks = [t for stroke in strokes for t in axes_of(stroke, layout.by_axis)[2:]]
        if any(clocks):
            names = [self._header[i] for i in columns]
            layout.time_unit = given or time_unit(clocks, names, "time" in roles or not columns)

    def _take(self, role: str, candidates: list[int]) -> None:
        if role not in self._given and candidates:
            self._roles.setdefault(role, candidates[0])

    def _free(self, names: tuple[str, ...]) -> list[int]:
        taken = {*self._roles.values(), *self._given.get("name", [])}
        return [i for i in matching(self._header, names) if i not in taken]

    def _numeric(self, names: tuple[str, ...], *, in_lists: bool = False) -> list[int]:
        def is_numeric(column: int) -> bool:
            cells = items_of(self._filled(column)[0]) if in_lists else self._filled(column)
            numbers = [number_or_nan(str(cell).replace(",", "")) for cell in cells]
            return 2 * sum(not isnan(number) for number in numbers) > len(numbers)

        return [i for i in self._free(names) if self._holds_lists(i) == in_lists and is_numeric(i)]

    def _cells(self, column: int) -> Iterator[Cell]:
        return (row[column] for row in self._rows if not is_empty(row[column]))

    def _filled(self, column: int) -> list[Cell]:
        return list(islice(self._cells(column), _CELLS_LOOKED_AT))

    def _values(self, column: int) -> list[Cell]:
        values = (value for cell in self._cells(column) for value in items_of(cell))
        return list(islice(values, 5000))

    def _holds_lists(self, column: int) -> bool:
        return any(map(is_list, self._filled(column)))

    def _drawn(self, column: int) -> list[Cell]:
        drawn = filter(starts_like_a_drawing, islice(self._cells(column), 500))
        return list(islice(drawn, _CELLS_LOOKED_AT))

    def _strokes(self, column: int) -> list[list[Stroke]]:
        by_cell = []
        for cell in self._drawn(column):
            with suppress(BadSketchError):
                by_cell.append([stroke for stroke in strokes_in(cell) if stroke.is_drawn])
        return list(filter(None, by_cell))

    def _content(self, column: int) -> Content | None:
        cells = self._drawn(column)
        counts = Counter(filter(None, map(content_of, cells)))
        is_given = column == self._roles.get("strokes")
        if cells and not counts and (is_given or self._header[column].lower() == "points"):
            return Content.STROKE if self._strokes(column) else None  # x, y, x, y in a bare list
        if not counts or 2 * counts.total() < len(cells):
            return None
        if counts.keys() == {Content.STROKE}:
            # A code such as M1-2 passes for a path, and any list of pairs for points.
            is_named = is_given or column in matching(self._header, headings.DRAWN)
            strokes = self._strokes(column)
            if not any(len(s) > 1 or re.search(r"[\s,]", s[0].path) for s in strokes):
                return Content.STROKE if is_named and strokes and not strokes[0][0].path else None
        return Content.STROKES if counts[Content.STROKES] else counts.most_common(1)[0][0]

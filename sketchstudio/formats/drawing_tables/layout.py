"""Which column of a table does what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sketchstudio.advice import Advice
from sketchstudio.cells import is_value
from sketchstudio.errors import StudioError
from sketchstudio.formats.drawing_tables.cells import is_list
from sketchstudio.formats.drawing_tables.lifts import PenMarks
from sketchstudio.formats.drawing_tables.nesting import Content, starts_like_a_drawing
from sketchstudio.formats.format import MILLISECONDS, TimeUnit
from sketchstudio.formats.tables import Cell, TableError
from sketchstudio.wording import some_of

ROLES = (
    *("name", "label", "strokes", "picture", "order", "start", "end"),
    *("x", "y", "time", "stroke", "colour", "width", "tool"),
)
Columns = Mapping[str, str | int | Sequence[str]]
"""A role and its column's heading or place, or several for `name`. "" turns the role off."""


class NoDrawingsError(TableError):
    """A table of something else, such as labels."""


class UnclearError(TableError):
    """A table of drawings that needs the user to give some columns their roles."""

    def __init__(self, message: str, layout: "TableLayout", advice: Advice | None) -> None:
        super().__init__(message, advice=advice)
        self.layout = layout
        """As far as it was found."""


@dataclass
class TableLayout:
    header: list[str]
    roles: dict[str, int] = field(default_factory=dict)
    """The column of each role but `name`."""
    per_row: str = "drawing"
    """Or `stroke`, or `point`."""
    content: Content | None = None
    """Of the `strokes` column."""
    by_axis: bool = False
    """Its strokes are [xs, ys], and not lists of points."""
    in_lists: bool = False
    """`x`, `y`, `time` and `stroke` hold a list in each cell."""
    suffix: str = ""
    """Keeps the names apart from those of the table's other drawings."""
    pen_marks: PenMarks = PenMarks.NUMBER
    name: list[int] = field(default_factory=list)
    """With no columns, a drawing is named after its file."""
    name_is_global: bool = True
    """False for a name, such as a trial's number, that needs its file's name before it."""
    key: list[int] = field(default_factory=list)
    """The columns whose values the rows of one drawing share."""
    key_is_given: bool = False
    unused: list[int] = field(default_factory=list)
    """The columns that make no field: row numbers, and drawings besides those that are read."""
    time_unit: TimeUnit | None = None
    """None if it has no times."""

    @property
    def milliseconds(self) -> float:
        return MILLISECONDS[self.time_unit or "ms"]

    def has_drawing(self, row: list[Cell]) -> bool:
        """A point with no place counts, as it lifts the pen, but a spreadsheet's sums do not."""
        if self.per_row == "point":
            return row[0] not in ("Total", "TOTAL", "Totals", "Sum", "Grand Total")
        if self.in_lists:
            x = row[self.roles["x"]]
            is_dot = self.per_row == "stroke" and is_value(x, "number")  # as R writes a list of one
            return is_dot or is_list(x)
        if self.per_row == "stroke":
            return starts_like_a_drawing(row[self.roles["strokes"]])
        drawn = (self.roles[role] for role in ("strokes", "picture") if role in self.roles)
        return any(starts_like_a_drawing(row[column]) for column in drawn)

    def columns(self) -> dict[str, list[str]]:
        """The headings by role, as the option would give them."""
        found = {"name": self.name} | {role: [column] for role, column in self.roles.items()}
        return {role: [self.header[i] for i in found[role]] for role in ROLES if found.get(role)}


def giving(role: str, *choices: str | Sequence[str], lead: str = "Give") -> Advice:
    """The advice to give a role to one of these columns, or sets of columns."""
    return Advice(*({"columns": {role: choice}} for choice in choices), lead=lead)


def check_roles(columns: Columns) -> None:
    if unknown := [role for role in columns if role not in ROLES]:
        raise StudioError(f"there is no role called {unknown[0]}: use one of {', '.join(ROLES)}")


def given_columns(header: list[str], columns: Columns) -> dict[str, list[int]]:
    """The positions of the columns that the user has named."""
    given = {}
    for role, value in columns.items():
        if isinstance(value, str | int):
            value = [str(value)] if value in header else str(value).split(",")
        given[role] = [_position(header, n) for name in value if (n := str(name).strip())]
        if role != "name" and len(given[role]) > 1:
            raise TableError(f"the role {role} takes one column")
    return given


def _position(header: list[str], name: str) -> int:
    if name in header:
        return header.index(name)
    alike = [i for i, heading in enumerate(header) if heading.casefold() == name.casefold()]
    if not alike and name.isdecimal() and 0 < int(name) <= len(header):
        return int(name) - 1
    if len(alike) != 1:
        raise TableError(f"no column is called {name}; there are {some_of(header, 30)}")
    return alike[0]

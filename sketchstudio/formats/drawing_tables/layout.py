"""Which column of a table does what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from sketchstudio.errors import StudioError
from sketchstudio.formats.drawing_tables.cells import Content
from sketchstudio.formats.tables import TableError
from sketchstudio.wording import some_of

ROLES = (
    *("name", "label", "strokes", "picture", "order", "start", "end"),
    *("x", "y", "time", "stroke", "colour", "width"),
)
Columns = Mapping[str, str | Sequence[str]]
"""A role and its column's heading, or several for `name`. An empty one turns the role off."""


class NoDrawingsError(TableError):
    """A table of something else, such as labels."""


class UnclearError(TableError):
    """A table of drawings that needs `--column` options, which the message gives."""

    def __init__(self, message: str, layout: "TableLayout") -> None:
        super().__init__(message)
        self.layout = layout
        """As far as it was found."""


class PenMarks(Enum):
    """How the `stroke` column of a table of points tells where strokes break."""

    NUMBER = auto()
    DOWN = auto()
    """Yes, or any pressure, while the pen is on the paper."""
    UP = auto()
    """Yes while it is in the air."""
    FIRST = auto()
    """Yes at each stroke's first point."""
    LAST = auto()
    EVENT = auto()


@dataclass
class TableLayout:
    header: list[str]
    roles: dict[str, int] = field(default_factory=dict)
    """The column of each role but `name`."""
    per_row: str = "drawing"
    """Or `stroke`, or `point`."""
    content: Content | None = None
    """Of the `strokes` column."""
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
    milliseconds: float = 1.0
    """In one unit of the table's times."""
    likely_labels: list[int] = field(default_factory=list)
    """Columns to suggest, where none is plainly the label."""

    def columns(self) -> dict[str, list[str]]:
        """The headings by role, as `--column` would give them."""
        found = {"name": self.name} | {role: [column] for role, column in self.roles.items()}
        return {role: [self.header[i] for i in found[role]] for role in ROLES if found.get(role)}

    def options(self) -> str:
        return " ".join(column_option(*pair) for pair in self.columns().items())


def column_option(role: str, headings: Sequence[str]) -> str:
    value = f"{role}={','.join(headings)}"
    is_plain = all(letter.isalnum() or letter in "=,_.-" for letter in value)
    return f"--column {value}" if is_plain else f'--column "{value}"'


def check_roles(columns: Columns) -> None:
    if unknown := [role for role in columns if role not in ROLES]:
        raise StudioError(f"there is no role called {unknown[0]}: use one of {', '.join(ROLES)}")


def given_columns(header: list[str], columns: Columns) -> dict[str, list[int]]:
    """The positions of the columns that the user has named."""
    given = {}
    for role, value in columns.items():
        if isinstance(value, str):
            value = [value] if value in header else value.split(",")
        given[role] = [_position(header, name.strip()) for name in value if name.strip()]
        if role != "name" and len(given[role]) > 1:
            raise TableError(f"the role {role} takes one column")
    return given


def _position(header: list[str], name: str) -> int:
    if name in header:
        return header.index(name)
    alike = [i for i, heading in enumerate(header) if heading.casefold() == name.casefold()]
    if len(alike) != 1:
        raise TableError(f"no column is called {name}; there are {some_of(header, 30)}")
    return alike[0]

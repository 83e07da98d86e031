"""What a user can say about how a source is to be read."""

from dataclasses import dataclass, field

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.formats.drawing_tables.layout import Columns, check_roles
from sketchstudio.formats.encoding import checked_encoding
from sketchstudio.formats.format import TimeUnit
from sketchstudio.formats.patterns import Pattern


@dataclass(frozen=True)
class ReadOptions:
    """Raises `StudioError` for an option that no source could make sense of."""

    columns: Columns = field(default_factory=dict)
    pattern: str | None = None
    encoding: str | None = None
    y_up: bool = False
    time_unit: TimeUnit | None = None
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None

    def __post_init__(self) -> None:
        check_roles(self.columns)
        if self.pattern:
            Pattern(self.pattern)
        if self.encoding:
            checked_encoding(self.encoding)

    def headings(self) -> dict[str, list[str]]:
        """Each role's columns as a list."""
        return {
            role: [*filter(None, str(names).split(","))]
            if isinstance(names, str | int)
            else [*names]
            for role, names in self.columns.items()
        }


AUTOMATIC = ReadOptions()

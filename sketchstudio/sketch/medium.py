"""What a drawing was made with and on: its pens, its page and its clock.

None of it is part of a sketch's identity, and models never see it.
"""

import base64
import math
import re
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, get_args

import orjson

from sketchstudio.errors import BadSketchError

Timing = Literal["points", "strokes", "stroke ends"]
"""What the file gave a time for: each point, each stroke's start and end, or one of those."""

_COLOUR = re.compile("#[0-9a-f]{6}([0-9a-f]{2})?")
_LARGEST = 1e38


class Pen(NamedTuple):
    colour: str | None = None
    """`#rrggbb`, or `#rrggbbaa` if it is sheer."""
    width: float | None = None
    """In the units of the sketch's points."""


class Box(NamedTuple):
    """A rectangle in the units of the sketch's points."""

    left: float
    top: float
    width: float
    height: float


class Artwork(NamedTuple):
    """A PNG of a drawing that has more to it than its strokes, such as fills or colouring-in."""

    picture: bytes
    box: Box
    colours: tuple[str, ...]


@dataclass(frozen=True)
class Medium:
    """Each part is left at its default where the file does not tell."""

    pens: tuple[Pen, ...] = ()
    """One for each stroke, or one for all."""
    page: Box | None = None
    paper: str | None = None
    """The page's colour."""
    millimetres: float | None = None
    """The length of one of the points' units."""
    timing: Timing = "points"
    artwork: Artwork | None = None

    def __post_init__(self) -> None:
        if len(set(self.pens)) == 1:
            object.__setattr__(self, "pens", self.pens[:1] if any(self.pens[0]) else ())

    def __bool__(self) -> bool:
        return self is not UNKNOWN and self != UNKNOWN

    def filled_from(self, other: "Medium") -> "Medium":
        """This medium, with the other's values wherever it has none."""
        return replace(other, **self._told())

    def pens_for(self, strokes: int) -> tuple[Pen, ...]:
        return self.pens if len(self.pens) == strokes else (self.pens[:1] or (Pen(),)) * strokes

    def to_json(self) -> str:
        """The form in collections and in our ndjson and SVG files."""
        return orjson.dumps(self._told(), _plain).decode()

    @classmethod
    def from_json(cls, text: str | None) -> "Medium":
        """Read `to_json`'s text. Check one that a file gave with `checked`."""
        if not text:
            return UNKNOWN
        told = orjson.loads(text)
        told["pens"] = tuple(Pen(*pen) for pen in told.get("pens", ()))
        if "page" in told:
            told["page"] = Box(*told["page"])
        if "artwork" in told:
            picture, box, colours = told["artwork"]
            told["artwork"] = Artwork(base64.b64decode(picture), Box(*box), tuple(colours))
        return cls(**told)

    def checked(self, strokes: int) -> "Medium":
        """This medium, if a sketch of so many strokes can be shown with it."""
        boxes = filter(None, [self.page, self.artwork and self.artwork.box])
        colours = [self.paper, *(pen.colour for pen in self.pens)]
        colours += self.artwork.colours if self.artwork else ()
        sizes = [self.millimetres, *(pen.width for pen in self.pens)]
        if not (
            len(self.pens) in (0, 1, strokes)
            and all(each is None or _COLOUR.fullmatch(each) for each in colours)
            and all(each is None or 0 < each < _LARGEST for each in sizes)
            and all(min(box[2:]) > 0 and math.hypot(*box) < _LARGEST for box in boxes)
            and self.timing in get_args(Timing)
        ):
            raise BadSketchError("its pens or its page are not valid")
        return self

    def _told(self) -> dict[str, Any]:
        pairs = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in pairs if value != each.default}


UNKNOWN = Medium()


def colour_name(red: float, green: float, blue: float, alpha: float = 1) -> str:
    """A pen's or a paper's colour, from values between 0 and 1."""
    levels = bytes(round(255 * value) for value in (red, green, blue, alpha))
    return "#" + levels.removesuffix(b"\xff").hex()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return list(value) if isinstance(value, tuple) else float(value)

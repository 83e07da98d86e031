"""CSS colours, as they look on a light screen."""

from functools import lru_cache
from typing import NamedTuple

import tinycss2
from tinycss2.color4 import parse_color

FAINTEST = 0.06
"""The least contrast that shows."""


class Colour(NamedTuple):
    """Each from 0 to 1."""

    red: float
    green: float
    blue: float
    alpha: float = 1

    @property
    def lightness(self) -> float:
        return 0.3 * self.red + 0.59 * self.green + 0.11 * self.blue

    @property
    def levels(self) -> tuple[int, ...]:
        """Red, green and blue from 0 to 255."""
        return tuple(round(255 * value) for value in self[:3])

    def contrast(self, ground: "Colour") -> float:
        """How much painting this on `ground` changes it, from 0 to 1."""
        return self.alpha * max(abs(a - b) for a, b in zip(self[:3], ground[:3], strict=True))

    def over(self, ground: "Colour") -> "Colour":
        return Colour(*(b + (a - b) * self.alpha for a, b in zip(self[:3], ground, strict=False)))


BLACK = Colour(0, 0, 0)
WHITE = Colour(1, 1, 1)


def shows(paint: Colour | None, ground: Colour) -> bool:
    return paint is not None and paint.contrast(ground) >= FAINTEST


@lru_cache(maxsize=256)
def colour(text: str) -> Colour | None:
    """The first colour in a value such as `black none repeat`."""
    for token in tinycss2.parse_component_value_list(text):
        parsed = parse_color(token)
        if parsed is None or isinstance(parsed, str):
            continue
        if parsed.space in ("srgb", "hsl", "hwb"):
            values = [value or 0 for value in parsed.to("srgb").coordinates]
        else:
            from coloraide import Color  # few files have wide-gamut colours

            try:
                values = Color(token.serialize()).convert("srgb").coords(nans=False)
            except (ValueError, ArithmeticError):
                continue
        red, green, blue = (min(1, max(0, value)) for value in values)
        return Colour(red, green, blue, parsed.alpha)
    return None

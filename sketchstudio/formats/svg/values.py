"""SVG's small languages: numbers, lengths, transforms and viewports."""

import math
import re
from typing import NamedTuple

from sketchstudio.errors import NotFiniteError

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"

_NUMBER = re.compile(NUMBER)
_NOT_FINITE = re.compile(r"nan|inf", re.IGNORECASE)
_LENGTH = re.compile(rf"\s*({NUMBER})\s*([a-zA-Z]*|%)\s*")
_TRANSFORM = re.compile(r"\b([a-zA-Z]+)\s*\(([^()]*)\)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_PIXELS |= {"q": 96 / 101.6, "em": 16, "rem": 16, "ex": 8}
_DEGREES = {"turn": 360, "grad": 0.9, "rad": 180 / math.pi}
_ALIGNMENT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


class Affine(NamedTuple):
    """A transform in the order of SVG's `matrix`. Far quicker than a numpy array this small."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def __matmul__(self, inner: "Affine") -> "Affine":
        a, b, c, d, e, f = self
        return Affine(
            a * inner.a + c * inner.b,
            b * inner.a + d * inner.b,
            a * inner.c + c * inner.d,
            b * inner.c + d * inner.d,
            a * inner.e + c * inner.f + e,
            b * inner.e + d * inner.f + f,
        )

    @property
    def scale(self) -> float:
        return math.sqrt(abs(self.a * self.d - self.b * self.c))

    def apply(self, point: complex) -> complex:
        x, y = point.real, point.imag
        return complex(self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def corners(self) -> list[complex]:
        right, bottom = self.x + self.width, self.y + self.height
        return [
            complex(x, y)
            for x, y in ((self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom))
        ]


def refuse_not_finite(text: str) -> None:
    """Scripts write `NaN` into SVG. Drawing only what comes before it would hide the fault."""
    if _NOT_FINITE.search(text):
        raise NotFiniteError


def numbers(text: str) -> list[float]:
    refuse_not_finite(text)
    return [float(number) for number in _NUMBER.findall(text)]


def length(text: str | None, whole: float, default: float = 0) -> float:
    """A length in user units. A percentage is of `whole`."""
    if text is None:
        return default
    match = _LENGTH.fullmatch(text)
    if match is None:
        refuse_not_finite(text)
        return default
    unit = whole / 100 if match[2] == "%" else _PIXELS.get(match[2].lower())
    return default if unit is None else float(match[1]) * unit


def translation(x: float, y: float) -> Affine:
    return Affine(e=x, f=y)


def transform(text: str) -> Affine:
    """The product of a transform list, in the attribute's spelling or that of CSS."""
    product = Affine()
    for name, arguments in _TRANSFORM.findall(text):
        values = numbers(arguments)
        if not all(map(math.isfinite, values)):
            raise NotFiniteError
        degrees = next((size for unit, size in _DEGREES.items() if unit in arguments), 1)
        product @= _step(name, values, math.radians(degrees))
    return product


def _step(name: str, values: list[float], radians: float) -> Affine:
    match name, values:
        case "matrix", [_, _, _, _, _, _]:
            return Affine(*values)
        case "translate", [x, y]:
            return translation(x, y)
        case "translate" | "translateX", [x]:
            return translation(x, 0)
        case "translateY", [y]:
            return translation(0, y)
        case "scale", [_] | [_, _]:
            return Affine(a=values[0], d=values[-1])
        case "scaleX", [x]:
            return Affine(a=x)
        case "scaleY", [y]:
            return Affine(d=y)
        case "rotate", [angle]:
            cos, sin = math.cos(angle * radians), math.sin(angle * radians)
            return Affine(cos, sin, -sin, cos)
        case "rotate", [angle, x, y]:
            return translation(x, y) @ _step(name, [angle], radians) @ translation(-x, -y)
        case "skewX", [angle]:
            return Affine(c=math.tan(angle * radians))
        case "skewY", [angle]:
            return Affine(b=math.tan(angle * radians))
    return Affine()


def view_box(text: str | None) -> Box | None:
    values = numbers(text or "")
    return Box(*values) if len(values) == 4 and min(values[2:]) > 0 else None


def fitted(view: Box, port: Box, aspect: str) -> Affine:
    """The transform that shows `view` in `port`, as `preserveAspectRatio` asks."""
    across, down = port.width / view.width, port.height / view.height
    if "none" not in aspect:
        across = down = max(across, down) if "slice" in aspect else min(across, down)
    match = re.search(r"x(Min|Mid|Max)Y(Min|Mid|Max)", aspect)
    left, top = (_ALIGNMENT[side] for side in (match.groups() if match else ("Mid", "Mid")))
    x = port.x + left * (port.width - view.width * across) - view.x * across
    y = port.y + top * (port.height - view.height * down) - view.y * down
    return Affine(across, 0, 0, down, x, y)

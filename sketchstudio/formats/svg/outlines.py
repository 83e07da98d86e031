"""Path data and basic shapes as chains of cubic curves, in their own coordinates.

svgpathtools' parser is not used: it forgets where the pen was lifted, gives nothing of a path
with a late error, and makes an object of every segment, which is too slow for a large import.
"""

import cmath
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from operator import add

from sketchstudio.errors import NotFiniteError
from sketchstudio.formats.limits import check_points
from sketchstudio.formats.svg.values import NUMBER, Box, length, numbers, refuse_not_finite

SHAPES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})

_ARITY = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])([-+0-9.eE,\s]*)")
_STRAY = re.compile(r"[^MLHVCSQTAZmlhvcsqtaz\-+0-9.eE,\s]")
_NUMBER = re.compile(NUMBER)
# Flags are one digit, and need nothing between them and the next number.
_ARC = re.compile("".join(rf"[\s,]*+((?>{x}))" for x in [NUMBER] * 3 + ["[01]"] * 2 + [NUMBER] * 2))
# How drawing programs write one pen stroke: plain numbers, all absolute or all relative.
_PLAIN = r"-?+[0-9]++\.?+[0-9]*+"
_ONE, _TWO, _SIX = ("[ ,]".join([_PLAIN] * count) + "[ ,]?+" for count in (1, 2, 6))
PEN_STROKE = re.compile(rf"M{_TWO}(?:(?:C{_SIX}|L{_TWO})++|(c{_SIX}|l{_TWO}|[hv]{_ONE})++)")
_STRAIGHT = re.compile(r"([Llhv])([^CLclhv]+)")
_AS_PAIR = {"L": " {}", "l": " {}", "h": " {} 0", "v": " 0 {}"}
_ARC_STEP = 45  # degrees that one cubic follows to within 5 millionths of the radius


@dataclass(slots=True)
class Chain:
    """What the pen draws without lifting: a start, then two controls and an end a curve."""

    controls: list[complex]
    closed: bool = False

    def line_to(self, end: complex) -> None:
        self.controls += end, end, end

    def quadratic_to(self, control: complex, end: complex) -> None:
        self.controls += (self.controls[-1] + 2 * control) / 3, (end + 2 * control) / 3, end

    def arc_to(
        self, radii: complex, rotation: float, large: bool, sweep: bool, end: complex
    ) -> None:
        start = self.controls[-1]
        if not all(map(cmath.isfinite, (start, radii, rotation, end))):
            raise NotFiniteError
        if start == end or not radii.real or not radii.imag:
            self.line_to(end)
        else:
            self.controls += _arc_controls(start, radii, rotation, large, sweep, end)

    def close(self) -> None:
        if self.controls[-1] != self.controls[0]:
            self.line_to(self.controls[0])
        self.closed = True


def outline(tag: str, attributes: Mapping[str, str], view: Box) -> list[Chain]:
    """The chains of one of `SHAPES`. Percentages are of `view`."""
    if tag == "path":
        return path(attributes.get("d", ""))

    def point(x: str, y: str, default: float = 0) -> complex:
        across, down = attributes.get(x), attributes.get(y)
        return complex(length(across, view.width, default), length(down, view.height, default))

    def radii() -> complex:
        """Where only one is given, it stands for both."""
        given = point("rx", "ry", -1)
        x, y = given.real, given.imag
        return complex(max(x if x >= 0 else y, 0), max(y if y >= 0 else x, 0))

    if tag == "line":
        return _polyline([point("x1", "y1"), point("x2", "y2")], closed=False)
    if tag == "rect":
        return _rectangle(point("x", "y"), point("width", "height"), radii())
    if tag == "ellipse":
        return _ellipse(point("cx", "cy"), radii())
    if tag == "circle":
        radius = length(attributes.get("r"), math.hypot(view.width, view.height) / math.sqrt(2))
        return _ellipse(point("cx", "cy"), complex(radius, radius))
    values = numbers(attributes.get("points", ""))
    return _polyline(list(map(complex, values[::2], values[1::2])), closed=tag == "polygon")


def path(data: str) -> list[Chain]:
    """Follow path data up to its first error, as viewers do."""
    if plain := PEN_STROKE.fullmatch(data):
        return [_pen_stroke(data, is_relative=plain[1] is not None)]
    chains: list[Chain] = []
    chain = Chain([0j])
    previous, bend = "", 0j  # the last command, and the control point a smooth curve mirrors
    for count, (letter, values) in enumerate(_commands(data)):
        command = letter.upper()
        if not chains and command != "M":
            break
        if not count & 0xFFF:
            check_points(count)
        here = chain.controls[-1]
        base = 0j if letter == command else here
        end = base + complex(values[-2], values[-1]) if len(values) > 1 else here
        if command == "M" or (chain.closed and command != "Z"):
            chain = Chain([end if command == "M" else here])
            chains.append(chain)
        if command == "C":
            bend = base + complex(values[2], values[3])
            chain.controls += base + complex(values[0], values[1]), bend, end
        elif command == "L":
            chain.line_to(end)
        elif command == "H":
            chain.line_to(complex(base.real + values[0], here.imag))
        elif command == "V":
            chain.line_to(complex(here.real, base.imag + values[0]))
        elif command == "S":
            mirrored = 2 * here - bend if previous in "CS" else here
            bend = base + complex(values[0], values[1])
            chain.controls += mirrored, bend, end
        elif command == "Q":
            bend = base + complex(values[0], values[1])
            chain.quadratic_to(bend, end)
        elif command == "T":
            bend = 2 * here - bend if previous in "QT" else here
            chain.quadratic_to(bend, end)
        elif command == "A":
            radii = complex(abs(values[0]), abs(values[1]))
            chain.arc_to(radii, values[2], bool(values[3]), bool(values[4]), end)
        elif command == "Z":
            chain.close()
        previous = command
    return [chain for chain in chains if chain.closed or len(chain.controls) > 1]


def _pen_stroke(data: str, *, is_relative: bool) -> Chain:
    """The numbers are nearly the chain already, which halves the time that data sets take."""
    curves = _STRAIGHT.sub(lambda line: _AS_PAIR[line[1]].format(line[2]) * 3, data[1:])
    values = map(float, curves.replace("C", " ").replace("c", " ").replace(",", " ").split())
    controls = list(map(complex, values, values))
    if is_relative:
        controls[::3] = ends = list(accumulate(controls[::3]))
        controls[1::3] = map(add, ends, controls[1::3])
        controls[2::3] = map(add, ends, controls[2::3])
    return Chain(controls)


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with its own numbers, repeats spelled out."""
    if stray := _STRAY.search(data):
        refuse_not_finite(data)
        data = data[: stray.start()]
    for letter, text in _COMMAND.findall(data):
        arity = _ARITY[letter.upper()]
        if not arity:
            yield letter, []
            continue
        values = _arc_numbers(text) if arity == 7 else list(map(float, _NUMBER.findall(text)))
        if len(values) == arity:
            yield letter, values
            continue
        for start in range(0, len(values) - arity + 1, arity):
            yield letter, values[start : start + arity]
            letter = {"M": "L", "m": "l"}.get(letter, letter)
        if len(values) % arity:
            return


def _arc_numbers(text: str) -> list[float]:
    values: list[float] = []
    position = 0
    while match := _ARC.match(text, position):
        values += map(float, match.groups())
        position = match.end()
    return values


def _arc_controls(
    start: complex, radii: complex, rotation: float, large: bool, sweep: bool, end: complex
) -> list[complex]:
    from svgpathtools import Arc  # takes half a second, and few files have arcs

    try:
        arc = Arc(start, radii, rotation, large, sweep, end)
        steps = max(math.ceil(abs(arc.delta) / _ARC_STEP), 1)
    except (ArithmeticError, ValueError):  # radii too extreme to be told from a line
        return [end, end, end]
    return [*_around(arc.center, arc.radius, arc.theta, arc.delta, steps, rotation)[1:-1], end]


def _around(
    centre: complex, radii: complex, first: float, turn: float, steps: int, rotation: float = 0
) -> list[complex]:
    """The chain along part of an ellipse. Angles are in degrees."""
    step = math.radians(turn) / steps
    reach = 4j / 3 * math.tan(step / 4)
    on_circle = [cmath.rect(1, math.radians(first))]
    for _ in range(steps):
        start = on_circle[-1]
        end = start * cmath.rect(1, step)
        on_circle += start * (1 + reach), end * (1 - reach), end
    turned = cmath.rect(1, math.radians(rotation))
    return [
        centre + turned * complex(point.real * radii.real, point.imag * radii.imag)
        for point in on_circle
    ]


def _polyline(points: list[complex], *, closed: bool) -> list[Chain]:
    if len(points) < 2:
        return []
    check_points(len(points))
    chain = Chain(points[:1])
    for point in points[1:]:
        chain.line_to(point)
    if closed:
        chain.close()
    return [chain]


def _ellipse(centre: complex, radii: complex) -> list[Chain]:
    if radii.real <= 0 or radii.imag <= 0:
        return []
    controls = _around(centre, radii, 0, 360, 360 // _ARC_STEP)
    return [Chain([*controls[:-1], controls[0]], closed=True)]


def _rectangle(corner: complex, size: complex, radii: complex) -> list[Chain]:
    if size.real <= 0 or size.imag <= 0:
        return []
    x, y = min(radii.real, size.real / 2), min(radii.imag, size.imag / 2)
    if not x or not y:
        return _polyline(Box(corner.real, corner.imag, size.real, size.imag).corners, closed=True)
    centres = Box(corner.real + x, corner.imag + y, size.real - 2 * x, size.imag - 2 * y).corners
    chain = Chain([corner + x])
    for quarter, centre in enumerate([*centres[1:], centres[0]]):
        start, *bend = _around(centre, complex(x, y), 90 * (quarter - 1), 90, 90 // _ARC_STEP)
        chain.line_to(start)
        chain.controls += bend
    chain.close()
    return [chain]

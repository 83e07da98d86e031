"""What a walk through the document finds."""

from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from sketchstudio.formats.svg.colours import Colour
from sketchstudio.formats.svg.geometry import Region
from sketchstudio.formats.svg.outlines import Chain
from sketchstudio.formats.svg.values import Affine, Box


class Pen(NamedTuple):
    stroke: Colour | None
    fill: Colour | None
    width: float
    even_odd: bool


@dataclass(slots=True)
class Shape:
    element: Element
    chains: list[Chain]
    matrix: Affine
    clips: tuple[Region, ...]
    pen: Pen
    stencils: tuple["Stencil", ...]


@dataclass(eq=False)
class Stencil:
    """The content of a `mask`. What it is laid over shows where it is light."""

    shapes: list[Shape]
    by_alpha: bool


class ImageElement(NamedTuple):
    """An `image`. A side of its `port` is 0 where none is given."""

    link: str
    port: Box
    aspect: str
    matrix: Affine
    clips: tuple[Region, ...]
    opacity: float
    order: int
    """How many shapes are painted before it."""

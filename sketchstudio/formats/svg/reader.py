"""From an SVG file to a sketch."""

from io import BufferedReader
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import orjson

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.fields import checked_parts, decoded_picture
from sketchstudio.formats.format import Format, Origin, by_folder
from sketchstudio.formats.limits import MAX_SVG_BYTES, MAX_SVG_ELEMENTS, read_at_most
from sketchstudio.formats.svg.fills import picture_of_lines, visible
from sketchstudio.formats.svg.geometry import xy
from sketchstudio.formats.svg.marks import Mark, marks_on_paper
from sketchstudio.formats.svg.scene import Scene
from sketchstudio.formats.svg.values import numbers
from sketchstudio.formats.svg.writer import PARTS, PICTURE, TIMES
from sketchstudio.sketch import Entry, Sketch

_NAMESPACE = "{http://www.w3.org/2000/svg}"


def from_svg(data: bytes, name: str, label: str | None = None) -> Entry:
    root = _document(data)
    try:
        with np.errstate(all="ignore"):  # what overflows is refused as not finite
            sketch = _sketch(root)
    except RecursionError as error:
        raise BadSketchError("its elements or styles are nested too deeply") from error
    except OverflowError as error:
        raise BadSketchError("a coordinate is not a finite number") from error
    return Entry(name, sketch, label, parts=_parts(root, sketch))


def _document(data: bytes) -> Element:
    """The tree, with SVG's own tags bare. Expat bounds entities, and loads no outside ones."""
    try:
        root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadSketchError(f"not well-formed SVG: {error}") from error
    for count, element in enumerate(root.iter()):
        if count == MAX_SVG_ELEMENTS:
            raise BadSketchError(f"more than the limit of {MAX_SVG_ELEMENTS:,} elements")
        element.tag = element.tag.removeprefix(_NAMESPACE)
    if root.tag != "svg":
        raise BadSketchError("XML, but not SVG")
    return root


def _sketch(root: Element) -> Sketch:
    painted, paper = marks_on_paper(Scene(root))
    marks = visible(painted, paper)
    if not marks:
        raise BadSketchError(_why_blank(root, painted))
    stored = root.get(PICTURE)
    picture = decoded_picture(stored) if stored else picture_of_lines(marks, paper)
    strokes = [xy(line) for mark in marks for line in mark.lines]
    return Sketch.from_strokes(strokes, _times(marks), picture)


def _why_blank(root: Element, painted: list[Mark]) -> str:
    if painted:
        return "nothing is drawn but in the colour of the paper"
    if any(element.tag in ("text", "image") for element in root.iter()):
        return "nothing is drawn: text and embedded pictures are skipped"
    return "nothing is drawn"


def _times(marks: list[Mark]) -> list[list[float]] | None:
    """The pen's times that we wrote, unless an editor has since changed the strokes."""
    clocks = []
    for mark in marks:
        times = numbers(mark.element.get(TIMES, ""))
        if [len(times)] != [len(line) for line in mark.lines]:
            return None
        clocks.append(times)
    return clocks


def _parts(root: Element, sketch: Sketch) -> dict[str, tuple[int, ...]]:
    try:
        return checked_parts(orjson.loads(root.get(PARTS, "null")), sketch)
    except (orjson.JSONDecodeError, BadSketchError):  # edited since: the drawing is still good
        return {}


def _whole_file(stream: BufferedReader) -> list[bytes]:
    return [read_at_most(stream, MAX_SVG_BYTES)]


def _parse(data: bytes, origin: Origin, row: int) -> Entry:
    return from_svg(data, origin.name, origin.folder)


FORMAT = Format(_whole_file, _parse, by_folder, cost=4000, max_bytes=MAX_SVG_BYTES)

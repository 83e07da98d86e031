"""The context of each InkML trace: its channels and their units, its brush and its clock."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from sketchstudio.cells import milliseconds, value_of
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_SVG_DEPTH

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72}
MILLIMETRES |= {"pc": 25.4 / 6}
_PARTS = ("inkSource", "traceFormat", "brush", "canvasTransform", "timestamp")


class Context(NamedTuple):
    ink_source: Element | None = None
    trace_format: Element | None = None
    brush: Element | None = None
    canvas_transform: Element | None = None
    timestamp: Element | None = None

    @property
    def channels(self) -> dict[str, Element]:
        """The channels by name, in the order of a point's values."""
        found = [] if self.trace_format is None else self.trace_format.iter("channel")
        return {channel.get("name", "").upper(): channel for channel in found}

    @property
    def affine(self) -> Element | None:
        """The matrix that takes its points to the canvas, a row between commas for each channel."""
        transform = self.canvas_transform
        return None if transform is None else transform.find("mapping[1]/affine")

    def unit(self, name: str, sizes: dict[str, float]) -> tuple[float, bool]:
        """What one step of a channel measures, and whether that is in the units of `sizes`."""
        units, steps = self.channels.get(name, Element("")).get("units", ""), 1.0
        for each in [] if self.ink_source is None else self.ink_source.iter("channelProperty"):
            is_its = (each.get("channel", "").upper(), each.get("name")) == (name, "resolution")
            if is_its and number(each, "value") > 0:
                units, steps = each.get("units", units).removeprefix("1/"), number(each, "value")
        return sizes.get(units, 1) / steps, units in sizes


class Document:
    """An `ink` element, with the context that is in force at each of its traces."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.by_id = {each.get("id", each.get(_XML_ID)): each for each in root.iter()}
        self.contexts: dict[Element, Context] = {}
        self._resolved: dict[Element, Context] = {}
        # Many files define one format, and never refer to it.
        self._default = Context(*(next(root.iter(tag), None) for tag in _PARTS[:2]))
        self._walk(root, self._default, 0)

    def target(self, element: Element, attribute: str) -> Element | None:
        reference = element.get(attribute)
        return self.by_id.get(reference.lstrip("#")) if reference else None

    def lineage(self, element: Element | None, attribute: str) -> Iterator[Element]:
        """The element, the one that it refers to, and so on."""
        for _ in range(MAX_SVG_DEPTH):
            if element is None:
                return
            yield element
            element = self.target(element, attribute)
        raise BadSketchError("its references go round in a circle")

    def time_of(self, timestamp: Element | None) -> float:
        """A timestamp in milliseconds."""
        time = 0.0
        for each in self.lineage(timestamp, "timestampRef"):
            time += number(each, "timeOffset", 0)
            if "time" in each.attrib or "timeString" in each.attrib:
                return time + number(each, "time", milliseconds(each.get("timeString", "")) or 0)
        return time

    def _walk(self, parent: Element, current: Context, depth: int) -> None:
        if depth > MAX_SVG_DEPTH:
            raise BadSketchError("its groups are nested too deeply")
        for child in parent:
            if child.tag in ("trace", "traceGroup"):
                named, brush = self.target(child, "contextRef"), self.target(child, "brushRef")
                own = current if named is None else self._resolve(named, self._default)
                self.contexts[child] = own = own if brush is None else own._replace(brush=brush)
                self._walk(child, own, depth + 1)
            elif child.tag == "definitions":
                self._walk(child, self._default, depth + 1)
            elif parent is self.root and child.tag == "context":  # holds from here on
                current = self._resolve(child, current)
            elif parent is self.root and child.tag in _PARTS[:4]:
                current = _with(current, child)

    def _resolve(self, context: Element, inherited: Context) -> Context:
        for each in reversed(list(self.lineage(context, "contextRef"))):
            if each not in self._resolved:
                is_reset = each.get("contextRef", "").lstrip("#") == "DefaultContext"
                inherited = Context() if is_reset else inherited
                for part in (self.target(each, f"{tag}Ref") for tag in _PARTS):
                    inherited = _with(inherited, part)
                for part in map(each.find, _PARTS):
                    inherited = _with(inherited, part)
                self._resolved[each] = inherited
            inherited = self._resolved[each]
        return inherited


def number(element: Element, attribute: str, default: float = math.nan) -> float:
    value = value_of(element.get(attribute, ""), "number")
    return default if value is None else float(value)


def _with(context: Context, part: Element | None) -> Context:
    if part is None or part.tag not in _PARTS:
        return context
    context = context._replace(**{Context._fields[_PARTS.index(part.tag)]: part})
    return _with(context, part.find("traceFormat")) if part.tag == "inkSource" else context

"""Walking the document, to list its visible shapes in the order they are painted."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.limits import MAX_SVG_DEPTH, MAX_SVG_ELEMENTS, check_points
from sketchstudio.formats.svg import values
from sketchstudio.formats.svg.colours import BLACK, WHITE, Colour, colour
from sketchstudio.formats.svg.geometry import Region, convex_hull, flatten, signed_area
from sketchstudio.formats.svg.outlines import SHAPES, outline
from sketchstudio.formats.svg.shapes import ImageElement, Pen, Shape, Stencil
from sketchstudio.formats.svg.style import INHERITED, Cascade, Style, reference, share
from sketchstudio.formats.svg.values import Affine, Box, length
from sketchstudio.formats.svg.viewports import own_transform, page_of, port_of

_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_INKSCAPE_VIEW = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}namedview"
_UNKNOWN_PAINT = {"stroke": BLACK, "fill": Colour(0.35, 0.35, 0.35)}  # each shows on the other


class _Context(NamedTuple):
    """What an element takes from those around it."""

    style: Style
    matrix: Affine
    view: Box
    clips: tuple[Region, ...] = ()
    opacity: float = 1
    ancestors: tuple[Element, ...] = ()
    stencils: tuple[Stencil, ...] = ()


class Scene:
    """A document's `page` and `paper`, where it gives them, its `shapes` and its `images`."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._cascade = Cascade(root)
        self._elements = self._curves = 0
        self._last_pen: tuple[_Context, Pen] | None = None
        self.page, matrix, view = page_of(root)
        # Only a script that saves a pen's log prints a list as the viewBox.
        self.is_log = root.get("viewBox", "").lstrip().startswith(("[", "("))
        clips = (tuple(self.page.corners),) if self.page else ()
        self.paper = self._paper()
        self.shapes: list[Shape] = []
        self.images: list[ImageElement] = []
        self._stencils: dict[tuple[Element, Affine], Stencil | None] = {}
        self._windows: dict[tuple[Element, Affine], Stencil] = {}
        for found in self._visit(root, _Context({}, matrix, view, clips)):
            if isinstance(found, Shape):
                self.shapes.append(found)
            else:
                self.images.append(found)

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        identified = [element for element in self._root.iter() if element.get("id")]
        return {element.get("id"): element for element in reversed(identified)}

    def _paper(self) -> Colour | None:
        style = self._cascade.own(self._root, {})
        stated = style.get("background-color") or style.get("background")
        view = self._root.find(_INKSCAPE_VIEW)
        if not stated and view is not None:
            stated = view.get("pagecolor")
        paper = colour(stated or "")
        return paper.over(WHITE) if paper and paper.alpha else None

    def _visit(self, element: Element, outer: _Context) -> Iterator[Shape | ImageElement]:
        self._elements += 1
        if self._elements > MAX_SVG_ELEMENTS:
            raise BadSketchError(f"expands to more than the limit of {MAX_SVG_ELEMENTS:,} elements")
        context = self._enter(element, outer) if _applies(element) else None
        if context is None:
            return
        if element.tag in SHAPES:
            yield from self._shape(element, context)
            return
        if element.tag == "image":
            yield from self._image(element, context)
            return
        if element in outer.ancestors:  # a `use` that leads back to itself
            return
        if len(outer.ancestors) >= MAX_SVG_DEPTH:
            raise BadSketchError(f"nested deeper than the limit of {MAX_SVG_DEPTH}")
        context = context._replace(ancestors=(*outer.ancestors, element))
        for child in self._children(element, outer):
            yield from self._visit(child, context)

    def _children(self, element: Element, outer: _Context) -> list[Element]:
        match element.tag:
            case "g" | "a" | "svg":
                return list(element)
            case "symbol" if _user(outer) is not None:
                return list(element)
            case "switch":
                drawable = SHAPES | {"g", "a", "svg", "use", "switch", "text", "image"}
                return [child for child in element if child.tag in drawable and _applies(child)][:1]
            case "use":
                target = self._linked(element)
                return [] if target is None else [target]
        return []

    def _linked(self, element: Element) -> Element | None:
        link = _link(element)
        return self._by_id.get(link[1:]) if link.startswith("#") else None

    def _enter(self, element: Element, outer: _Context) -> _Context | None:
        """The context inside an element, or None if nothing in it shows."""
        own = self._cascade.own(element, outer.style)
        if not own and element.tag in SHAPES:
            return outer
        if own.get("display") == "none":
            return None
        context = outer._replace(
            style=_inherited(own, outer.style),
            matrix=outer.matrix @ own_transform(own, outer.view),
            opacity=outer.opacity * share(own.get("opacity")),
        )
        if own.get("mix-blend-mode", "normal") != "normal":  # what lies under it shows through
            context = context._replace(opacity=min(context.opacity, 0.7))
        if element.tag == "use":
            port = port_of(element, None, outer.view)
            context = context._replace(matrix=context.matrix @ values.translation(port.x, port.y))
        if not context.matrix.scale:
            return None
        if "clip-path" in own:
            context = self._clipped(own["clip-path"], context)
        if "mask" in own and (stencil := self._stencil(own["mask"], context)):
            context = context._replace(stencils=(*context.stencils, stencil))
        if element.tag in ("svg", "symbol") and element is not self._root:
            return _nested_viewport(element, own, context)
        return context

    def _clipped(self, link: str, context: _Context) -> _Context:
        """Lines are cut exactly at a clip path's convex hull. Any other shape is a mask too."""
        clip = self._by_id.get(reference(link))
        if clip is None or clip.tag != "clipPath" or clip in context.ancestors:
            return context
        if clip.get("clipPathUnits") == "objectBoundingBox":
            return context
        matrix = context.matrix @ values.transform(clip.get("transform", ""))
        inside = _Context({}, matrix, context.view, ancestors=(*context.ancestors, clip))
        shapes = [x for child in clip for x in self._visit(child, inside) if isinstance(x, Shape)]
        if not shapes:
            return context
        lines = flatten([(chain.controls, s.matrix) for s in shapes for chain in s.chains])
        hull = convex_hull(np.concatenate(lines))
        context = context._replace(clips=(*context.clips, hull))
        if len(lines) == 1 and abs(signed_area(lines[0])) >= 0.99 * signed_area(np.array(hull)):
            return context
        filled = [
            replace(s, pen=Pen(None, BLACK, 0, s.element.get("clip-rule") == "evenodd"))
            for s in shapes
        ]
        stencil = self._windows.setdefault((clip, matrix), Stencil(filled, by_alpha=True))
        return context._replace(stencils=(*context.stencils, stencil))

    def _stencil(self, link: str, context: _Context) -> Stencil | None:
        """None for a mask that is not made of shapes alone, which is then taken to hide nothing."""
        mask = self._by_id.get(reference(link))
        if mask is None or mask.tag != "mask" or mask in context.ancestors:
            return None
        if mask.get("maskContentUnits") == "objectBoundingBox":
            return None
        key = mask, context.matrix
        if key not in self._stencils:
            own = self._cascade.own(mask, context.style)
            variables = {k: value for k, value in context.style.items() if k.startswith("--")}
            inside = _Context(_inherited(own, variables), context.matrix, context.view)
            inside = inside._replace(ancestors=(*context.ancestors, mask))
            found = [each for child in mask for each in self._visit(child, inside)]
            shapes = [each for each in found if isinstance(each, Shape)]
            stencil = Stencil(shapes, by_alpha=own.get("mask-type") == "alpha")
            self._stencils[key] = stencil if 0 < len(shapes) == len(found) else None
        return self._stencils[key]

    def _image(self, element: Element, context: _Context) -> Iterator[ImageElement]:
        if context.style.get("visibility") in ("hidden", "collapse") or not context.opacity:
            return
        view = context.view
        port = port_of(element, None, view)._replace(
            width=max(length(element.get("width"), view.width), 0),
            height=max(length(element.get("height"), view.height), 0),
        )
        aspect = element.get("preserveAspectRatio", "")
        placing = context.matrix, context.clips, context.opacity, len(self.shapes)
        yield ImageElement(_link(element), port, aspect, *placing)

    def _picture_fill(self, rectangle: Element, context: _Context) -> Iterator[ImageElement]:
        """Figma writes a picture as a rectangle that is filled with a pattern of one tile."""
        pattern = self._by_id.get(reference(context.style["fill"]))
        if pattern is None or pattern in context.ancestors:
            return
        if pattern.get("patternContentUnits") == "objectBoundingBox":
            box = port_of(rectangle, None, context.view)
            inside = context._replace(
                matrix=context.matrix @ Affine(box.width, 0, 0, box.height, box.x, box.y),
                clips=(*context.clips, tuple(map(context.matrix.apply, box.corners))),
                ancestors=(*context.ancestors, pattern),
            )
            yield from (
                x for c in pattern for x in self._visit(c, inside) if isinstance(x, ImageElement)
            )

    def _shape(self, element: Element, context: _Context) -> Iterator[Shape | ImageElement]:
        if context.style.get("visibility") in ("hidden", "collapse"):
            return
        if element.tag == "rect" and context.style.get("fill", "").startswith("url("):
            yield from self._picture_fill(element, context)
        chains = outline(element.tag, element.attrib, context.view)
        for chain in chains:
            self._curves += len(chain.controls) // 3 + 1
        check_points(self._curves)
        # Thousands of paths in one group share a pen.
        if self._last_pen is None or self._last_pen[0] is not context:
            self._last_pen = context, self._pen(context)
        if chains:
            pen = self._last_pen[1]
            yield Shape(element, chains, context.matrix, context.clips, pen, context.stencils)

    def _pen(self, context: _Context) -> Pen:
        diagonal = math.hypot(context.view.width, context.view.height) / math.sqrt(2)
        width = length(context.style.get("stroke-width"), diagonal, 1) * context.matrix.scale
        return Pen(
            stroke=self._paint("stroke", "none", context) if width > 0 else None,
            fill=self._paint("fill", "black", context),
            width=max(width, 0),
            even_odd=context.style.get("fill-rule") == "evenodd",
        )

    def _paint(self, name: str, default: str, context: _Context) -> Colour | None:
        text = context.style.get(name, default)
        if text.lower() == "currentcolor":
            text = context.style.get("color", "black")
        if text.lower() in ("none", ""):
            return None
        if text.startswith("url("):
            paint = self._served(text, context.style)
        else:
            paint = colour(text) or _UNKNOWN_PAINT[name]
        if paint is None:
            return None
        alpha = paint.alpha * context.opacity * share(context.style.get(f"{name}-opacity"))
        return paint._replace(alpha=alpha) if alpha else None

    def _served(self, text: str, style: Style) -> Colour | None:
        """A gradient counts as its average colour. A pattern, such as a grid, is not ink."""
        server = self._by_id.get(reference(text))
        if server is None:
            return colour(text)
        if not len(server) and (template := self._linked(server)) is not None:
            server = template
        stops = [
            colour(self._cascade.own(stop, style).get("stop-color", "")) or BLACK
            for stop in server.findall("stop")
        ]
        return Colour(*(sum(c) / len(stops) for c in zip(*stops, strict=True))) if stops else None


def _link(element: Element) -> str:
    return element.get("href") or element.get(_XLINK_HREF) or ""


def _inherited(own: Style, outer: Style) -> Style:
    handed_on = {k: value for k, value in own.items() if k in INHERITED or k.startswith("--")}
    return {**outer, **handed_on}


def _applies(element: Element) -> bool:
    languages = element.get("systemLanguage", "en")
    return element.get("requiredExtensions") is None and "en" in languages


def _user(context: _Context) -> Element | None:
    """The `use` that brought the element now being entered."""
    parent = context.ancestors[-1] if context.ancestors else None
    return parent if parent is not None and parent.tag == "use" else None


def _nested_viewport(element: Element, own: Style, context: _Context) -> _Context | None:
    port = port_of(element, _user(context), context.view)
    if port.width <= 0 or port.height <= 0:
        return None
    view = values.view_box(element.get("viewBox")) or port._replace(x=0, y=0)
    clips = context.clips
    if own.get("overflow") not in ("visible", "auto"):
        clips += (tuple(map(context.matrix.apply, port.corners)),)
    inside = values.fitted(view, port, element.get("preserveAspectRatio", ""))
    return context._replace(matrix=context.matrix @ inside, view=view, clips=clips)

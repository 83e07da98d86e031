"""From a scene's shapes to the marks that a viewer would see on the paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.formats.svg import geometry
from sketchstudio.formats.svg.colours import WHITE, Colour, shows
from sketchstudio.formats.svg.geometry import Line, bounds, clip, contains, flatten, signed_area
from sketchstudio.formats.svg.scene import Scene
from sketchstudio.formats.svg.shapes import Pen, Shape, Stencil
from sketchstudio.formats.svg.values import Box

_PAGE_SHARE = 0.9  # a rectangle over this much of the page is its background
_CARD_SHARE = 0.5  # as is one over this much, when everything else is drawn on it


@dataclass(slots=True)
class Mark:
    """A shape as it lies on the page: flattened and clipped."""

    element: Element
    lines: list[Line]
    pen: Pen
    order: int
    """Its shape's place in the scene."""
    stencils: tuple[Stencil, ...]
    is_in_segments: bool
    """Whether each line was written as a single curve."""

    @property
    def length(self) -> float:
        return sum(map(geometry.length, self.lines))

    @property
    def fill_width(self) -> float:
        """The width of the filled shape, were it a band."""
        return 2 * abs(sum(map(signed_area, self.lines))) / (self.length or 1)

    @property
    def width(self) -> float:
        return self.pen.width if self.pen.stroke else self.fill_width


def points_of(marks: Sequence[Mark]) -> Line:
    return np.concatenate([line for mark in marks for line in mark.lines])


def marks_on_paper(scene: Scene) -> tuple[list[Mark], Colour | None]:
    """The marks without backgrounds, and the colour that those leave. None for a clear page."""
    marks = placed_marks(scene.shapes, scene.page)
    if scene.is_log:  # a stroke that strays off the page stays one, as in the log's other tables
        for mark in marks:
            if len(scene.shapes[mark.order].chains) == 1:
                mark.lines = [np.concatenate(mark.lines)]
    return _without_backgrounds(marks, scene)


def placed_marks(all_shapes: Sequence[Shape], page: Box | None) -> list[Mark]:
    """The shapes' marks on the page, in painting order."""
    orders = [i for i, shape in enumerate(all_shapes) if shape.pen.stroke or shape.pen.fill]
    shapes = [all_shapes[order] for order in orders]
    if not shapes:
        return []
    chains = [(chain.controls, shape.matrix) for shape in shapes for chain in shape.chains]
    lines = flatten(chains, max(page[2:]) if page else np.inf)
    everything = np.concatenate(lines)
    regions = {region for shape in shapes for region in shape.clips}
    harmless = {region for region in regions if contains(region, everything)}
    remaining = iter(lines)
    marks = []
    for order, shape in zip(orders, shapes, strict=True):
        mark = _mark(shape, order, list(islice(remaining, len(shape.chains))))
        stroked = mark.pen.stroke is not None
        for region in shape.clips:
            if region not in harmless:
                # A line that runs along the edge still shows by half its width.
                margin = mark.pen.width / 2 if stroked else 0
                filled = not stroked or _covers_page(mark, page)
                cut = (clip(line, region, margin, filled=filled) for line in mark.lines)
                mark.lines = [piece for pieces in cut for piece in pieces]
        if mark.lines:
            marks.append(mark)
    return marks


def _mark(shape: Shape, order: int, lines: list[Line]) -> Mark:
    pen = shape.pen
    if pen.stroke is None:
        # Filling closes an outline, and shows nothing of one that encloses nothing.
        closed = (line if line[0] == line[-1] else np.append(line, line[0]) for line in lines)
        lines = [line for line in closed if len(line) > 3]
    elif pen.fill and not all(line[0] == line[-1] for line in lines):
        pen = pen._replace(fill=None)  # SVG's default fill, left on by a script that draws lines
    is_in_segments = len(shape.chains[0].controls) <= 4 and len(shape.chains[-1].controls) <= 4
    return Mark(shape.element, lines, pen, order, shape.stencils, is_in_segments)


def _without_backgrounds(marks: list[Mark], scene: Scene) -> tuple[list[Mark], Colour | None]:
    paper = scene.paper
    kept: list[Mark] = []
    for index, mark in enumerate(marks):
        fill = mark.pen.fill
        if fill is None or not (
            _covers_page(mark, scene.page)
            or (not kept and index < 4 and _is_card(mark, marks[index + 1 :], scene.page))
        ):
            kept.append(mark)
            continue
        if fill.alpha == 1:
            kept.clear()
        paper = fill.over(paper or WHITE)
        if shows(mark.pen.stroke, paper) and not _covers_page(mark, scene.page, 0.999):
            kept.append(replace(mark, pen=mark.pen._replace(fill=None)))  # a frame
    return kept, paper


def _covers_page(mark: Mark, page: Box | None, share: float = _PAGE_SHARE) -> bool:
    if page is None or mark.pen.fill is None or len(mark.lines) != 1:
        return False
    on_page = clip(mark.lines[0], tuple(page.corners), 0, filled=True)
    return sum(abs(signed_area(line)) for line in on_page) >= share * page.width * page.height


def _is_card(mark: Mark, later: list[Mark], page: Box | None) -> bool:
    """Whether this is a plain rectangle that the whole drawing lies on."""
    if mark.pen.stroke or mark.pen.fill is None or len(mark.lines) != 1:
        return False
    (line,) = mark.lines
    card = bounds(line)
    return (
        abs(signed_area(line)) > 0.98 * card.width * card.height
        and (page is None or _covers_page(mark, page, _CARD_SHARE))
        and any(shows(other.pen.stroke, mark.pen.fill) for other in later)
        and contains(tuple(card.corners), points_of(later))
    )

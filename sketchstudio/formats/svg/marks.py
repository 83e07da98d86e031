"""From a scene's shapes to the marks that a viewer would see on the paper."""

from dataclasses import dataclass
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.formats.svg.geometry import Line, clip, contains, flatten, signed_area
from sketchstudio.formats.svg.scene import Pen, Scene, Shape
from sketchstudio.formats.svg.style import BLACK, WHITE, Colour
from sketchstudio.formats.svg.values import Box

FAINTEST = 0.06
"""The least contrast that shows."""

_PAGE_SHARE = 0.9  # a rectangle over this much of the page is its background
_CARD_SHARE = 0.5  # as is one over this much, when everything else is drawn on it


@dataclass(slots=True)
class Mark:
    """A shape as it lies on the page: flattened and clipped."""

    element: Element
    lines: list[Line]
    pen: Pen


def shows(paint: Colour | None, ground: Colour) -> bool:
    return paint is not None and paint.contrast(ground) >= FAINTEST


def marks_on_paper(scene: Scene) -> tuple[list[Mark], Colour]:
    """The marks in painting order, without backgrounds, and the colour that those leave."""
    shapes = [shape for shape in scene.shapes if shape.pen.stroke or shape.pen.fill]
    if not shapes:
        return [], WHITE
    chains = [(chain.controls, shape.matrix) for shape in shapes for chain in shape.chains]
    lines = flatten(chains, max(scene.page[2:]) if scene.page else np.inf)
    everything = np.concatenate(lines)
    regions = {region for shape in shapes for region in shape.clips}
    harmless = {region for region in regions if contains(region, everything)}
    remaining = iter(lines)
    marks = []
    for shape in shapes:
        mark = _mark(shape, list(islice(remaining, len(shape.chains))))
        stroked = mark.pen.stroke is not None
        for region in shape.clips:
            if region not in harmless:
                # A line that runs along the edge still shows by half its width.
                margin = mark.pen.width / 2 if stroked else 0
                filled = not stroked or _covers_page(mark, scene.page)
                cut = (clip(line, region, margin, filled=filled) for line in mark.lines)
                mark.lines = [piece for pieces in cut for piece in pieces]
        if mark.lines:
            marks.append(mark)
    return _without_backgrounds(marks, scene)


def _mark(shape: Shape, lines: list[Line]) -> Mark:
    pen = shape.pen
    if pen.stroke is None:
        # Filling closes an outline, and shows nothing of one that encloses nothing.
        closed = (line if line[0] == line[-1] else np.append(line, line[0]) for line in lines)
        lines = [line for line in closed if len(line) > 3]
    elif pen.fill and not all(line[0] == line[-1] for line in lines):
        pen = pen._replace(fill=None)  # SVG's default fill, left on by a script that draws lines
    return Mark(shape.element, lines, pen)


def _without_backgrounds(marks: list[Mark], scene: Scene) -> tuple[list[Mark], Colour]:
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
            kept.append(Mark(mark.element, mark.lines, mark.pen._replace(fill=None)))  # a frame
    return kept, paper or _paper_meant_for(kept)


def _paper_meant_for(marks: list[Mark]) -> Colour:
    """A drawing all in white, on a clear page, was made to be shown on a dark one."""
    return WHITE if any(shows(m.pen.stroke or m.pen.fill, WHITE) for m in marks) else BLACK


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
    card = Box(line.real.min(), line.imag.min(), np.ptp(line.real), np.ptp(line.imag))
    return (
        abs(signed_area(line)) > 0.98 * card.width * card.height
        and (page is None or _covers_page(mark, page, _CARD_SHARE))
        and any(shows(other.pen.stroke, mark.pen.fill) for other in later)
        and contains(tuple(card.corners), np.concatenate([x for m in later for x in m.lines]))
    )

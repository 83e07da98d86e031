"""From an SVG file to a sketch."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np
import orjson

from sketchstudio.errors import BadSketchError, NotFiniteError
from sketchstudio.formats.format import Format, Origin, by_folder, whole_xml_file
from sketchstudio.formats.limits import MAX_SVG_BYTES
from sketchstudio.formats.lossless import (
    checked_parts,
    checked_source,
    decoded_picture,
    with_medium,
)
from sketchstudio.formats.notices import Noted
from sketchstudio.formats.png import picture_sketch
from sketchstudio.formats.svg import document
from sketchstudio.formats.svg.colouring import without_colouring
from sketchstudio.formats.svg.colours import WHITE, shows
from sketchstudio.formats.svg.embedded import PlacedPicture, composed, placed_pictures
from sketchstudio.formats.svg.erasing import Cover, paper_meant_for
from sketchstudio.formats.svg.fills import picture_of_lines, visible
from sketchstudio.formats.svg.geometry import Line, bounds, contains, xy
from sketchstudio.formats.svg.marks import Mark, marks_on_paper, placed_marks, points_of
from sketchstudio.formats.svg.medium import artwork_of, medium_of
from sketchstudio.formats.svg.page_ruling import without_ruling
from sketchstudio.formats.svg.scene import Scene
from sketchstudio.formats.svg.segments import strokes_of
from sketchstudio.formats.svg.values import numbers
from sketchstudio.formats.svg.writer import MEDIUM, PARTS, PARTS_SOURCE, PICTURE, STROKES, TIMES
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.wording import count


def read_svg(data: bytes, name: str, label: str | None = None) -> Noted:
    """Read an SVG, with a note for whatever was mended or left out."""
    root, mended = document.parse(data)
    notes = [mended] if mended else []
    try:
        with np.errstate(all="ignore"):  # what overflows is refused as not finite
            sketch = _sketch(root, notes)
    except RecursionError as error:
        raise BadSketchError("its elements or styles are nested too deeply") from error
    except OverflowError as error:
        raise NotFiniteError from error
    return Noted(_with_parts(Entry(name, sketch, label), root), list(dict.fromkeys(notes)))


def _sketch(root: Element, notes: list[str]) -> Sketch:
    scene = Scene(root)
    if own := _as_we_wrote_it(root, scene):
        return own
    painted, stated_paper = marks_on_paper(scene)
    painted = seen = without_ruling(painted, scene.page)
    pictures = placed_pictures(scene.images, notes, has_marks=bool(painted))
    paper = stated_paper or (WHITE if pictures else paper_meant_for(painted))
    painted = without_colouring(seen, paper)
    if len(painted) < len(seen):
        colouring = count(len(seen) - len(painted), "stroke")
        notes.append(f"{colouring} of colouring-in: shown, but not among its lines")
    drawn = visible(painted, paper)
    cover = Cover(drawn, painted, paper)
    marks = cover.uncovered(drawn)

    picture = None
    if pictures:
        picture = picture_sketch(composed(pictures, painted, paper)).picture
        if not marks or not _are_within(pictures, marks):
            return Sketch(picture=picture)  # a replay of the strokes would miss the drawing
    elif not marks:
        raise BadSketchError(_why_blank(root, notes, painted=bool(painted), drawn=bool(drawn)))
    elif stored := root.get(PICTURE):
        picture = decoded_picture(stored)
    else:
        left = {mark.order for mark in marks}
        picture = picture_of_lines([mark for mark in drawn if mark.order in left], paper, cover)
    if root.get(STROKES):  # our own, so a path is a whole stroke, and its pen is not the artist's
        return _from_lines([line for mark in marks for line in mark.lines], marks, picture)
    lines, pens = zip(*strokes_of(marks), strict=True)
    sketch = _from_lines(lines, marks, picture)
    has_more = len(painted) < len(seen) or any(shows(pen.fill, paper) for pen in set(pens))
    artwork = artwork_of(seen, paper) if has_more and not pictures else None
    return replace(sketch, medium=medium_of(root, scene.page, pens, paper, artwork))


def _as_we_wrote_it(root: Element, scene: Scene) -> Sketch | None:
    """A sketch that we exported with its pens, which must not be taken for erasers or colouring."""
    if not (medium := root.get(MEDIUM)):
        return None
    marks = placed_marks([replace(shape, clips=()) for shape in scene.shapes], None)
    lines = [line for mark in marks for line in mark.lines]
    if str(len(lines)) != root.get(STROKES):  # edited since
        return None
    picture = decoded_picture(stored) if (stored := root.get(PICTURE)) else None
    return with_medium(_from_lines(lines, marks, picture), medium)


def _from_lines(lines: Sequence[Line], marks: list[Mark], picture: bytes | None) -> Sketch:
    times = _times(marks) if len(lines) == len(marks) else None
    return Sketch.from_strokes(map(xy, lines), times, picture)


def _are_within(pictures: list[PlacedPicture], marks: list[Mark]) -> bool:
    region = tuple(bounds(points_of(marks)).corners)
    return all(contains(region, picture.outline) for picture in pictures)


def _why_blank(root: Element, notes: list[str], *, painted: bool, drawn: bool) -> str:
    if drawn:
        return "all that was drawn is rubbed out"
    if painted:
        return "nothing is drawn but in the colour of the paper"
    if any(element.tag == "text" for element in root.iter()):
        notes = [*notes, "text is skipped"]
    return "; ".join(["nothing is drawn", *notes])


def _times(marks: list[Mark]) -> list[list[float]] | None:
    """The pen's times that we wrote, unless an editor has since changed the strokes."""
    clocks = []
    for mark in marks:
        times = numbers(mark.element.get(TIMES, ""))
        if [len(times)] != [len(line) for line in mark.lines]:
            return None
        clocks.append(times)
    return clocks


def _with_parts(entry: Entry, root: Element) -> Entry:
    try:
        parts = checked_parts(orjson.loads(root.get(PARTS, "null")), entry.sketch)
        source = checked_source(PARTS_SOURCE, root.get(PARTS_SOURCE))
    except (orjson.JSONDecodeError, BadSketchError):  # edited since: the drawing is still good
        return entry
    return replace(entry, parts=parts, parts_source=source) if parts else entry


def _parse(data: bytes, origin: Origin, row: int) -> Noted:
    return read_svg(data, origin.name, origin.folder)


FORMAT = Format(whole_xml_file, _parse, by_folder, cost=4000, max_bytes=MAX_SVG_BYTES)

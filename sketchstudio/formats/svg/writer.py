"""Writing a sketch as plain SVG. What SVG has no word for goes in `data-` attributes."""

import base64
import json
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.lossless import compact
from sketchstudio.sketch import Entry
from sketchstudio.sketch.rendering import Rgba, Sheet

TIMES = "data-sketch-times"
MEDIUM = "data-sketch-pens-and-page"
PARTS = "data-sketch-parts"
PARTS_SOURCE = "data-sketch-parts-source"
PICTURE = "data-sketch-picture"
STROKES = "data-sketch-strokes"

_PAGE_SIZE = 512
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(entry: Entry) -> bytes:
    sketch = entry.sketch
    if not sketch.has_strokes:
        raise BadSketchError("a picture has no strokes to write as SVG")
    sheet, medium = Sheet(sketch), sketch.medium
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")
    for name, side, pixels in zip(
        ("width", "height"), sheet.frame[2:], sheet.pixels(_PAGE_SIZE), strict=True
    ):
        root.set(name, f"{side * medium.millimetres:.10g}mm" if medium.millimetres else str(pixels))
    root.set("viewBox", " ".join(f"{value:.10g}" for value in sheet.frame))
    if medium.paper:
        root.set("style", f"background-color:{medium.paper}")
    if medium:
        root.set(MEDIUM, medium.to_json())
    root.set(STROKES, str(sketch.stroke_count))
    if entry.parts:
        root.set(PARTS, json.dumps(dict(entry.parts)))
        root.set(PARTS_SOURCE, entry.parts_source)
    if sketch.picture:
        root.set(PICTURE, base64.b64encode(sketch.picture).decode())
    for tag, text in (("title", entry.label), ("desc", entry.note)):
        if text:
            SubElement(root, tag).text = _NOT_IN_XML.sub("", text)
    ends = {"fill": "none", "stroke-linecap": "round", "stroke-linejoin": "round"}
    pens = list(map(_pen, sheet.colours, sheet.widths))
    group = SubElement(root, "g", ends | pens[0])
    paths = [
        SubElement(group, "path", dict(sorted(pen.items() - pens[0].items())), d=_path_data(stroke))
        for stroke, pen in zip(sketch.strokes, pens, strict=True)
    ]
    if medium.artwork:  # over the strokes, which only outline it
        box = zip(("x", "y", "width", "height"), map(str, medium.artwork.box), strict=True)
        link = f"data:image/png;base64,{base64.b64encode(medium.artwork.picture).decode()}"
        SubElement(root, "image", dict(box), href=link)
    if sketch.times is not None:
        for path, times in zip(paths, sketch.by_stroke(sketch.times), strict=True):
            path.set(TIMES, _text(times))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _pen(colour: Rgba, width: float) -> dict[str, str]:
    return {
        "stroke": f"#{bytes(colour[:3]).hex()}",
        "stroke-opacity": f"{colour[3] / 255:.3g}",
        "stroke-width": f"{width:.4g}",
    }


def _path_data(stroke: Floats) -> str:
    # A closed path of one point shows as a dot.
    return f"M{_text(stroke[0])} " + (f"L{_text(stroke[1:])}" if len(stroke) > 1 else "Z")


def _text(values: Floats) -> str:
    return " ".join(str(value).removesuffix(".0") for value in compact(values).ravel())

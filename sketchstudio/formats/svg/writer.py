"""Writing a sketch as plain SVG. What SVG has no word for goes in `data-` attributes."""

import base64
import json
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.lossless import compact
from sketchstudio.sketch import Entry

TIMES = "data-sketch-times"
PARTS = "data-sketch-parts"
PARTS_SOURCE = "data-sketch-parts-source"
PICTURE = "data-sketch-picture"
STROKES = "data-sketch-strokes"

_PAGE_SIZE = 512
_MARGIN = 0.05
_PEN_SHARE = 0.006
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(entry: Entry) -> bytes:
    sketch = entry.sketch
    if not sketch.has_strokes:
        raise BadSketchError("a picture has no strokes to write as SVG")
    points = sketch.points.astype(np.float64)
    size = np.ptp(points, axis=0).max() or max(1, np.abs(points).max() / 1000)
    corner = points.min(axis=0) - _MARGIN * size
    page = np.ptp(points, axis=0) + 2 * _MARGIN * size
    width, height = page * _PAGE_SIZE / page.max()
    root = Element("svg", xmlns="http://www.w3.org/2000/svg")
    root.set("width", f"{width:.0f}")
    root.set("height", f"{height:.0f}")
    root.set("viewBox", " ".join(f"{value:.10g}" for value in (*corner, *page)))
    root.set(STROKES, str(sketch.stroke_count))
    if entry.parts:
        root.set(PARTS, json.dumps(dict(entry.parts)))
        root.set(PARTS_SOURCE, entry.parts_source)
    if sketch.picture:
        root.set(PICTURE, base64.b64encode(sketch.picture).decode())
    for tag, text in (("title", entry.label), ("desc", entry.note)):
        if text:
            SubElement(root, tag).text = _NOT_IN_XML.sub("", text)
    pen = {
        "fill": "none",
        "stroke": "black",
        "stroke-width": f"{size * _PEN_SHARE:.3g}",
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
    }
    group = SubElement(root, "g", pen)
    paths = [SubElement(group, "path", d=_path_data(stroke)) for stroke in sketch.strokes]
    if sketch.times is not None:
        for path, times in zip(paths, sketch.by_stroke(sketch.times), strict=True):
            path.set(TIMES, _text(times))
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _path_data(stroke: Floats) -> str:
    # A closed path of one point shows as a dot.
    return f"M{_text(stroke[0])} " + (f"L{_text(stroke[1:])}" if len(stroke) > 1 else "Z")


def _text(values: Floats) -> str:
    return " ".join(str(value).removesuffix(".0") for value in compact(values).ravel())

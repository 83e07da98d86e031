"""W3C InkML: traces are strokes, annotations are fields, and named trace groups are parts."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.arrays import Floats
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import Format, Origin, tidy, whole_xml_file
from sketchstudio.formats.limits import MAX_SVG_BYTES, MAX_SVG_DEPTH, check_points
from sketchstudio.formats.notices import Noted
from sketchstudio.sketch import Entry, Sketch

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
# A value may have a mark for how it is coded, and needs no space before a sign or a mark.
_VALUE = re.compile(r"""\s*([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])""")
_DIFFERENCES = {"!": 0, "'": 1, '"': 2}
_LABELS = ("label", "truth", "category", "class")


@np.errstate(all="ignore")  # what overflows is refused as not finite
def _parse(data: bytes, origin: Origin, row: int) -> Entry | Noted:
    root = _document(data)
    traces = [trace for trace in _traces(root) if (trace.text or "").strip()]
    channels = [channel.attrib for channel in next(root.iter("traceFormat"), root).iter("channel")]
    names = [channel.get("name", "").upper() for channel in channels] or ["X", "Y", "T"]
    if not {"X", "Y"} <= set(names):
        raise BadSketchError("its traces have no X and Y channels")
    check_points(sum((trace.text or "").count(",") + 1 for trace in traces))
    values = [_values(trace.text or "", len(names)) for trace in traces]
    strokes = [points[:, [names.index("X"), names.index("Y")]] for points in values]
    for axis, name in enumerate("XY"):
        if channels and channels[names.index(name)].get("orientation") == "-ve":
            for stroke in strokes:
                stroke[:, axis] *= -1
    times = None
    if "T" in names and channels and values:
        column = names.index("T")
        unit = 1000 if channels[column].get("units") == "s" else 1
        clocks = [points[:, column] * unit for points in values]
        if all(np.isfinite(clock).all() for clock in clocks):
            times = [clock - clocks[0][0] for clock in clocks]
    sketch = Sketch.from_strokes(strokes, times)

    fields = _annotations(root)
    label = next((fields[key] for key in _LABELS if key in fields), origin.folder)
    fields.pop("label", None)
    notes: list[str] = []
    entry = Entry(origin.name, sketch, label, parts=_parts(root, traces, notes), fields=fields)
    return Noted(entry, notes) if notes else entry


def _document(data: bytes) -> Element:
    """The tree with bare tags. Expat bounds entities, and loads no outside ones."""
    try:
        root = ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise BadSketchError(f"not well-formed InkML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != "ink":
        raise BadSketchError("XML, but not InkML")
    return root


def _traces(parent: Element, depth: int = 0) -> Iterator[Element]:
    """Those that leave ink: not definitions, nor the pen's way through the air."""
    if depth > MAX_SVG_DEPTH:
        raise BadSketchError("its groups are nested too deeply")
    for child in parent:
        if child.tag == "trace" and child.get("type") != "penUp":
            yield child
        elif child.tag == "traceGroup":
            yield from _traces(child, depth + 1)


def _values(text: str, width: int) -> Floats:
    """(points, channels), with NaN where a point has no value."""
    rows = []
    coding = [0] * width
    # For each channel: its value, and its first and second differences.
    state = [[np.nan, 0.0, 0.0] for _ in range(width)]
    for point in filter(str.strip, text.split(",")):
        if _VALUE.sub("", point).strip():
            raise BadSketchError(f'"{point.strip()[:30]}" is not a point')
        row = [np.nan] * width
        for channel, (mark, token) in enumerate(_VALUE.findall(point)[:width]):
            order = coding[channel] = _DIFFERENCES.get(mark, coding[channel])
            if token in "TF?":
                continue
            now, before = state[channel], state[channel].copy()
            if token != "*":  # which repeats the last value or difference
                now[order] = float(token)
            for lower in reversed(range(order)):
                now[lower] += now[lower + 1]
            for higher in range(order + 1, 3):
                now[higher] = 0.0 if np.isnan(before[0]) else now[higher - 1] - before[higher - 1]
            row[channel] = now[0]
        rows.append(row)
    return np.array(rows, np.float64).reshape(-1, width)


def _annotations(element: Element) -> dict[str, str]:
    """By type. Several of one type are joined."""
    found: dict[str, list[str]] = {}
    for annotation in element.findall("annotation"):
        if text := tidy((annotation.text or "").strip()):
            kind = tidy(annotation.get("type", "").strip()) or "annotation"
            found.setdefault(kind, []).append(text)
    return {key: "; ".join(texts) for key, texts in found.items()}


def _parts(root: Element, traces: list[Element], notes: list[str]) -> dict[str, tuple[int, ...]]:
    """Each named group with traces of its own. Groups of one name make one part."""
    positions = {trace: index for index, trace in enumerate(traces)}
    by_id = {trace.get("id", trace.get(_XML_ID)): trace for trace in root.iter("trace")}
    parts: dict[str, set[int]] = {}
    for group in root.iter("traceGroup"):
        annotations = _annotations(group)
        names = [annotations[key] for key in [*_LABELS, *annotations] if key in annotations]
        name = names[0] if names else ""
        wanted = [view.get("traceDataRef", "").lstrip("#") for view in group.findall("traceView")]
        if name and (unknown := [key for key in wanted if key not in by_id]):
            notes.append(f"the part {name} names a trace that is not there: {unknown[0]}")
        members = group.findall("trace") + [by_id[key] for key in wanted if key in by_id]
        if name and (indices := {positions[trace] for trace in members if trace in positions}):
            parts.setdefault(name, set()).update(indices)
    return {name: tuple(sorted(indices)) for name, indices in parts.items()}


def _category(data: bytes, origin: Origin) -> str | None:
    raise LookupError("it is among the annotations")


FORMAT = Format(whole_xml_file, _parse, _category, cost=4000, max_bytes=MAX_SVG_BYTES)

"""One InkML trace's points, times and pen."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from sketchstudio.arrays import Floats, Mask
from sketchstudio.errors import BadSketchError
from sketchstudio.formats.format import MILLISECONDS
from sketchstudio.formats.inkml.contexts import MILLIMETRES, Document, number
from sketchstudio.formats.svg.colours import colour
from sketchstudio.formats.svg.values import numbers
from sketchstudio.sketch.geometry import travelled
from sketchstudio.sketch.medium import Pen, Timing, colour_name

# A value may have a mark for how it is coded, and needs no space before a sign or a mark.
_VALUE = re.compile(
    r"""\s*([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|#[\dA-Fa-f]{1,16}|[TF*?])"""
)
_DIFFERENCES = {"!": 0, "'": 1, '"': 2}


class Trace(NamedTuple):
    points: Floats
    times: Floats
    """NaN where the file does not tell."""
    timing: Timing
    is_down: Mask
    pen: Pen


def read_trace(trace: Element, document: Document, unit: tuple[float, bool]) -> Trace:
    """Read a trace, with lengths in the drawing's `unit`, as `Context.unit` gives it."""
    context = document.contexts[trace]
    channels = context.channels
    names = list(channels) or ["X", "Y"]
    if not {"X", "Y"} <= set(names):
        raise BadSketchError("its traces have no X and Y channels")
    values = dict(zip(names, _values(trace.text or "", len(names)).T, strict=True))
    for axis in "XY":
        is_reversed = axis in channels and channels[axis].get("orientation") == "-ve"
        values[axis] *= context.unit(axis, MILLIMETRES)[0] / unit[0] * (-1 if is_reversed else 1)
    points = np.column_stack([values["X"], values["Y"]])
    if context.affine is not None:
        points = _mapped(points, context.affine.text or "")

    is_down = np.full(len(points), trace.get("type") != "penUp")
    if "S" in values:  # the tip switch, which keeps its state until it is given again
        switch = np.append(is_down[:1], values["S"])
        last_given = np.maximum.accumulate(np.where(np.isnan(switch), 0, np.arange(len(switch))))
        is_down &= switch[last_given][1:] > 0

    timing: Timing = "points"
    offset, start = number(trace, "timeOffset"), document.time_of(context.timestamp)
    if "T" in values:
        times = values["T"] * context.unit("T", dict(MILLISECONDS.items()))[0]
        if (origin := document.target(channels["T"], "respectTo")) is not None:
            start = document.time_of(origin)
        elif times[0] < offset:  # it counts from the trace's own start
            start += offset
    else:
        along, duration = travelled(points), number(trace, "duration")
        timing = "stroke ends" if np.isnan(duration) else "strokes"
        times = offset + np.nan_to_num(duration) * along / (along[-1] or 1)
    pen = _pen(context.brush, document, unit)
    return Trace(points, start + times, timing, is_down, pen)


def _mapped(points: Floats, affine: str) -> Floats:
    rows = [numbers(row) for row in affine.split(",")[:2]]
    if len(rows) < 2 or min(map(len, rows)) < 3:
        raise BadSketchError("its affine mapping has no row for X and Y")
    return np.column_stack([points @ row[:2] + row[-1] for row in rows])


def _pen(brush: Element | None, document: Document, unit: tuple[float, bool]) -> Pen:
    brushes = reversed(list(document.lineage(brush, "brushRef")))
    said = {each.get("name"): each for brush in brushes for each in brush.iter("brushProperty")}
    size, paint, sheer = (said.get(key, Element("")) for key in ("width", "color", "transparency"))
    width = number(size, "value")
    if size.get("units") in MILLIMETRES:
        width *= MILLIMETRES[size.attrib["units"]] / unit[0] if unit[1] else np.nan
    ink = colour(paint.get("value", "")[:100])
    alpha = 1 - min(max(number(sheer, "value", 0), 0), 255) / 255
    return Pen(ink and colour_name(*ink[:3], alpha), width if 0 < width < 1e30 else None)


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
            if token == "?":
                continue
            token = {"T": "1", "F": "0"}.get(token, token)
            now, before = state[channel], state[channel].copy()
            if token != "*":  # which repeats the last value or difference
                now[order] = float(int(token[1:], 16) if "#" in token else token)
            for lower in reversed(range(order)):
                now[lower] += now[lower + 1]
            for higher in range(order + 1, 3):
                now[higher] = 0.0 if np.isnan(before[0]) else now[higher - 1] - before[higher - 1]
            row[channel] = now[0]
        rows.append(row)
    return np.array(rows, np.float64).reshape(-1, width)

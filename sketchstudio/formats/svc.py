"""Wacom `.svc`: a count, then x, y, time, pen down, azimuth, altitude and pressure on each line."""

import io

import numpy as np

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.drawing_tables.timing import time_unit
from sketchstudio.formats.format import MILLISECONDS, Format, Origin, by_folder, whole_xml_file
from sketchstudio.formats.limits import MAX_SVG_BYTES
from sketchstudio.sketch import Entry, Sketch


def _parse(data: bytes, origin: Origin, row: int) -> Entry:
    lines = io.StringIO(data.decode("utf-8-sig", "replace"), newline=None)
    samples = [values[:4] for values in map(str.split, lines) if len(values) > 1]
    try:
        x, y, times, is_down = np.array(samples, np.float64).T
    except ValueError as error:
        raise BadSketchError(
            "not every line holds x, y, time and whether the pen is down"
        ) from error
    drawn = np.flatnonzero(is_down > 0)
    strokes = np.split(drawn, np.flatnonzero(np.diff(drawn) > 1) + 1)
    unit = origin.time_unit or time_unit([times.tolist()], [], of_points=True)
    with np.errstate(all="ignore"):  # what overflows is refused as not finite
        times = (times - times[drawn[0] if len(drawn) else 0]) * MILLISECONDS[unit]
    points = np.column_stack([x, y])
    sketch = Sketch.from_strokes(
        [points[each] for each in strokes], [times[each] for each in strokes]
    )
    return Entry(origin.name, sketch, origin.folder)


FORMAT = Format(whole_xml_file, _parse, by_folder, cost=4000, max_bytes=MAX_SVG_BYTES)

"""The headings that studies give the parts of a drawing, each list with the most telling first."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sketchstudio import headings
from sketchstudio.headings import NUMBERED

_UNIT = r"(in)?(ms|msec|millis|milliseconds|s|sec|secs|seconds|us|ns)?"
_OWNER = re.compile(r".*\.(?=[a-z])|(?i:^mouse[\W_]*\d*[\W_]+)")

DRAWN = (r".*(stroke|svg|sketch|drawing|path|line|point|coord|trace|ink|response|canvas).*",)
NOT_DRAWN = (r".*(stim|target|reference|template|prompt|cue|background|mouse|gaze|thumb).*",)
STROKE_NUMBER = (rf"(curr|current)?(stroke|line|path|trace){NUMBERED}", "stroke|line|trace")
ORDER = (*STROKE_NUMBER, "order|seq|sequence")
SEGMENT = (rf"(segment|seg|curve|polyline|contour|subpath|path){NUMBERED}?",)
POINT_ORDER = (rf"(point|pt){NUMBERED}", "order|seq|sequence")
START = (
    rf"(start|begin)(stroke)?(times?|timestamp)?{_UNIT}",
    rf"(stroke|t|time)(start|onset)(times?)?{_UNIT}|onset(times?)?{_UNIT}",
)
END = (
    rf"(end|stop)(stroke)?(times?|timestamp)?{_UNIT}",
    rf"(stroke|t|time)(end|stop)(times?)?{_UNIT}",
)
OFFSET = (rf"(stroke|t|time)?offset(times?)?{_UNIT}",)
"""An end, where there is a start."""
LOGGED = (rf"(svg|stroke|path)?(times?|timestamps?){_UNIT}",)
"""When a stroke was saved, which is as it ended."""
_POINTER = "(pen|pos|position|point|coord|mouse|canvas|touch|click|offset|client)?"
_OF_AXIS = "(s|pos|position|coords?|coordinate)?(px|mm|cm)?"
X, Y = ((axis, f"{_POINTER}{axis}{_OF_AXIS}", f"(page|screen){axis}") for axis in "xy")
TIME = (
    rf"(t|time|elapsed|elapsedtime|timeelapsed){_UNIT}",
    "seconds|secs?|ms|milliseconds",
    rf"(utc|unix)?timestamp{_UNIT}",
)
PEN_DOWN = (
    "(is)?(pen|mouse|button|pointer|tip|touch)?(is)?(down|pressed|contact)|leftbutton",
    "(pen|button|touch)(state|status)?|buttons|incontact|on(surface|paper)",
    "(is)?(drawing|touching|drag|dragging)",
)
PEN_DRAGGED = ("(is|click|mouse)?drag(ging|ged)?",)
PEN_LIFTED = ("(is)?(pen|mouse)?(is)?(up|lift|lifted)|inair|(is)?hover(ing)?",)
PEN_ENDED = ("eos|end(of)?stroke|(is)?strokeend",)
PEN_LANDED = ("(is)?(new|start(of)?)stroke|(is)?strokestart",)
PRESSURE = ("(pen|tip|stylus|touch|normal)?(pressure|force)(level|raw|norm)?|press",)
COLOUR = ("(stroke|pen|ink|line|brush|click)colou?r|strokestyle", "colou?r")
WIDTH = ("(stroke|pen|line|brush|click)(width|size|weight|radius)|thickness",)
TOOL = (
    "(is)?eras(e|er|ing)|drawmode|(global)?compositeoperation",
    "(click)?tool(name|type)?|mode|type",
)
PAGE_WIDTH, PAGE_HEIGHT = ((f"(canvas|page|paper){side}(px|mm)?",) for side in ("width", "height"))


def matching(header: Sequence[str], patterns: tuple[str, ...]) -> list[int]:
    """The columns with such a heading, and then those with one after a dot, as in `mouse.time`."""
    return list(_matching(tuple(header), patterns))


def keys_matching(record: Mapping[Any, Any], patterns: tuple[str, ...]) -> list[Any]:
    keys = list(record)
    return [keys[i] for i in _matching(tuple(map(str, keys)), patterns)]


@lru_cache(maxsize=512)
def _matching(header: tuple[str, ...], patterns: tuple[str, ...]) -> dict[int, None]:
    own = [_OWNER.sub("", heading) for heading in header]
    return dict.fromkeys(headings.matching(header, patterns) + headings.matching(own, patterns))

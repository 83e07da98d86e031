"""The headings that studies give their columns, each list with the most telling first."""

import re
from collections.abc import Sequence

_NUMBERED = r"(id|ids|uuid|num|number|no|nr|index|idx|code|count|counter|order)"
_UNIT = r"(in)?(ms|msec|millis|milliseconds|s|sec|secs|seconds)?"

OWN_NAME = ("name", "keyid")
OWN_LABEL = ("label", "word", "category", "class")
"""Columns that say nothing beyond the sketch's name and label, and so make no field."""

DRAWING = ("keyid", rf"(sketch|drawing|doodle|image|img|sample){_NUMBERED}", "filename|fname")
PERHAPS_DRAWING = ("name", "file|filepath|path|imagename", "sketch|drawing", "id|uuid|uid")
"""These may as well number the rows, or name a person."""
PERSON = (
    rf"game{_NUMBERED}?",
    rf"session{_NUMBERED}?",
    rf"(participant|subject|subj|child|user|worker|writer|student|player){_NUMBERED}?",
    "pid|sid|ppt|prolificp?id|runid",
)
TRIAL = (rf"trial{_NUMBERED}?", rf"(round|item|task|page){_NUMBERED}?", "repetition|rep|attempt")
LABEL = (
    *OWN_LABEL,
    "(true|target|sketch|drawing)?(label|category|class)(name)?",
    "concept",
    "intended(name)?",
    "target(name|word|object)?",
    "object(name)?|cue|prompt|shape|symbol",
    "(object|toy|shape|animal)(type|kind)|(object|item|stim|stimulus)(label|category|class)",
    "stim|stimulus(name)?",
)
DRAWN = (r".*(stroke|svg|sketch|drawing|path|line|point|coord|trace|ink|response|canvas).*",)
NOT_DRAWN = (r".*(stim|target|reference|template|prompt|cue|background|mouse|gaze|thumb).*",)
STROKE_NUMBER = (rf"(curr|current)?(stroke|line|path|trace){_NUMBERED}", "stroke|line|trace")
ORDER = (*STROKE_NUMBER, "order|seq|sequence")
SEGMENT = (rf"(segment|seg|curve|polyline|contour|subpath|path){_NUMBERED}?",)
POINT_ORDER = (rf"(point|pt){_NUMBERED}", "order|seq|sequence")
START = (
    rf"(start|begin)(stroke)?(times?)?{_UNIT}",
    rf"(stroke|t|time)(start|onset)(times?)?{_UNIT}",
    rf"onset(times?)?{_UNIT}",
)
END = (rf"(end|stop)(stroke)?(times?)?{_UNIT}", rf"(stroke|t|time)(end|stop)(times?)?{_UNIT}")
OFFSET = (rf"(stroke|t|time)?offset(times?)?{_UNIT}",)
"""An end, where there is a start."""
LOGGED = (rf"(svg|stroke|path)?(times?|timestamps?){_UNIT}",)
"""When a stroke was saved, which is as it ended."""
X, Y = (
    (
        axis,
        rf"(pen|pos|position|point|coord|mouse|canvas|touch)?{axis}(pos|position|coord|coordinate)?(px|mm|cm)?",
    )
    for axis in "xy"
)
TIME = (
    rf"(t|time|elapsed|elapsedtime|timeelapsed){_UNIT}",
    "seconds|secs?|ms|milliseconds",
    rf"(utc|unix)?timestamp{_UNIT}",
)
PEN_DOWN = (
    "(is)?(pen|mouse|button|pointer|tip|touch)?(is)?(down|pressed|contact)",
    "(pen|button|touch)(state|status)?|buttons|(is)?(drawing|touching)|incontact|on(surface|paper)",
)
PEN_LIFTED = (
    "(is)?(pen|mouse)?(is)?(up|lift|lifted)|inair|(is)?hover(ing)?",
    "eos|end(of)?stroke|(is)?strokeend",
)
PEN_LANDED = ("(is)?(new|start(of)?)stroke|(is)?strokestart",)
PRESSURE = ("(pen|tip|stylus|touch|normal)?(pressure|force)(level|raw|norm)?|press",)
COLOUR = ("(stroke|pen|ink|line|brush)?colou?r|strokestyle",)
WIDTH = ("(stroke|pen|line|brush)(width|size|weight)|thickness",)


def words_of(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def matching(header: Sequence[str], patterns: Sequence[str]) -> list[int]:
    """The columns with such a heading, whatever its case and punctuation."""
    bare = ["".join(words_of(heading)) for heading in header]
    found = (
        i for pattern in patterns for i, text in enumerate(bare) if re.fullmatch(pattern, text)
    )
    return list(dict.fromkeys(found))

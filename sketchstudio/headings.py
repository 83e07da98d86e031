"""The headings that studies give a column, for the roles that more than one reader looks for.

Each list has the most telling first. Its patterns match a heading without case or punctuation.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

NUMBERED = r"(id|ids|uuid|num|number|no|nr|index|idx|code|count|counter|order)"
_KNOWN_BY = r"((public|private|external|anon)?(p?id|uuid|code|key|name)|num|number|no|nr|idx)"
_OF_THE_STUDY = r"(anon|anonymous|anonymi[sz]ed|hashed|unique|study|mturk|prolific|sona)?"

PARTICIPANT = (
    rf"{_OF_THE_STUDY}(participant|subject|subj|sub|sbj|ppt|pp|respondent){_KNOWN_BY}?",
    rf"{_OF_THE_STUDY}pid|sid|ppn|partid|(vp|vpn|proband)(id|nr|code)?|prolific(id)?|sonaid",
    rf"(drawer|sketcher|artist|writer|author|drawnby){_KNOWN_BY}?",
    rf"(child|kid|student|pupil|patient|person|volunteer){_KNOWN_BY}?",
    rf"{_OF_THE_STUDY}(worker|user|player){_KNOWN_BY}?",
)
"""A person."""
RESPONSE = (r"(response|record|study|assignment|submission)(id|uuid)",)
"""A person's row in a survey tool such as Qualtrics or REDCap, or else any row."""
SITTING = (rf"(game|dyad|pair){_KNOWN_BY}?", rf"(session|sess){_KNOWN_BY}?|run(id|uuid)")
"""One sitting of a person or a pair, or else which of everyone's few sittings it was."""
PERSON = (*SITTING, *PARTICIPANT)
OCCASION = (
    rf"(block|visit|wave|day|timepoint|run|cond|condition){NUMBERED}?",
    "redcapeventname|hand|thisrepn",
)
"""Under which a person may do the same trials again."""
TRIAL = (
    rf"trial{NUMBERED}?",
    rf"(round|item|task|page){NUMBERED}?",
    "repetition|rep|attempt",
    rf"test{NUMBERED}?|this(trial)?n|redcaprepeatinstance",
)
"""Which of a person's drawings it is."""
DRAWING = ("keyid", rf"(sketch|drawing|doodle|image|img|sample){NUMBERED}", "filename|fname")
PERHAPS_DRAWING = ("name", "file|filepath|path|imagename", "sketch|drawing", "id|uuid|uid")
"""These may as well number the rows, or name a person."""

OWN_NAME = ("name", "keyid")
OWN_LABEL = ("label", "word", "category", "class")
"""Columns that say nothing beyond the sketch's name and label, and so make no field."""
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
_LABEL_TEXT = re.compile(r"(?!\d+$|.*\.(png|jpe?g|svg|gif|webp|mp4|wav)$)[^<>]{1,60}")


def words_of(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def matching(header: Sequence[str], patterns: Sequence[str]) -> list[int]:
    """The columns with such a heading, whatever its case and punctuation."""
    bare = ["".join(words_of(heading)) for heading in header]
    found = (
        i for pattern in patterns for i, text in enumerate(bare) if re.fullmatch(pattern, text)
    )
    return list(dict.fromkeys(found))


def holds_labels(heading: str, cells: Iterable[Any]) -> bool:
    """Whether a column holds labels.

    Under any heading but the plainest, they are a few words: no file, number or markup.
    """
    are_words = [isinstance(cell, str) and _LABEL_TEXT.fullmatch(cell) for cell in cells]
    return bool(matching([heading], OWN_LABEL) or (are_words and all(are_words)))


def likeliest_label(columns: Sequence[int], varies: Callable[[int], bool]) -> list[int]:
    """The first of these columns, if any. A constant one gives way to one that varies."""
    varying = next(filter(varies, columns), None) if len(columns) > 1 else None
    return list(columns[:1]) if varying is None else [varying]

"""Each kind of value that is merged: its blank, how it reads, and how two edits of it combine."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from sketchstudio.cells import cell_text
from sketchstudio.collection.facts import DISMISSED, PART_LIST, PARTICIPANT
from sketchstudio.collection.merging.lineage import UNKNOWN
from sketchstudio.collection.part_table import with_names
from sketchstudio.collection.ratings import pack_question, unpack_question
from sketchstudio.collection.rows import pack_parts, pack_tags
from sketchstudio.sketch.parts import Piece, parts_from


def same(first: Any, second: Any) -> bool:
    """A table gives as text what another source gave as 5 or as true; all blanks are alike."""
    if first == second:
        return True
    one, other = cell_text(first), cell_text(second)
    is_json = isinstance(first, bytes) or isinstance(second, bytes)
    return one == other or (is_json and {one.lower(), other.lower()} in ({"true"}, {"false"}))


class Kind(NamedTuple):
    noun: str
    blank: Any = None
    shown: Callable[[Any], str] = cell_text
    combined: Callable[[Any, Any, Any], Any] = lambda *_: UNKNOWN
    """Of the base, ours and theirs. `UNKNOWN` where they conflict."""
    source: str | None = None
    """The column that says who gave it, and goes where it goes."""
    settled: Callable[[Any, Any, Any], Any] = lambda _base, chosen, _other: chosen
    """Of the base, the chosen side and the other, whose edits outside the conflict are kept."""
    disputed: Callable[[Any, Any], Any] = lambda value, _other: value
    """As much of one settled value as differs from the other."""


def _tags(base: str, ours: str, theirs: str) -> str:
    before, first, second = (set(json.loads(each)) for each in (base, ours, theirs))
    return pack_tags(list((first & second) | ((first | second) - before)))


def _parts(base: str, ours: str, theirs: str) -> Any:
    """Edits of different strokes combine."""
    merged, other_way = _settled_parts(base, ours, theirs), _settled_parts(base, theirs, ours)
    return merged if _by_stroke(merged) == _by_stroke(other_way) else UNKNOWN


def _settled_parts(base: str, chosen: str, other: str) -> str:
    before, first, second = map(_by_stroke, (base, chosen, other))
    strokes = sorted({*first, *second})
    return _packed(second[n] if first[n] == before[n] else first[n] for n in strokes)


def _disputed_parts(packed: str, other: str) -> str:
    first, second = _by_stroke(packed), _by_stroke(other)
    return _packed(first[n] for n in sorted(first) if first[n] != second[n])


def _packed(strokes: Iterable[set[tuple[str, Any]]]) -> str:
    parts = defaultdict(list)
    for claims in strokes:
        for name, member in sorted(claims, key=lambda claim: Piece.of(claim[1])):
            parts[name].append(member)
    return pack_parts({name: tuple(members) for name, members in parts.items()})


def _by_stroke(packed: str) -> dict[int, set[tuple[str, Any]]]:
    strokes = defaultdict(set)
    for name, members in parts_from(json.loads(packed)).items():
        for member in members:
            strokes[Piece.of(member).stroke].add((name, member))
    return strokes


def _shown_parts(packed: str) -> str:
    def shown(piece: Piece) -> str:
        stretch = "" if piece.is_whole else f" ({piece.start:.0%} to {piece.end:.0%})"
        return f"{piece.stroke + 1}{stretch}"

    return "; ".join(
        f"{name}: {', '.join(shown(Piece.of(member)) for member in members)}"
        for name, members in parts_from(json.loads(packed)).items()
        if name
    )


def _shown_crop(packed: str | None) -> str:
    if not packed:
        return "whole"
    left, top, right, bottom, *turns = json.loads(packed)
    turned = f", turned {90 * turns[0]:.0f}° clockwise" if turns else ""
    return f"{left:.0%} to {right:.0%} across, {top:.0%} to {bottom:.0%} down{turned}"


def _type(_: Any, ours: str | None, theirs: str | None) -> str | None:
    return "text" if ours and theirs else ours or theirs


def _question(base: str | None, ours: str, theirs: str) -> Any:
    """It must take both sides' answers. Only two new wordings conflict."""
    first, second = map(unpack_question, sorted([ours, theirs]))  # the same in either direction
    prompts = {first.prompt, second.prompt} - {json.loads(base)["prompt"] if base else ""}
    if len(prompts) > 1:
        return UNKNOWN
    return pack_question(
        replace(
            first,
            kind=first.kind if first.kind == second.kind else "guess",
            prompt=next(iter(prompts), first.prompt),
            choices=tuple(dict.fromkeys([*first.choices, *second.choices])),
            low=min(first.low, second.low),
            high=max(first.high, second.high),
        )
    )


def _shown_question(packed: str) -> str:
    question = unpack_question(packed)
    return f"{question.prompt} ({question.expected})".strip()


def _part_list(_: Any, ours: str | None, theirs: str | None) -> str:
    """Our parts keep their keys and colours."""
    added = filter(None, json.loads(theirs or "[]"))
    return json.dumps(with_names(json.loads(ours or "[]"), added))


def _shown_participant(packed: str | None) -> str:
    return str(json.loads(packed)[1]) if packed else ""


def _participant(_: Any, ours: str | None, theirs: str | None) -> Any:
    """Both chose the same field if they agree on its token or on its name."""
    if ours and theirs and set(json.loads(ours)) & set(json.loads(theirs)):
        return min(ours, theirs)
    return UNKNOWN


def _either(yes: str, no: str) -> Callable[[Any], str]:
    return lambda value: yes if value else no


OF_SKETCHES = {
    "removed": Kind("removal", UNKNOWN, _either("removed", "kept")),
    "label": Kind("label", source="label_source"),
    "tags": Kind("tag list", "[]", combined=_tags),
    "note": Kind("note", ""),
    "parts": Kind(
        "part set", "{}", _shown_parts, _parts, "parts_source", _settled_parts, _disputed_parts
    ),
    "crop": Kind("crop", None, _shown_crop),
    "excluded": Kind("exclusion", 0, _either("excluded", "included")),
}
OF_FIELDS = {
    "deleted": Kind("field deletion", UNKNOWN, _either("deleted", "kept")),
    "name": Kind("field name"),
    "type": Kind("field type", combined=_type),
    "question": Kind("question", None, _shown_question, _question),
}
CELL = Kind("field value")
RATING = Kind("rating")


def of_facts(kind: str) -> Kind:
    if kind == PARTICIPANT:
        return Kind("participant", None, _shown_participant, _participant)
    if kind == PART_LIST:
        return Kind("part list", combined=_part_list)
    return Kind("dismissed finding" if kind == DISMISSED else kind)

"""The starter collection as a made-up study, so that every view has something to show."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import cycle, product

from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.parts import Piece, assigned
from sketchstudio.sketch.ratings import Question, Rated
from sketchstudio.starter.catalogue import OBJECTS, STARS, perfect_strokes
from sketchstudio.starter.dice import Dice
from sketchstudio.starter.hand import by_hand
from sketchstudio.starter.pens import in_felt_tips

_YOUNGEST, _OLDEST, _OF_EACH_AGE = 2, 11, 4
_TODDLERS_DRAW = {2: (0.05, 0.3), 3: (0.15, 0.55)}  # by age, this share of the strokes
_TODDLERS = range(len(_TODDLERS_DRAW) * _OF_EACH_AGE)
# A stride that shares no factor with their number gives everyone a turn.
_CHILDREN = [len(_TODDLERS) + 13 * turn % 32 for turn in range(32)]
_WITH_PARTS = 4  # of each style, which leaves the rest to be suggested
_UNLABELLED = ("butterfly", "envelope", "sailboat")
_MISLABELLED = {"mushroom": "umbrella", "snowman": "key", "sun": "alarm clock"}
_NEATNESS = Question("scale", "How neat is it? (The starter's ratings are synthetic.)")
_GUESS = Question("guess", "What is this? (The starter's ratings are synthetic.)")
_NOISE = {"synthetic-rater-1": 0.6, "synthetic-rater-2": 0.8, "synthetic-rater-3": 1.8}


def starter_study() -> list[Entry]:
    """The younger a participant, the shakier and slower the hand, and the sooner it stops."""
    study = _rounds(range(1, 9), OBJECTS, _CHILDREN) + _rounds([9], OBJECTS, _TODDLERS)
    spare = {entry.label: entry for entry in _rounds([10], _MISLABELLED, _CHILDREN)}
    note = "Put here on purpose, for the audit to find."
    return [
        *study,
        *_repeated_stars(),
        *(replace(spare[right], label=wrong, note=note) for right, wrong in _MISLABELLED.items()),
        replace(study[0], name=f"{study[0].name} copy", note=note),
        *(replace(entry, label=None) for entry in _rounds(range(11, 16), _UNLABELLED, _CHILDREN)),
    ]


def _rounds(numbers: Iterable[int], things: Iterable[str], people: Iterable[int]) -> list[Entry]:
    """In each round every style of each thing is drawn once, by these people in turn."""
    turns = cycle(people)
    return [
        _drawn_by(next(turns), thing, style, number)
        for number in numbers
        for thing in things
        for style in OBJECTS[thing]
    ]


def _repeated_stars() -> Iterator[Entry]:
    """Six children each draw their own kind of star three times, and steady with practice."""
    turns = product((1, 2, 3), zip(_CHILDREN[:6], cycle(STARS)))
    for number, (repetition, (person, style)) in enumerate(turns, 1):
        entry = _drawn_by(person, "star", style, number, practice=repetition)
        yield replace(entry, fields={**entry.fields, "repetition": repetition})


def _drawn_by(person: int, thing: str, style: str, number: int, practice: int = 1) -> Entry:
    name, age = f"{thing}/{style}-{number}", _YOUNGEST + person // _OF_EACH_AGE
    dice, youth = Dice(f"{name}/{person}"), (_OLDEST - age) / (_OLDEST - _YOUNGEST) / practice
    sketch, names = _attempt(thing, style, age, youth, dice)
    participant = f"synthetic-{person + 1:02}"
    entry = Entry(
        name,
        in_felt_tips(sketch, thing, youth, dice),
        label=thing,
        tags=("synthetic",),
        fields={"age": age, "participant": participant, "synthetic": True, "drawn_as": style},
        ratings=_ratings(thing, youth, dice) if number % 2 else {},  # the rest can be predicted
    )
    if not any(names) or (number > _WITH_PARTS and age not in _TODDLERS_DRAW):
        return entry
    parts = assigned({}, {Piece(index): name for index, name in enumerate(names)})
    return replace(entry, parts=parts, parts_source="synthetic")


def _attempt(
    thing: str, style: str, age: int, youth: float, dice: Dice
) -> tuple[Sketch, tuple[str | None, ...]]:
    """The drawing, and the part that each of its strokes is."""
    strokes, names = zip(*perfect_strokes(thing, style, dice), strict=True)
    if age in _TODDLERS_DRAW:
        finished = max(round(len(strokes) * dice.between(*_TODDLERS_DRAW[age])), 1)
        wobble = 16 * youth**4
    else:
        finished = max(round(len(strokes) * (1 - youth * dice.between(0.1, 0.6))), 3)
        wobble = 1 + 5 * youth**2
    return by_hand(strokes[:finished], dice, wobble=wobble, slowness=1 + youth), names[:finished]


def _ratings(thing: str, youth: float, dice: Dice) -> dict[str, Rated]:
    """Made up from the age, not from the drawing. The third rater is careless."""
    things, neatness, guesses = list(OBJECTS), {}, {}
    mistaken_for = things[dice.count(0, len(things) - 1)]
    for rater, noise in _NOISE.items():
        neatness[rater] = min(max(round(dice.near(4.8 - 3.8 * youth, noise)), 1), 5)
        guesses[rater] = mistaken_for if dice.maybe(0.3 * noise * youth) else thing
    return {
        "synthetic_neatness": Rated(_NEATNESS, neatness),
        "synthetic_guess": Rated(_GUESS, guesses),
    }

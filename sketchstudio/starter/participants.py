"""The starter collection as a made-up study, so that there are fields to filter and compare by."""

from dataclasses import replace

from sketchstudio.sketch import Entry
from sketchstudio.sketch.parts import Piece, assigned
from sketchstudio.sketch.ratings import Question, Rated
from sketchstudio.starter.catalogue import OBJECTS, perfect_strokes, starter_entries
from sketchstudio.starter.dice import Dice
from sketchstudio.starter.hand import by_hand

_YOUNGEST, _OLDEST, _OF_EACH_AGE = 4, 11, 4
_WITH_PARTS = 4  # of each style, which leaves the rest to be suggested
_NEATNESS = Question("scale", "How neat is it? (The starter's ratings are synthetic.)")
_GUESS = Question("guess", "What is this? (The starter's ratings are synthetic.)")
_NOISE = {"synthetic-rater-1": 0.6, "synthetic-rater-2": 0.8, "synthetic-rater-3": 1.8}


def starter_study() -> list[Entry]:
    """The younger a participant, the shakier and slower the hand, and the sooner it stops."""
    people = (_OLDEST - _YOUNGEST + 1) * _OF_EACH_AGE
    # A stride that shares no factor with their number gives everyone a turn.
    return [_drawn_by(13 * n % people, entry) for n, entry in enumerate(starter_entries())]


def _drawn_by(person: int, entry: Entry) -> Entry:
    age, dice = _YOUNGEST + person // _OF_EACH_AGE, Dice(f"{entry.name}/{person}")
    youth = (_OLDEST - age) / (_OLDEST - _YOUNGEST)
    drawn = perfect_strokes(str(entry.label), entry.fields["drawn_as"], dice)
    strokes, names = zip(*drawn, strict=True)
    finished = max(round(len(strokes) * (1 - youth * dice.between(0.1, 0.5))), 3)
    sketch = by_hand(strokes[:finished], dice, wobble=1 + 3 * youth**2, slowness=1 + youth)
    fields = {"age": age, "participant": f"synthetic-{person + 1:02}", **entry.fields}
    entry = replace(entry, sketch=sketch, fields=fields, ratings=_ratings(entry, youth, dice))
    if not any(names) or int(entry.name.rpartition("-")[2]) > _WITH_PARTS:
        return entry
    parts = assigned({}, {Piece(index): name for index, name in enumerate(names[:finished])})
    return replace(entry, parts=parts, parts_source="synthetic")


def _ratings(entry: Entry, youth: float, dice: Dice) -> dict[str, Rated]:
    """Made up from the age, not from the drawing. The third rater is careless."""
    things, neatness, guesses = list(OBJECTS), {}, {}
    mistaken_for = things[dice.count(0, len(things) - 1)]
    for rater, noise in _NOISE.items():
        neatness[rater] = min(max(round(dice.near(4.8 - 3.4 * youth, noise)), 1), 5)
        guesses[rater] = mistaken_for if dice.maybe(0.3 * noise * youth) else str(entry.label)
    return {
        "synthetic_neatness": Rated(_NEATNESS, neatness),
        "synthetic_guess": Rated(_GUESS, guesses),
    }

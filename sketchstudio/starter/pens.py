"""Give a drawing felt tips, a page, and pauses to swap pens or to think."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sketchstudio.sketch import Sketch
from sketchstudio.sketch.medium import Box, Medium, Pen
from sketchstudio.starter.dice import Dice
from sketchstudio.starter.hand import CANVAS_SIZE

_PAGE = Box(0, 0, CANVAS_SIZE, CANVAS_SIZE)
_RED, _AMBER, _GREEN, _BROWN = "#c93a42", "#d47c00", "#28834a", "#80502c"
_FAVOURITES = ("#2563bd", "#7347b5", "#127c86")  # blue, violet and teal, for any other thing
_UPPER_AND_LOWER = {
    **dict.fromkeys(("cat", "star", "sun"), (_AMBER, _AMBER)),
    **dict.fromkeys(("house", "mushroom", "sailboat"), (_RED, _BROWN)),
    "flower with stem": (_RED, _GREEN),
    "tree": (_GREEN, _BROWN),
}


def in_felt_tips(sketch: Sketch, thing: str, youth: float, dice: Dice) -> Sketch:
    """The younger the child, the thicker the pens and the longer the pauses."""
    favourite = _FAVOURITES[dice.count(0, len(_FAVOURITES) - 1)]
    upper, lower = _UPPER_AND_LOWER.get(thing, (favourite, favourite))
    ys, counts = sketch.points[:, 1], sketch.ends - sketch.starts
    is_low = np.add.reduceat(ys, sketch.starts) / counts > ys.min() + 0.6 * np.ptp(ys)
    width = round(8 + 5 * youth)
    pens = tuple(Pen(lower if low else upper, width) for low in is_low.tolist())
    thinking = dice.count(0, len(pens) - 2)  # the stroke after which the child stops to look
    stops = [old != new or i == thinking for i, (old, new) in enumerate(pairwise(pens))]
    pauses = [round(dice.near(1500 + 3000 * youth, 500)) if stop else 0 for stop in stops]
    delays = np.cumsum([0, *pauses]).repeat(counts)
    return replace(sketch, times=sketch.times + delays, medium=Medium(pens, _PAGE))

"""Which objects the starter collection holds, and in which styles."""

from collections.abc import Callable, Iterator, Mapping

from sketchstudio.sketch import Entry, Sketch
from sketchstudio.starter import animals, household, nature, outdoors
from sketchstudio.starter.dice import Dice
from sketchstudio.starter.hand import by_hand
from sketchstudio.starter.shapes import Drawing, Stroke

OBJECTS: Mapping[str, Mapping[str, Callable[[Dice], Drawing]]] = {
    "alarm clock": {"bells": household.clock_bells, "digital": household.clock_digital},
    "bicycle": {"diamond": outdoors.bicycle_diamond, "city": outdoors.bicycle_city},
    "butterfly": {"open": animals.butterfly_open, "side": animals.butterfly_side},
    "cat": {"face": animals.cat_face, "sitting": animals.cat_sitting, "side": animals.cat_side},
    "envelope": {"closed": household.envelope_closed, "open": household.envelope_open},
    "fish": {"simple": animals.fish_simple, "tropical": animals.fish_tropical},
    "flower with stem": {"daisy": nature.flower_daisy, "tulip": nature.flower_tulip},
    "house": {"front": outdoors.house_front, "perspective": outdoors.house_perspective},
    "key": {"modern": household.key_modern, "antique": household.key_antique},
    "mug": {"straight": household.mug_straight, "round": household.mug_round},
    "mushroom": {"spotted": nature.mushroom_spotted, "gilled": nature.mushroom_gilled},
    "sailboat": {"sloop": outdoors.sailboat_sloop, "dinghy": outdoors.sailboat_dinghy},
    "snowman": {"top-hat": outdoors.snowman_top_hat, "scarf": outdoors.snowman_scarf},
    "sun": {"rays": nature.sun_rays, "spiky": nature.sun_spiky},
    "tree": {"leafy": nature.tree_leafy, "fir": nature.tree_fir, "bare": nature.tree_bare},
    "umbrella": {"upright": household.umbrella_upright, "tilted": household.umbrella_tilted},
}
"""By TU-Berlin category name, then by style: a function that yields strokes in drawing order."""
STARS = {"crossed": nature.star_crossed, "outline": nature.star_outline}
"""Kept apart, as TU-Berlin has no stars."""


def draw(category: str, style: str, seed: int = 0) -> Sketch:
    """One timed drawing, the same for the same arguments."""
    dice = Dice(f"{category}/{style}/{seed}")
    return by_hand((stroke for stroke, _ in perfect_strokes(category, style, dice)), dice)


def perfect_strokes(category: str, style: str, dice: Dice) -> Iterator[tuple[Stroke, str | None]]:
    """Each with its part's name, for the objects that name their parts."""
    part = None
    for each in {**OBJECTS, "star": STARS}[category][style](dice):
        if isinstance(each, str):
            part = each
        else:
            yield each, part


def starter_entries(per_style: int = 8) -> list[Entry]:
    """Every object in every style. `house/front-3` is `draw("house", "front", 3)`."""
    return [
        Entry(
            f"{category}/{style}-{seed}",
            draw(category, style, seed),
            label=category,
            tags=("synthetic",),
            fields={"synthetic": True, "drawn_as": style},
        )
        # A round at a time, so that a grid in this order opens on a variety of objects.
        for seed in range(1, per_style + 1)
        for category, styles in OBJECTS.items()
        for style in styles
    ]

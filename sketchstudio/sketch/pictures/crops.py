"""The arithmetic of a crop, which keeps a box of a picture and then turns it by quarter turns."""

from collections.abc import Sequence

from sketchstudio.sketch.pictures import Crop

WHOLE = (0.0, 0.0, 1.0, 1.0)


def crop_of(box: Sequence[float] | None, turns: int = 0) -> Crop | None:
    """The one spelling of a crop: None if it changes nothing, and no fifth number for no turn."""
    edges = tuple(map(float, box or WHOLE))
    if turns % 4:
        return (*edges, turns % 4)
    return None if edges == WHOLE else edges


def box_of(crop: Crop | None) -> Crop:
    return crop[:4] if crop else WHOLE


def turns_of(crop: Crop | None) -> int:
    """Clockwise, from 0 to 3."""
    return int(crop[4]) if crop and len(crop) > 4 else 0


def turned_box(box: Sequence[float], turns: int) -> Crop:
    """Where a box lies once its picture has been turned clockwise."""
    left, top, right, bottom = box
    for _ in range(turns % 4):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    return left, top, right, bottom

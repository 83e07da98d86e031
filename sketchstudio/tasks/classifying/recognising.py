"""What a model makes of one drawing, in a collection's own words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sketchstudio.errors import StudioError
from sketchstudio.models.recogniser import Recogniser, Recognition
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.ink import NO_LINES, has_ink
from sketchstudio.tasks.training import load_recogniser


class Vocabulary(NamedTuple):
    """A collection's categories. Guesses are spelled like them."""

    labels: tuple[str, ...] = ()
    only: bool = False
    """Guesses are limited to them."""


def recognise(model: str, sketch: Sketch, vocabulary: Vocabulary) -> Recognition:
    return _adapted(load_recogniser(model), vocabulary).recognise([inked(sketch)])[0]


def inked(sketch: Sketch) -> Sketch:
    """The sketch, unless there is nothing in it to guess from."""
    if not has_ink(sketch):
        raise StudioError(NO_LINES)
    return sketch


def known_categories(model: str, vocabulary: Vocabulary) -> Sequence[str]:
    return sorted(_adapted(load_recogniser(model), vocabulary).categories, key=str.casefold)


@lru_cache(maxsize=4)
def _adapted(recogniser: Recogniser, vocabulary: Vocabulary) -> Recogniser:
    if not vocabulary.only:
        return recogniser.spelled_like(vocabulary.labels)
    known = list(recogniser.knows(vocabulary.labels))
    if len(known) < 2:
        raise StudioError(
            f"{recogniser.title} knows fewer than two of this collection's categories"
        )
    return recogniser.among(known)

"""The `compare` and `effect` commands."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import Annotated, Any

from typer import Option

from sketchstudio.cli.command import command
from sketchstudio.cli.options import Bins, Width
from sketchstudio.tasks import comparing

_MEASURE = "Any field, or recognisability. Text gives each value's share."
_UNIT = 'What is independent. By default the participant; "" is each sketch.'
_SHARED_OPTIONS: dict[str, Any] = {
    "unit": Annotated[str | None, Option(metavar="FIELD", help=_UNIT)],
    "bins": Bins,
    "width": Width,
    "features": Annotated[str | None, Option(metavar="NAME", help="For recognisability.")],
}


@command(
    comparing.compare,
    measure=Annotated[str, Option(metavar="FIELD", help=_MEASURE)],
    by=Annotated[str | None, Option(metavar="FIELD", help="What makes the groups.")],
    colour=Annotated[
        str | None, Option("--colour", "--color", metavar="FIELD", help="Splits each group.")
    ],
    **_SHARED_OPTIONS,
    draws={},
)
def compare(frame: Any) -> Iterable[str]:
    """Each group's mean of a measure, with a 95% interval."""
    return starmap(frame.comparison.describe, frame.comparison.cells)


@command(
    comparing.effect,
    measure=Annotated[str, Option(metavar="FIELD", help="A number, yes/no or recognisability.")],
    by=Annotated[str, Option(metavar="FIELD", help="A number for a slope, or else groups.")],
    adjust=Annotated[
        list[str] | None, Option(metavar="FIELD", help="Held constant. May be repeated.")
    ],
    baseline=Annotated[
        str | None, Option(metavar="VALUE", help="The group that the others are compared with.")
    ],
    **_SHARED_OPTIONS,
    draws={},
)
def effect(found: comparing.Effect) -> Iterator[object]:
    """A slope, or each group's difference from a baseline, with a 95% interval and p."""
    if len(found.terms) > 1:
        yield from (f"{each.term}: {found.numbers(each)}" for each in found.terms)
    yield found

"""The `predict`, `similarity` and `between` commands."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import StrongFeatures
from sketchstudio.cli.options import Bins, Group, Width
from sketchstudio.result import Result
from sketchstudio.tasks import scores

_Within = Annotated[
    list[str] | None, Option(metavar="FIELD", help="Compare only where it is equal. May repeat.")
]
_Unit = Annotated[
    str | None,
    Option(metavar="FIELD", help='Whose a sketch is. By default the participant; "" is none.'),
]


@command(
    scores.predict,
    field=Annotated[str, Argument(metavar="FIELD")],
    group=Group,
    features=StrongFeatures,
    draws={},
)
def predict(found: Result) -> Iterator[object]:
    """Learn a number from the sketches that have it, and store FIELD.predicted for all."""
    yield found


@command(
    scores.similarity,
    to=Annotated[
        list[str] | None, Option(metavar="CONDITION", help="The references. By default all.")
    ],
    previous=Annotated[
        str | None, Option(metavar="FIELD", help="Compare with the one before, in this order.")
    ],
    within=_Within,
    name=Annotated[str, Option(help="Of the field that is stored.")],
    unit=_Unit,
    features=StrongFeatures,
)
def similarity(found: Result) -> Iterator[object]:
    """Store each sketch's similarity to the mean of others, or to the one before it."""
    yield found


@command(
    scores.similarity_between,
    by=Annotated[str, Option(metavar="FIELD", help="What makes the groups.")],
    within=_Within,
    unit=_Unit,
    bins=Bins,
    width=Width,
    features=StrongFeatures,
    draws={},
)
def between(found: Result) -> Iterable[str]:
    """The mean similarity between the sketches of every two groups, and within each."""
    return map("{group} with {other}: {similarity:.3f}".format_map, found.records())

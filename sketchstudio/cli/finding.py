"""Commands that find sketches by likeness."""

from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import QuickFeatures
from sketchstudio.cli.options import flag
from sketchstudio.result import Result
from sketchstudio.tasks import exploring


@command(
    exploring.search, words=Annotated[str, Argument(help='Such as "bear standing up".')], top=int
)
def search(found: Result) -> Iterable[str]:
    """Find sketches by words, with SigLIP 2."""
    return map("{name}".format_map, found.records())


@command(
    exploring.similar,
    name=Annotated[str, Argument(help="A sketch's name in the collection.")],
    top=int,
    features=QuickFeatures,
)
def similar(found: Result) -> Iterable[str]:
    """List the sketches most like one of them."""
    return map("{similarity:6.3f}  {name}".format_map, found.records())


@command(
    exploring.make_map,
    features=QuickFeatures,
    anew=flag("--anew", "Lay it out again, rather than add to the saved map."),
    draws={
        "colour": Annotated[
            str | None,
            Option(
                "--colour", "--color", metavar="FIELD", help="Colours the figure. Default: label."
            ),
        ]
    },
)
def map_(layout: Result) -> Iterable[str]:
    """Lay the sketches out in two dimensions, with like near like."""
    return map("{x:8.4f} {y:8.4f}  {name}".format_map, layout.records())

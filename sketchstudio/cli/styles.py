"""The `styles` command."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from typer import Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import StyleFeatures
from sketchstudio.tasks.styles import Aspect, CategoryStyles
from sketchstudio.tasks.styles import styles as find_styles


@command(
    find_styles,
    category=Annotated[str | None, Option(help="Only this category.")],
    by=Annotated[
        Aspect | None,
        Option(help="Drawing is how it was drawn. Default: kind, or pose if there is one kind."),
    ],
    features=StyleFeatures,
    draws={},
)
def styles(found: Mapping[str, CategoryStyles]) -> Iterable[object]:
    """Cluster each category into the ways it is drawn."""
    return found.values()

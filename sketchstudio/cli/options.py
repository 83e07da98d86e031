"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
WhereOption = Annotated[
    list[str] | None,
    Option("--where", help='Only sketches with "age>=6" or "label=cat,dog". Repeat for and.'),
]
CollectionFile = Annotated[Path, Argument(metavar="X.sketches", show_default=False)]
Sources = Annotated[list[Path], Argument(metavar="SOURCE...", help="Files, folders or zips.")]
Group = Annotated[
    str | None,
    Option(
        metavar="FIELD", help='Keep equal values in one fold. Default: the participant; "": none.'
    ),
]
Dask = Annotated[str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A parameter, such as C=3.")
]
Bins = Annotated[bool, Option(help="Cut numbers and dates with many values into bands.")]
Width = Annotated[float | None, Option(metavar="N", help="How wide a number's bands are.")]


def flag(name: str, about: str) -> Any:
    """An option that is off unless given, and has no --no- form."""
    return Annotated[bool, Option(name, help=about)]

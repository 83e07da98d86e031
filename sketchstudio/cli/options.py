"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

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


def parsed_settings(settings: list[str] | None) -> dict[str, str]:
    return {key: value for key, _, value in (each.partition("=") for each in settings or [])}

"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.features.catalogue import FEATURES
from sketchstudio.tasks.seen import LARGE_COLLECTION

AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
WhereOption = Annotated[
    list[str] | None,
    Option("--where", help='Only sketches with "age>=6" or "label=cat,dog". Repeat for and.'),
]
CollectionFile = Annotated[Path, Argument(metavar="X.sketches", show_default=False)]
Sources = Annotated[list[Path], Argument(metavar="SOURCE...", help="Files, folders or zips.")]
Dask = Annotated[str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A parameter, such as C=3.")
]

_NAMES = f"One of {', '.join(FEATURES)}"
_ANY = f"{_NAMES}, or an .npz file of names and vectors."
_LEARNED = f"Default: network, or fast past {LARGE_COLLECTION:,} sketches"
Features = Annotated[str, Option(help=_ANY)]
ComputedFeatures = Annotated[str | None, Option(help=f"{_NAMES}. {_LEARNED}.")]
LearnedFeatures = Annotated[str | None, Option(help=f"{_ANY} {_LEARNED}.")]
BestFeatures = Annotated[
    str | None, Option(help=f"{_ANY} {_LEARNED}; hog-bof on sketches the network saw.")
]


def parsed_settings(settings: list[str] | None) -> dict[str, str]:
    return {key: value for key, _, value in (each.partition("=") for each in settings or [])}

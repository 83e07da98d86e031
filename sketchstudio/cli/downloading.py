"""The `get` command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from sketchstudio.cli.importing import INTO
from sketchstudio.cli.options import AsJson
from sketchstudio.cli.output import report, watching
from sketchstudio.tasks import importing


def get(
    what: Literal["tu-berlin", "quickdraw", "siglip"],
    into: Annotated[Path | None, INTO] = None,
    category: Annotated[list[str] | None, Option(help="quickdraw: repeat for more.")] = None,
    first: Annotated[int, Option(help="quickdraw: how many of each.")] = 200,
    raw: Annotated[bool, Option("--raw", help="quickdraw: with pen timing.")] = False,
    folder: Annotated[Path | None, Option(help="siglip: use this copy instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download TU-Berlin (50 MB), part of Quick, Draw!, or SigLIP 2 (1.5 GB)."""
    with watching() as progress:
        found = importing.get(
            what, into, category=category, first=first, raw=raw, folder=folder, progress=progress
        )
    report(found, as_json)

"""Commands that write sketches, tables and vectors for other programs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.command import command
from sketchstudio.cli.options import flag
from sketchstudio.result import Result
from sketchstudio.tasks import exporting

_Target = Annotated[Path, Argument(metavar="OUT")]


@command(
    exporting.convert,
    source=Annotated[Path, Argument(metavar="IN")],
    target=_Target,
    ink=flag("--ink", "Write what the models see, black on white, as a .png."),
)
def convert(written: Result) -> Iterator[object]:
    """Write a sketch as .svg, .ndjson, .png or an animated .gif."""
    yield written


@command(
    exporting.export,
    target=_Target,
    category=Annotated[str | None, Option(help="Only this category.")],
    tag=Annotated[str | None, Option(help="Only sketches with this tag.")],
    clean=flag("--clean", "Leave out excluded sketches."),
    png=flag("--png", "Fill folders with PNG, not SVG."),
    size=Annotated[int | None, Option(metavar="N", help="PNG squares of N pixels.")],
    by=Annotated[
        str | None, Option(metavar="FIELD", help="Folders for each value, as in split/label/.")
    ],
    stroke3=flag("--stroke3", "An .npz of sketch-rnn's train, valid and test."),
    drawings=flag("--drawings", "A .parquet table with the drawings."),
    strokes=flag("--strokes", "A table with one row per stroke, and its part."),
    features=Annotated[str | None, Option(help="Which vectors an .npz gets.")],
    ratings=flag("--ratings", "A table with a row for each sketch and rater."),
)
def export(written: Result) -> Iterator[str]:
    """Write a table (.csv, .xlsx, .parquet), vectors (.npz), or .ndjson, .zip or a folder."""
    yield written.method.removesuffix(".")

"""The `import` and `get` commands."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.cli.command import command
from sketchstudio.cli.options import Sources, flag
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.drawing_tables import ROLES
from sketchstudio.formats.format import TimeUnit
from sketchstudio.progress import Progress
from sketchstudio.result import Result
from sketchstudio.tasks import importing

_INTO = Option("--into", metavar="X.sketches", help="The collection, made if it is not there.")
_COLUMN = Option(
    metavar="ROLE=NAME",
    help=f"A table's column for one of {', '.join(ROLES)}."
    " Repeat for more; name=A,B joins columns; x=1 is the first column.",
)
_PATTERN = Option(help='Fields in paths, as in "{label}_age{age}" or "{split}/{label}/{}".')


def _import(
    sources: list[Path], into: Path, progress: Progress, y_up: bool = False, **options: Any
) -> Result:
    """A mistake in the options makes no collection."""
    if not any(source.exists() for source in sources):
        raise StudioError("\n".join(f"{source}: no such file" for source in sources))
    importing.read_options(
        options.get("column"), pattern=options.get("pattern"), encoding=options.get("encoding")
    )
    with Collection(into, create=True) as collection:
        return importing.import_sources(
            collection, sources, y_up=y_up, **options, progress=progress
        )


@command(
    _import,
    sources=Sources,
    into=Annotated[Path, _INTO],
    label=Annotated[str | None, Option(help='One label for all; "" for none.')],
    first=Annotated[int | None, Option(help="Only this many of each category.")],
    column=Annotated[list[str] | None, _COLUMN],
    pattern=Annotated[str | None, _PATTERN],
    encoding=Annotated[str | None, Option(help="Of text tables, such as mac-roman.")],
    y_up=flag("--y-up", "y points up, as in PsychoPy."),
    time_unit=Annotated[TimeUnit | None, Option(help="What a table's clock counts.")],
    dates=Annotated[DateOrder | None, Option(help="For dates such as 03/04/2024.")],
    decimal=Annotated[DecimalMark | None, Option(help="For numbers such as 1,234.")],
)
def import_(report: Result) -> Iterator[object]:
    """Copy sketches into a collection."""
    yield report


@command(
    importing.get,
    what=Literal["tu-berlin", "quickdraw", "siglip"],
    into=Annotated[Path | None, _INTO],
    category=Annotated[list[str] | None, Option(help="quickdraw: repeat for more.")],
    first=Annotated[int, Option(help="quickdraw: how many of each.")],
    raw=flag("--raw", "quickdraw: with pen timing."),
    folder=Annotated[Path | None, Option(help="siglip: use this copy instead.")],
)
def get(report: Result) -> Iterator[object]:
    """Download TU-Berlin (50 MB), part of Quick, Draw!, or SigLIP 2 (1.5 GB)."""
    yield report

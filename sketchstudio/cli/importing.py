"""The `import` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.cli.options import AsJson, Sources
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats.drawing_tables import ROLES
from sketchstudio.formats.format import TimeUnit
from sketchstudio.tasks.importing import import_sources, read_options

INTO = Option("--into", metavar="X.sketches", help="The collection, made if it is not there.")
_COLUMN = Option(
    metavar="ROLE=NAME",
    help=f"A table's column for one of {', '.join(ROLES)}."
    " Repeat for more; name=A,B joins columns; x=1 is the first column.",
)
_PATTERN = Option(help='Fields in paths, as in "{label}_age{age}" or "{split}/{label}/{}".')


def import_(
    sources: Sources,
    into: Annotated[Path, INTO],
    label: Annotated[str | None, Option(help='One label for all; "" for none.')] = None,
    first: Annotated[int | None, Option(help="Only this many of each category.")] = None,
    column: Annotated[list[str] | None, _COLUMN] = None,
    pattern: Annotated[str | None, _PATTERN] = None,
    encoding: Annotated[str | None, Option(help="Of text tables, such as mac-roman.")] = None,
    y_up: Annotated[bool, Option("--y-up", help="y points up, as in PsychoPy.")] = False,
    time_unit: Annotated[TimeUnit | None, Option(help="What a table's clock counts.")] = None,
    dates: Annotated[DateOrder | None, Option(help="For dates such as 03/04/2024.")] = None,
    decimal: Annotated[DecimalMark | None, Option(help="For numbers such as 1,234.")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy sketches into a collection."""
    if not any(source.exists() for source in sources):
        raise StudioError("\n".join(f"{source}: no such file" for source in sources))
    read_options(column, pattern=pattern, encoding=encoding)  # a mistake makes no collection
    with Collection(into, create=True) as collection, watching() as progress:
        found = import_sources(
            collection,
            sources,
            columns=column or None,
            pattern=pattern,
            encoding=encoding,
            y_up=y_up,
            time_unit=time_unit,
            dates=dates,
            decimal=decimal,
            label=label,
            first=first,
            progress=progress,
        )
    report(found, as_json)

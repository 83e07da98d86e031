"""The `import` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.options import AsJson, Sources
from sketchstudio.cli.output import fail_on, report, watching
from sketchstudio.collection import Collection
from sketchstudio.formats.drawing_tables import ROLES
from sketchstudio.tasks.importing import import_sources, read_options

INTO = Option("--into", metavar="X.sketches", help="The collection, made if it is not there.")
_COLUMN = Option(
    metavar="ROLE=NAME",
    help=f"A table's column for one of {', '.join(ROLES)}."
    " Repeat for more; name=A,B joins columns.",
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
    as_json: AsJson = False,
) -> None:
    """Copy sketches into a collection."""
    if not any(source.exists() for source in sources):
        fail_on([f"{source}: no such file" for source in sources])
    read_options(column or None, pattern, encoding)  # a mistake in them makes no collection
    with Collection(into, create=True) as collection, watching() as progress:
        found = import_sources(
            collection,
            sources,
            columns=column or None,
            pattern=pattern,
            encoding=encoding,
            label=label,
            first=first,
            progress=progress,
        )
    report(found, as_json)

"""The `annotate` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import annotating


def annotate(
    file: CollectionFile,
    table: Annotated[Path, Argument(metavar="TABLE")],
    key: Annotated[
        list[str] | None,
        Option(metavar="COLUMN[=FIELD]", help="Match rows by this column, not by name."),
    ] = None,
    rater: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of raters. The others are their ratings."),
    ] = None,
    raters: Annotated[
        str | None,
        Option(metavar="A,B,C", help="Columns that each hold one rater's answers to --question."),
    ] = None,
    question: Annotated[
        str | None,
        Option(help="What a wide table rates. With --rater, each other column is a sketch."),
    ] = None,
    dates: Annotated[DateOrder | None, Option(help="How to read 01/02/2024.")] = None,
    decimal: Annotated[DecimalMark | None, Option(help="The decimal mark, for 1,234.")] = None,
    encoding: Annotated[str | None, Option(help="Of a table that is not Unicode.")] = None,
    first_stroke: Annotated[
        int | None, Option(min=0, max=1, help="The first stroke's number, in a table of parts.")
    ] = None,
    newer: Annotated[
        annotating.Newer | None,
        Option(help="What to do with edits that the table would change back."),
    ] = None,
    clear_blank: Annotated[
        bool, Option("--clear-blank", help="Let a blank cell erase what is there.")
    ] = False,
    preview: Annotated[
        bool, Option("--preview", help="List what would change, and change nothing.")
    ] = False,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Join a table: its columns become labels, tags, notes and fields, or ratings or parts."""
    with Collection(file) as collection, watching() as progress:
        result = annotating.annotate(
            collection,
            table,
            key=key,
            rater=rater,
            raters=raters,
            question=question,
            where=where,
            dates=dates,
            decimal=decimal,
            first_stroke=first_stroke,
            newer=newer,
            preview=preview,
            encoding=encoding,
            clear_blank=clear_blank,
            progress=progress,
        )
    for change in result.changes if preview and not as_json else ():
        print(f"{change.name}: {change.field}: “{change.before}” becomes “{change.after}”")
    report(result, as_json)

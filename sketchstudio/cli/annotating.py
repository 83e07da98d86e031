"""The `annotate` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cells import DateOrder, DecimalMark
from sketchstudio.cli.command import command
from sketchstudio.cli.options import flag
from sketchstudio.tasks import annotating


@command(
    annotating.annotate,
    table=Annotated[Path, Argument(metavar="TABLE")],
    key=Annotated[
        list[str] | None,
        Option(metavar="COLUMN[=FIELD]", help="Match rows by this column, not by name."),
    ],
    rater=Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of raters. The others are their ratings."),
    ],
    raters=Annotated[
        str | None,
        Option(metavar="A,B,C", help="Columns that each hold one rater's answers to --question."),
    ],
    question=Annotated[
        str | None,
        Option(help="What a wide table rates. With --rater, each other column is a sketch."),
    ],
    dates=Annotated[DateOrder | None, Option(help="How to read 01/02/2024.")],
    decimal=Annotated[DecimalMark | None, Option(help="The decimal mark, for 1,234.")],
    encoding=Annotated[str | None, Option(help="Of a table that is not Unicode.")],
    first_stroke=Annotated[
        int | None, Option(min=0, max=1, help="The first stroke's number, in a table of parts.")
    ],
    newer=Annotated[
        annotating.Newer | None,
        Option(help="What to do with edits that are newer than the table."),
    ],
    clear_blank=flag("--clear-blank", "Let a blank cell erase what is there."),
    preview=flag("--preview", "List what would change, and change nothing."),
)
def annotate(report: annotating.AnnotateReport) -> Iterator[object]:
    """Join a table: its columns become labels, tags, notes and fields, or ratings or parts."""
    for change in report.changes if report.preview else ():
        yield f"{change.name}: {change.field}: “{change.before}” becomes “{change.after}”"
    yield report

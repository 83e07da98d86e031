"""The `annotate` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, fail_on, to_stderr, watching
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
    encoding: Annotated[str | None, Option(help="Of a table that is not Unicode.")] = None,
    clear_blank: Annotated[
        bool, Option("--clear-blank", help="Let a blank cell erase what is there.")
    ] = False,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Join a table: its columns become labels, tags, notes and fields, or ratings or parts."""
    with Collection(file) as collection, watching() as progress:
        report = annotating.annotate(
            collection,
            table,
            key=key,
            rater=rater,
            where=where,
            encoding=encoding,
            clear_blank=clear_blank,
            progress=progress,
        )
    for note in report.notes:
        to_stderr(note)
    record = {"matched": report.matched, "changed": report.changed, "unknown": len(report.problems)}
    emit(as_json, record, str(report))
    fail_on(report.problems)

"""The `import` command, and how any import is reported."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.options import AsJson, Sources
from sketchstudio.cli.output import emit, fail_on, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.formats import Notice
from sketchstudio.formats.drawing_tables import ROLES
from sketchstudio.tasks.importing import ImportReport, import_sources, read_options

INTO = Option("--into", metavar="X.sketches", help="The collection, made if it is not there.")
_COLUMN = Option(
    metavar="ROLE=NAME",
    help=f"A table's column for one of {', '.join(ROLES)}."
    " Repeat for more; name=A,B joins columns.",
)
_PATTERN = Option(help='Fields in paths, as in "{label}_age{age}" or "{split}/{label}/{}".')
_MOST_NOTICES = 20


def import_(
    sources: Sources,
    into: Annotated[Path, INTO],
    label: Annotated[str | None, Option(help='One label for all; "" for none.')] = None,
    first: Annotated[int | None, Option(min=1, help="Only this many of each category.")] = None,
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
        report = import_sources(
            collection,
            sources,
            columns=column or None,
            pattern=pattern,
            encoding=encoding,
            label=label,
            per_category=first,
            progress=progress,
        )
        if report.added and label is None and not collection.overview().categories:
            to_stderr(
                "They are unlabelled: categories come from the folders inside a source,"
                ' --pattern "{label}_{}" or --column label=NAME.'
            )
    report_import(report, as_json)


def report_import(report: ImportReport, as_json: bool) -> None:
    _tell(report.notes, "", report.noted)
    _tell(report.skipped_files, "Skipped ", report.skipped)
    counts = ("added", "already_there", "unreadable", "skipped", "moved", "redrawn")
    emit(as_json, {name: getattr(report, name) for name in counts}, str(report))
    fail_on(report.problems)


def _tell(notices: Sequence[Notice], prefix: str, total: int) -> None:
    """Every file is named, but a reason that very many share is given once."""
    by_reason: dict[str, list[Notice]] = {}
    for notice in notices:
        by_reason.setdefault(notice.reason, []).append(notice)
    for reason, alike in by_reason.items():
        if len(alike) > _MOST_NOTICES:
            names = ", ".join(notice.name for notice in alike)
            to_stderr(f"{prefix}{Notice(f'{len(alike):,} files', f'{reason}: {names}')}")
        else:
            for notice in alike:
                to_stderr(f"{prefix}{notice}")
    if total > len(notices):
        to_stderr(f"{prefix}{total - len(notices):,} more")

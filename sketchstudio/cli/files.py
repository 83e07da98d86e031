"""Commands that move sketches and annotations in and out."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.output import (
    AsJson,
    CollectionFile,
    Sources,
    complain,
    emit,
    fail_on,
    watching,
)
from sketchstudio.collection import Collection, Query
from sketchstudio.errors import StudioError
from sketchstudio.features import semantic
from sketchstudio.tasks import annotating, converting, downloads, exporting
from sketchstudio.tasks.importing import ImportReport, import_sources
from sketchstudio.wording import count

_INTO = Option("--into", metavar="X.sketches", help="The collection, made if it is not there.")


class Download(StrEnum):
    TU_BERLIN = "tu-berlin"
    QUICKDRAW = "quickdraw"
    SIGLIP = "siglip"


def import_(
    sources: Sources,
    into: Annotated[Path, _INTO],
    label: Annotated[str | None, Option(help='One label for all; "" for none.')] = None,
    first: Annotated[int | None, Option(min=1, help="Only this many of each category.")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy sketches into a collection."""
    if not any(source.exists() for source in sources):
        fail_on([f"{source}: no such file" for source in sources])
    with Collection(into, create=True) as collection, watching() as progress:
        report = import_sources(
            collection, sources, label=label, per_category=first, progress=progress
        )
        if report.added and label is None and not collection.overview().categories:
            complain("They are unlabelled: categories come from the folders inside a source.")
    _report_import(report, as_json)


def info(file: CollectionFile, as_json: AsJson = False) -> None:
    """Count what a collection holds."""
    with Collection(file) as collection:
        overview = collection.overview()
        counts = {
            "sketches": overview.sketches,
            "categories": len(overview.categories),
            "with_strokes": len(collection.ids(Query(states=("with strokes",)))),
            "unlabelled": overview.unlabelled,
            "excluded": len(collection.ids(Query(states=("excluded",)))),
        }
    emit(as_json, counts, "\n".join(f"{k.replace('_', ' '):14}{n:>11,}" for k, n in counts.items()))


def convert(
    source: Annotated[Path, Argument(metavar="IN")],
    target: Annotated[Path, Argument(metavar="OUT")],
    ink: Annotated[
        bool, Option("--ink", help="Write what the models see, black on white, as a .png.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a sketch as .svg, .ndjson, .png or an animated .gif."""
    with watching() as progress:
        problems = converting.convert(source, target, progress, as_ink=ink, notify=complain)
    emit(as_json, {"written": str(target)}, f"Wrote {target}")
    fail_on(problems)


def annotate(
    file: CollectionFile,
    table: Annotated[Path, Argument(metavar="TABLE.csv")],
    clear_blank: Annotated[
        bool, Option("--clear-blank", help="Let a blank cell erase what is there.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Apply a table with the columns name and any of label, tags and note."""
    with Collection(file) as collection:
        report = annotating.annotate(collection, table, clear_blank=clear_blank)
    record = {"matched": report.matched, "unknown": len(report.problems)}
    emit(as_json, record, f"Annotated {count(report.matched, 'sketch')}")
    fail_on(report.problems)


def export(
    file: CollectionFile,
    target: Annotated[Path, Argument(metavar="OUT")],
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    tag: Annotated[str | None, Option(help="Only sketches with this tag.")] = None,
    clean: Annotated[bool, Option("--clean", help="Leave out excluded sketches.")] = False,
    png: Annotated[bool, Option("--png", help="Fill folders with PNG, not SVG.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write .csv, .ndjson, or category folders, plain or as .zip."""
    with Collection(file) as collection, watching() as progress:
        ids = collection.ids(Query(label=category, tag=tag, states=("included",) * clean))
        if (category or tag) and not len(ids):
            raise StudioError(f"{file}: no sketch has that category or tag")
        written = exporting.export(collection, target, ids, as_png=png, progress=progress)
    emit(as_json, {"exported": written}, f"Wrote {count(written, 'sketch')} to {target}")


def get(
    what: Download,
    into: Annotated[Path | None, _INTO] = None,
    category: Annotated[list[str] | None, Option(help="quickdraw: repeat for more.")] = None,
    first: Annotated[int, Option(min=1, help="quickdraw: how many of each.")] = 200,
    raw: Annotated[bool, Option("--raw", help="quickdraw: with pen timing.")] = False,
    folder: Annotated[Path | None, Option(help="siglip: use this copy instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download TU-Berlin (50 MB), part of Quick, Draw!, or SigLIP 2 (1.5 GB)."""
    if what is Download.SIGLIP:
        with watching() as progress:
            semantic.use_folder(folder) if folder else downloads.download_siglip(progress)
        place = semantic.model_folder()
        emit(as_json, {"folder": str(place)}, f"SigLIP 2 is in {place}")
        if missing := semantic.what_is_missing():
            complain(missing)
        return
    if into is None:
        raise StudioError("say where the sketches go: --into X.sketches")
    if what is Download.QUICKDRAW and not category:
        raise StudioError("say which drawings to get: --category cat --category dog")
    with Collection(into, create=True) as collection, watching() as progress:
        if what is Download.QUICKDRAW:
            report = downloads.get_quickdraw(
                collection, category or [], first, raw=raw, progress=progress
            )
        else:
            archive = downloads.download_tu_berlin(progress)
            report = import_sources(collection, [archive], progress=progress)
    _report_import(report, as_json)


def _report_import(report: ImportReport, as_json: bool) -> None:
    emit(as_json, {key: n for key, n in vars(report).items() if key != "problems"}, str(report))
    fail_on(report.problems)

"""Commands that move sketches and annotations in and out."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.importing import INTO, report_import
from sketchstudio.cli.output import (
    AsJson,
    CollectionFile,
    WhereOption,
    complain,
    emit,
    fail_on,
    watching,
)
from sketchstudio.collection import INCLUDED, WITH_STROKES, Collection, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.features import semantic
from sketchstudio.formats.tables import WRITTEN_SUFFIXES
from sketchstudio.tasks import annotating, converting, downloads, exporting, rating
from sketchstudio.tasks.importing import import_sources
from sketchstudio.wording import count, some_of


class Download(StrEnum):
    TU_BERLIN = "tu-berlin"
    QUICKDRAW = "quickdraw"
    SIGLIP = "siglip"


def info(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Count what a collection holds, and list its fields."""
    with Collection(file) as collection:
        overview, fields = collection.overview(where), collection.fields().values()
        counts = {
            "sketches": overview.sketches,
            "categories": len(overview.categories),
            "with_strokes": collection.count(conditions(where, WITH_STROKES)),
            "unlabelled": overview.unlabelled,
            "excluded": collection.count(conditions(where, "excluded=yes")),
        }
        stale = collection.results.stale_fields()
    described = [
        {"name": f.name, "type": f.type, "kind": f.kind, "unit": f.unit, "stale": f.name in stale}
        for f in fields
    ]
    lines = [f"{name.replace('_', ' '):14}{number:>11,}" for name, number in counts.items()]
    width = max(len(field.name) for field in fields)
    lines += ["", f"{'field':{width}}  type    kind"]
    for field in fields:
        remark = "stale" if field.name in stale else field.unit
        lines.append(f"{field.name:{width}}  {field.type:8}{field.kind:12}{remark}".rstrip())
    emit(as_json, counts | {"fields": described}, "\n".join(lines))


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
        complain(note)
    record = {"matched": report.matched, "changed": report.changed, "unknown": len(report.problems)}
    emit(as_json, record, str(report))
    fail_on(report.problems)


def export(
    file: CollectionFile,
    target: Annotated[Path, Argument(metavar="OUT")],
    where: WhereOption = None,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    tag: Annotated[str | None, Option(help="Only sketches with this tag.")] = None,
    clean: Annotated[bool, Option("--clean", help="Leave out excluded sketches.")] = False,
    png: Annotated[bool, Option("--png", help="Fill folders with PNG, not SVG.")] = False,
    strokes: Annotated[
        bool, Option("--strokes", help="A table with one row per stroke, and its part.")
    ] = False,
    features: Annotated[str | None, Option(help="Which vectors an .npz gets.")] = None,
    ratings: Annotated[
        bool, Option("--ratings", help="A table with a row for each sketch and rater.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a table (.csv, .xlsx, .parquet), vectors (.npz), or .ndjson, .zip or a folder."""
    named = [
        Where(name, "=", value) for name, value in [("label", category), ("tags", tag)] if value
    ]
    scope = conditions(where, named, INCLUDED if clean else None)
    with Collection(file) as collection, watching() as progress:
        if (where or named) and not collection.count(scope):
            raise StudioError(f"{file}: no sketch has {' and '.join(map(str, scope))}")
        if ratings and strokes:
            raise StudioError("give --ratings or --strokes, not both")
        if ratings:
            written = rating.export_ratings(collection, target, scope)
        else:
            written = exporting.export(
                collection,
                target,
                scope,
                features=features,
                as_png=png,
                strokes=strokes,
                progress=progress,
            )
        uses_results = target.suffix.lower() in WRITTEN_SUFFIXES or where
        if uses_results and (stale := sorted(collection.results.stale_fields())):
            complain(f"Stale, as the sketches have changed since: {some_of(stale, 8)}.")
    emit(as_json, {"exported": written}, f"Wrote {count(written, 'sketch')} to {target}")


def get(
    what: Download,
    into: Annotated[Path | None, INTO] = None,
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
    report_import(report, as_json)

"""Commands that write sketches, tables and vectors for other programs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, print_notes, report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import exporting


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
        written = exporting.convert(source, target, ink=ink, progress=progress)
    report(written, as_json)


def export(
    file: CollectionFile,
    target: Annotated[Path, Argument(metavar="OUT")],
    where: WhereOption = None,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    tag: Annotated[str | None, Option(help="Only sketches with this tag.")] = None,
    clean: Annotated[bool, Option("--clean", help="Leave out excluded sketches.")] = False,
    png: Annotated[bool, Option("--png", help="Fill folders with PNG, not SVG.")] = False,
    size: Annotated[int | None, Option(metavar="N", help="PNG squares of N pixels.")] = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Folders for each value, as in split/label/.")
    ] = None,
    stroke3: Annotated[
        bool, Option("--stroke3", help="An .npz of sketch-rnn's train, valid and test.")
    ] = False,
    drawings: Annotated[
        bool, Option("--drawings", help="A .parquet table with the drawings.")
    ] = False,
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
    with Collection(file) as collection, watching() as progress:
        written = exporting.export(
            collection,
            target,
            where,
            category=category,
            tag=tag,
            clean=clean,
            png=png,
            size=size,
            by=by,
            stroke3=stroke3,
            drawings=drawings,
            strokes=strokes,
            ratings=ratings,
            features=features,
            progress=progress,
        )
    emit(as_json, written.records()[0], written.method.removesuffix("."))
    print_notes(written)

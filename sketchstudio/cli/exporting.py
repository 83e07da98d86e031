"""Commands that write sketches, tables and vectors for other programs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, fail_on, to_stderr, watching
from sketchstudio.collection import INCLUDED, Collection, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import WRITTEN_SUFFIXES
from sketchstudio.tasks import exporting, team
from sketchstudio.wording import count, some_of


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
        problems = exporting.convert(source, target, progress, as_ink=ink, notify=to_stderr)
    emit(as_json, {"written": str(target)}, f"Wrote {target}")
    fail_on(problems)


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
    if ratings and strokes:
        raise StudioError("give --ratings or --strokes, not both")
    named = [
        Where(name, "=", value) for name, value in [("label", category), ("tags", tag)] if value
    ]
    scope = conditions(where, named, INCLUDED if clean else None)
    with Collection(file) as collection, watching() as progress:
        if (where or named) and not collection.count(scope):
            raise StudioError(f"{file}: no sketch has {' and '.join(map(str, scope))}")
        if ratings:
            written = team.export_ratings(collection, target, scope)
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
            to_stderr(f"Stale, as the sketches have changed since: {some_of(stale, 8)}.")
    emit(as_json, {"exported": written}, f"Wrote {count(written, 'sketch')} to {target}")

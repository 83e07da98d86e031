"""Commands for work that several people share."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

from sketchstudio.analysis.agreement import Level
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.collection.merging import Party
from sketchstudio.tasks import team


def agreement(
    file: CollectionFile,
    field: Annotated[str, Argument(metavar="FIELD")],
    level: Annotated[
        str | None, Option(help="Of a scale: interval (the default), ordinal or nominal.")
    ] = None,
    top: Annotated[int, Option(help="How many disputed sketches to list.")] = 10,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Measure how far raters agree, and list the sketches that they disagree on most."""
    with Collection(file) as collection:
        found = team.agreement(collection, field, where=where, level=cast(Level, level), top=top)
    width = max(len(each) for each in ("rater", *(rater.name for rater in found.by_rater)))
    lines = [str(found), "", f"{'rater':{width}}  sketches  alpha with the rest  same answer"]
    for name, sketches, alpha, same in found.by_rater:
        shown = "" if alpha is None else f"{alpha:.3f}"
        lines.append(f"{name:{width}}{sketches:>10,}{shown:>21}{same:>13.0%}")
    if found.disputed:
        lines += ["", "Most disagreed on", *(f"{e.name}: {e.tally}" for e in found.disputed)]
    report(found, as_json, lambda _: "\n".join(lines))


def merge(
    file: CollectionFile,
    other: Annotated[Path, Argument(metavar="OTHER.sketches")],
    preview: Annotated[bool, Option("--preview", help="Only say what it would do.")] = False,
    prefer: Annotated[Party | None, Option(help="Settle every conflict this way.")] = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Bring in the work done on another copy, which is only read. In a conflict ours stands."""
    with Collection(file) as collection, watching() as progress:
        merged = team.merge(
            collection, other, prefer=prefer, preview=preview, where=where, progress=progress
        )
    lines = [f"Preview, nothing saved: {merged}" if preview else merged, *merged.conflicts]
    if merged.conflicts:
        lines.append("Choose in the window with File › Merge, or for all at once with --prefer")
    report(merged, as_json, lambda _: "\n".join(map(str, lines)))

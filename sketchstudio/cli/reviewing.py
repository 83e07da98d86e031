"""Commands that suggest labels, parts and corrections. None of them edits a sketch."""

from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.options import AsJson, CollectionFile, Group, WhereOption
from sketchstudio.cli.output import report, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.result import Record
from sketchstudio.tasks import reviewing
from sketchstudio.tasks.reviewing import suggest_parts
from sketchstudio.wording import percent


def suggest(
    file: CollectionFile,
    model: Annotated[
        str | None, Option(help="A shipped model or a file. Default: learn from the labels so far.")
    ] = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a label for each unlabelled sketch. No label is changed."""
    with Collection(file) as collection:
        with watching() as progress:
            found = reviewing.suggest(
                collection, model or reviewing.OWN_LABELS, where=where, progress=progress
            )
        report(found, as_json, lambda r: f"{r['name']}: {r['label']} {percent(r['probability'])}")


def parts(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Suggest a part for each stroke of the sketches that have none yet. Nothing is changed."""
    with Collection(file) as collection, watching() as progress:
        found = suggest_parts(collection, where=where, progress=progress)
    report(found, as_json, lambda record: f"{record['name']}: {'; '.join(record['parts'])}")


def audit(
    file: CollectionFile,
    features: BestFeatures = None,
    group: Group = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List likely wrong labels, duplicates and outliers, worst first."""
    with Collection(file) as collection:
        with watching() as progress:
            found = reviewing.audit(
                collection, features, where=where, group=group, progress=progress
            )
        report(found, as_json, _finding)
        to_stderr(f"{found}.")


def _finding(record: Record) -> str:
    text = (
        "{kind:10}{score:6.2f}  {name}".format_map(record) + f" ({record['label'] or 'unlabelled'})"
    )
    advice = {"label": "looks like", "duplicate": "copies"}.get(record["kind"])
    return f"{text} {advice} {record['suggested']}" if advice else text

"""Commands that suggest labels, parts and corrections. None of them edits a sketch."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.options import AsJson, CollectionFile, Group, WhereOption
from sketchstudio.cli.output import explain, report, to_stderr, watching
from sketchstudio.collection import Collection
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
    predictions: Annotated[
        str | None,
        Option(metavar="FILE|RUN", help="Judge labels by an .npz of probabilities, or by a run."),
    ] = None,
    group: Group = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List scribbles, wrong labels, overlapping categories, duplicates and outliers."""
    with Collection(file) as collection:
        with watching() as progress:
            found = reviewing.audit(
                collection,
                features,
                predictions=predictions,
                where=where,
                group=group,
                progress=progress,
            )
        if as_json:
            report(found, as_json)
        else:
            for line in _lines(found):
                print(line)
            explain(found)
        to_stderr(f"{found}.")


def _lines(found: reviewing.Audit) -> Iterator[str]:
    for kind, (title, action) in reviewing.KINDS.items():
        if pairs := found.pairs(kind):
            yield f"{title} ({action}, or leave):"
        for pair, findings in pairs.items():
            if pair and kind == "overlap":
                share = f"{findings[0].score:.0%} are taken for each other"
                yield f"{kind:10}{len(findings):6,}  {' and '.join(pair)}: {share}"
            else:
                yield from map(_line, findings)


def _line(found: reviewing.Finding) -> str:
    text = f"{found.kind:10}{found.score:6.2f}  {found.name} ({found.label or 'unlabelled'})"
    advice = {"label": "looks like", "duplicate": "copies"}.get(found.kind)
    return f"{text} {advice} {found.suggested}" if advice else text

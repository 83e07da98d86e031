"""Commands that suggest labels, parts and corrections. None of them edits a sketch."""

from collections import Counter
from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import reviewing
from sketchstudio.tasks.reviewing import suggest_parts
from sketchstudio.wording import count, percent


def suggest(
    file: CollectionFile,
    model: Annotated[
        str | None, Option(help="A shipped model or a file. Default: learn from the labels so far.")
    ] = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a label for each unlabelled sketch. No label is changed."""
    source = model or reviewing.OWN_LABELS
    with Collection(file) as collection, watching() as progress:
        found = reviewing.suggest(collection, source=source, progress=progress, where=where)
        names = collection.values("name", list(found.guesses))
    to_stderr(found.method)
    for name, (best, *_) in zip(names, found.guesses.values(), strict=True):
        record = {"name": name, "label": best.label, "probability": round(best.probability, 6)}
        emit(as_json, record, f"{name}: {best.label} {percent(best.probability)}")


def parts(file: CollectionFile, where: WhereOption = None, as_json: AsJson = False) -> None:
    """Suggest a part for each stroke of the sketches that have none yet. Nothing is changed."""
    with Collection(file) as collection, watching() as progress:
        found = suggest_parts(collection, where=where, progress=progress)
    to_stderr(found.method)
    for name, names, probabilities in found.sketches:
        record = {
            "name": name,
            "parts": names,
            "probabilities": [round(p, 4) for p in probabilities],
        }
        emit(as_json, record, f"{name}: {'; '.join(names)}")


def audit(
    file: CollectionFile,
    features: BestFeatures = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List likely wrong labels, duplicates and outliers, worst first."""
    with Collection(file) as collection, watching() as progress:
        findings, method, _ = reviewing.audit(collection, features, progress, where=where)
    for each in findings:
        record = {k: getattr(each, k) for k in ("name", "kind", "score", "suggested", "label")}
        advice = {"label": "looks like", "duplicate": "copies"}.get(each.kind)
        text = f"{each.kind:10}{each.score:6.2f}  {each.name} ({each.label or 'unlabelled'})"
        emit(as_json, record, f"{text} {advice} {each.suggested}" if advice else text)
    kinds = Counter(each.kind for each in findings)
    found = (
        count(kinds[kind], kind.replace("label", "doubtful label")) for kind in reviewing.KINDS
    )
    to_stderr(f"{method} Found {', '.join(found)}.")

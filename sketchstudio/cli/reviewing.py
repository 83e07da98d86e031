"""Commands that suggest labels, parts and corrections. None of them edits a sketch."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.options import Group
from sketchstudio.cli.output import to_stderr
from sketchstudio.result import Result
from sketchstudio.tasks import reviewing
from sketchstudio.wording import percent


@command(
    reviewing.suggest,
    model=Annotated[
        str | None, Option(help="A shipped model or a file. Default: learn from the labels so far.")
    ],
)
def suggest(found: Result) -> Iterator[str]:
    """Suggest a label for each unlabelled sketch. No label is changed."""
    for each in found.records():
        yield f"{each['name']}: {each['label']} {percent(each['probability'])}"


@command(reviewing.suggest_parts)
def parts(found: Result) -> Iterator[str]:
    """Suggest a part for each stroke of the sketches that have none yet. Nothing is changed."""
    for each in found.records():
        yield f"{each['name']}: {'; '.join(each['parts'])}"


@command(
    reviewing.audit,
    features=BestFeatures,
    predictions=Annotated[
        str | None,
        Option(metavar="FILE|RUN", help="Judge labels by an .npz of probabilities, or by a run."),
    ],
    group=Group,
)
def audit(found: reviewing.Audit) -> Iterator[str]:
    """List scribbles, wrong labels, overlapping categories, duplicates and outliers."""
    for kind, (title, action) in reviewing.KINDS.items():
        if pairs := found.pairs(kind):
            yield f"{title} ({action}, or leave):"
        for pair, findings in pairs.items():
            if pair and kind == "overlap":
                share = f"{findings[0].score:.0%} are taken for each other"
                yield f"{kind:10}{len(findings):6,}  {' and '.join(pair)}: {share}"
            else:
                yield from map(_line, findings)
    to_stderr(f"{found}.")


def _line(found: reviewing.Finding) -> str:
    text = f"{found.kind:10}{found.score:6.2f}  {found.name} ({found.label or 'unlabelled'})"
    advice = {"label": "looks like", "duplicate": "copies"}.get(found.kind)
    return f"{text} {advice} {found.suggested}" if advice else text

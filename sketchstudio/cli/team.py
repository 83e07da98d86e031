"""Commands for work that several people share, and for what must not be passed on."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm

from sketchstudio.cli.command import command
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption, flag
from sketchstudio.cli.output import explain, print_rows, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.collection.merging import MergeReport, Party
from sketchstudio.result import Result
from sketchstudio.tasks import team
from sketchstudio.wording import count


@command(
    team.ask,
    name=Annotated[str, Argument(metavar="QUESTION")],
    prompt=Annotated[str, Option(help="As raters read it. It may name a {field}.")],
    scale=Annotated[tuple[int, int] | None, Option(metavar="LOW HIGH")],
    words=Annotated[
        list[str] | None, Option(metavar="N=WORDS", help="For a point of the scale. May repeat.")
    ],
    choices=Annotated[list[str] | None, Option(metavar="ANSWER", help="Repeat for each.")],
    sample=Annotated[int | None, Option(metavar="N", help="Ask about a random sample.")],
    balance=Annotated[
        str | None, Option(metavar="FIELD", help="Sample as many of each of its groups.")
    ],
    seed=int,
)
def ask(asked: Result) -> Iterator[object]:
    """Add a question for raters: a scale, a choice, or else a guess at what is drawn."""
    yield asked


@command(
    team.agreement,
    field=Annotated[str, Argument(metavar="FIELD")],
    level=Annotated[
        str | None, Option(help="Of a scale: interval (the default), ordinal or nominal.")
    ],
    top=Annotated[int, Option(help="How many disputed sketches to list.")],
)
def agreement(found: team.Agreement) -> Iterator[object]:
    """Measure how far raters agree, and list the sketches that they disagree on most."""
    yield found
    if found.intraclass:
        yield found.intraclass
    width = max(len(each) for each in ("rater", *(rater.name for rater in found.by_rater)))
    yield f"\n{'rater':{width}}  sketches  alpha with the rest  same answer"
    for name, sketches, alpha, same in found.by_rater:
        shown = "" if alpha is None else f"{alpha:.3f}"
        yield f"{name:{width}}{sketches:>10,}{shown:>21}{same:>13.0%}"
    if found.disputed:
        yield "\nMost disagreed on"
        yield from (f"{each.name}: {each.tally} ({each.who_said_what})" for each in found.disputed)


@command(
    team.merge,
    other=Annotated[Path, Argument(metavar="OTHER.sketches")],
    preview=flag("--preview", "Only say what it would do."),
    prefer=Annotated[Party | None, Option(help="Settle every conflict this way.")],
)
def merge(merged: MergeReport) -> Iterator[object]:
    """Bring in the work done on another copy, which is only read. In a conflict ours stands."""
    is_preview = merged.call and "preview" in merged.call.options
    yield f"Preview, nothing saved: {merged}" if is_preview else merged
    yield from merged.conflicts
    if merged.conflicts:
        yield "Choose in the window with File › Merge, or for all at once with --prefer"


@command(
    team.share,
    target=Annotated[Path, Argument(metavar="OUT.sketches")],
    question=Annotated[str | None, Option(help="Make it open into rating this question.")],
    rater=Annotated[str | None, Option(metavar="NAME", help="Who will rate it.")],
)
def share(copy: Result) -> Iterator[object]:
    """Save a copy that holds only what you see, and that can be merged back."""
    yield copy


def erase(
    file: CollectionFile,
    where: WhereOption = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Destroy the sketches that meet --where for good, removed ones included."""
    with Collection(file) as collection:
        can_ask = where and not yes and sys.stdin.isatty()
        if can_ask and (doomed := len(collection.ids_with_removed(where))):
            to_stderr(team.ERASING_MEANS)
            yes = confirm(f"Erase {count(doomed, 'sketch')} for good?", abort=True, err=True)
        with watching() as progress:
            erased = team.erase(collection, where, yes=yes, progress=progress)
    print_rows(erased, as_json, lambda _: [erased])
    explain(erased)

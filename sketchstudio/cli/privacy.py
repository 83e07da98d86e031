"""Commands that keep what is private from being passed on."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, confirm

from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import team
from sketchstudio.wording import count


def share(
    file: CollectionFile,
    target: Annotated[Path, Argument(metavar="OUT.sketches")],
    where: WhereOption = None,
    question: Annotated[str | None, Option(help="Make it open into rating this question.")] = None,
    rater: Annotated[str | None, Option(metavar="NAME", help="Who will rate it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Save a copy that holds only what you see, and that can be merged back."""
    with Collection(file) as collection, watching() as progress:
        copy = team.share(
            collection, target, where, question=question, rater=rater, progress=progress
        )
    report(copy, as_json)


def erase(
    file: CollectionFile,
    where: WhereOption = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
) -> None:
    """Destroy the sketches that meet --where for good, removed ones included."""
    with Collection(file) as collection:
        if (
            where
            and not yes
            and sys.stdin.isatty()
            and (n := len(collection.ids_with_removed(where)))
        ):
            to_stderr(team.ERASING_MEANS)
            yes = confirm(f"Erase {count(n, 'sketch')} for good?", abort=True, err=True)
        with watching() as progress:
            erased = team.erase(collection, where, yes=yes, progress=progress)
    report(erased, as_json)

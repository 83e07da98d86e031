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


def ask(
    file: CollectionFile,
    name: Annotated[str, Argument(metavar="QUESTION")],
    prompt: Annotated[str, Option(help="As raters read it. It may name a {field}.")] = "",
    scale: Annotated[tuple[int, int] | None, Option(metavar="LOW HIGH")] = None,
    words: Annotated[
        list[str] | None, Option(metavar="N=WORDS", help="For a point of the scale. May repeat.")
    ] = None,
    choices: Annotated[list[str] | None, Option(metavar="ANSWER", help="Repeat for each.")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Ask about a random sample.")] = None,
    balance: Annotated[
        str | None, Option(metavar="FIELD", help="Sample as many of each of its groups.")
    ] = None,
    seed: int = 0,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Add a question for raters: a scale, a choice, or else a guess at what is drawn."""
    with Collection(file) as collection:
        asked = team.ask(
            collection,
            name,
            prompt,
            scale=scale,
            words=words or (),
            choices=choices or (),
            sample=sample,
            balance=balance,
            seed=seed,
            where=where,
        )
    report(asked, as_json)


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
    lines = [str(found), *filter(None, [found.intraclass]), ""]
    lines.append(f"{'rater':{width}}  sketches  alpha with the rest  same answer")
    for name, sketches, alpha, same in found.by_rater:
        shown = "" if alpha is None else f"{alpha:.3f}"
        lines.append(f"{name:{width}}{sketches:>10,}{shown:>21}{same:>13.0%}")
    if found.disputed:
        lines += ["", "Most disagreed on"]
        lines += (f"{each.name}: {each.tally} ({each.who_said_what})" for each in found.disputed)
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

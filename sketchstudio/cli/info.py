"""The `info` and `participant` commands."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument

from sketchstudio.cli.command import command
from sketchstudio.cli.options import flag
from sketchstudio.result import Result
from sketchstudio.tasks import browsing, participants
from sketchstudio.tasks.browsing.frames import Info


@command(browsing.info)
def info(found: Info) -> Iterator[str]:
    """Count what a collection holds, and list its fields."""
    for name, number in found.counts.items():
        yield f"{name.replace('_', ' '):14}{number:>11,}"
    yield f"{'participant':14}{found.participant or 'none':>11}"
    width = max(len(field["name"]) for field in found.fields)
    yield f"\n{'field':{width}}  type    kind"
    for field in found.fields:
        remark = "stale" if field["stale"] else field["unit"]
        yield f"{field['name']:{width}}  {field['type']:8}{field['kind']:12}{remark}".rstrip()


@command(
    participants.participant,
    field=Annotated[str | None, Argument(metavar="[FIELD]", show_default=False)],
    none=flag("--none", "No field does."),
)
def participant(found: Result) -> Iterator[object]:
    """Say which field tells who drew each sketch, or see which does."""
    yield found

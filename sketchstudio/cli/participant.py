"""The `participant` command."""

from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.options import AsJson, CollectionFile
from sketchstudio.cli.output import report
from sketchstudio.collection import Collection
from sketchstudio.tasks import participants


def participant(
    file: CollectionFile,
    field: Annotated[str | None, Argument(metavar="[FIELD]", show_default=False)] = None,
    none: Annotated[bool, Option("--none", help="No field does.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say which field tells who drew each sketch, or see which does."""
    with Collection(file) as collection:
        report(participants.participant(collection, field, none=none), as_json)

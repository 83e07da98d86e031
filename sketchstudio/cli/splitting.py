"""The `split` command."""

from typing import Annotated

from typer import Option

from sketchstudio.cli.options import AsJson, CollectionFile, Group, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import training


def split(
    file: CollectionFile,
    test: Annotated[float, Option(help="The share of sketches to test on.")] = 0.2,
    valid: Annotated[float, Option(help="The share to validate on.")] = 0,
    seed: Annotated[int, Option(help="Another seed deals another split.")] = 0,
    group: Group = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Write the field split, keeping participants and copies on one side."""
    with Collection(file) as collection, watching() as progress:
        made = training.split(
            collection, test, valid, where=where, group=group, seed=seed, progress=progress
        )
    report(made, as_json)

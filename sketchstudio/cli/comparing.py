"""The `compare` command."""

from typing import Annotated

from typer import Option

from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks.comparing import Design, compare_groups, portraits

_MEASURE = "Any field, or recognisability. Text gives each value's share."


def compare(
    path: CollectionFile,
    measure: Annotated[str, Option(metavar="FIELD", help=_MEASURE)],
    by: Annotated[str | None, Option(metavar="FIELD", help="What makes the groups.")] = None,
    unit: Annotated[
        str | None, Option(metavar="FIELD", help="What intervals resample, such as participant.")
    ] = None,
    colour: Annotated[
        str | None, Option("--colour", "--color", metavar="FIELD", help="Splits each group.")
    ] = None,
    bins: Annotated[
        bool, Option(help="Cut numbers and dates with many values into ranges.")
    ] = True,
    features: Annotated[str | None, Option(metavar="NAME", help="For recognisability.")] = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Each group's mean of a measure, with a 95% interval."""
    with Collection(path) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            question = Design(measure, by, unit, colour, bins)
            found = compare_groups(
                collection, question, where, features=features, progress=progress
            )
            pictures = portraits(collection, found, progress) if figure else []
        for (group, series), row in zip(found.cells, found.rows(), strict=True):
            emit(as_json, dict(zip(found.header, row, strict=True)), found.describe(group, series))
        for note in found.notes:
            to_stderr(note)
        write_figure("comparison", found, pictures)

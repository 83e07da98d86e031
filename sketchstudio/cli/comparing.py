"""The `compare` command."""

from itertools import starmap
from typing import Annotated

from typer import Option

from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import comparing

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
            frame = comparing.compare(
                collection,
                measure,
                by,
                unit=unit,
                colour=colour,
                where=where,
                bins=bins,
                features=features,
                progress=progress,
            )
        lines = starmap(frame.comparison.describe, frame.comparison.cells)
        report(frame, as_json, lambda _: next(lines))
        write_figure(frame)

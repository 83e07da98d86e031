"""The `compare` and `effect` commands."""

from itertools import starmap
from typing import Annotated

from typer import Option

from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import comparing

_MEASURE = "Any field, or recognisability. Text gives each value's share."
_UNIT = 'What is independent. By default the participant; "" is each sketch.'
_Unit = Annotated[str | None, Option(metavar="FIELD", help=_UNIT)]
Bins = Annotated[bool, Option(help="Cut numbers and dates with many values into bands.")]
Width = Annotated[float | None, Option(metavar="N", help="How wide a number's bands are.")]
_Features = Annotated[str | None, Option(metavar="NAME", help="For recognisability.")]


def compare(
    path: CollectionFile,
    measure: Annotated[str, Option(metavar="FIELD", help=_MEASURE)],
    by: Annotated[str | None, Option(metavar="FIELD", help="What makes the groups.")] = None,
    unit: _Unit = None,
    colour: Annotated[
        str | None, Option("--colour", "--color", metavar="FIELD", help="Splits each group.")
    ] = None,
    bins: Bins = True,
    width: Width = None,
    features: _Features = None,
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
                width=width,
                features=features,
                progress=progress,
            )
        lines = starmap(frame.comparison.describe, frame.comparison.cells)
        report(frame, as_json, lambda _: next(lines))
        write_figure(frame)


def effect(
    path: CollectionFile,
    measure: Annotated[str, Option(metavar="FIELD", help="A number, yes/no or recognisability.")],
    by: Annotated[str, Option(metavar="FIELD", help="A number for a slope, or else groups.")],
    adjust: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Held constant. May be repeated.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="VALUE", help="The group that the others are compared with.")
    ] = None,
    unit: _Unit = None,
    bins: Bins = True,
    width: Width = None,
    features: _Features = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """A slope, or each group's difference from a baseline, with a 95% interval and p."""
    with Collection(path) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            found = comparing.effect(
                collection,
                measure,
                by,
                adjust=adjust or (),
                baseline=baseline,
                unit=unit,
                where=where,
                bins=bins,
                width=width,
                features=features,
                progress=progress,
            )
        if not as_json and len(found.terms) > 1:
            print(*(f"{each.term}: {found.numbers(each)}" for each in found.terms), sep="\n")
        report(found, as_json)
        write_figure(found)

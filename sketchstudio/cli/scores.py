"""The `predict`, `similarity` and `between` commands."""

from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.comparing import Bins, Width
from sketchstudio.cli.feature_options import StrongFeatures
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, Group, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import scores

_Within = Annotated[
    list[str] | None, Option(metavar="FIELD", help="Compare only where it is equal. May repeat.")
]
_Unit = Annotated[
    str | None,
    Option(metavar="FIELD", help='Whose a sketch is. By default the participant; "" is none.'),
]


def predict(
    path: CollectionFile,
    field: Annotated[str, Argument(metavar="FIELD")],
    group: Group = None,
    features: StrongFeatures = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Learn a number from the sketches that have it, and store FIELD.predicted for all."""
    with Collection(path) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            found = scores.predict(
                collection, field, where=where, group=group, features=features, progress=progress
            )
        report(found, as_json)
        write_figure(found)


def similarity(
    path: CollectionFile,
    to: Annotated[
        list[str] | None, Option(metavar="CONDITION", help="The references. By default all.")
    ] = None,
    previous: Annotated[
        str | None, Option(metavar="FIELD", help="Compare with the one before, in this order.")
    ] = None,
    within: _Within = None,
    name: Annotated[str, Option(help="Of the field that is stored.")] = scores.SIMILARITY,
    unit: _Unit = None,
    features: StrongFeatures = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Store each sketch's similarity to the mean of others, or to the one before it."""
    with Collection(path) as collection, watching() as progress:
        found = scores.similarity(
            collection,
            to=to,
            previous=previous,
            within=within or (),
            name=name,
            unit=unit,
            where=where,
            features=features,
            progress=progress,
        )
    report(found, as_json)


def between(
    path: CollectionFile,
    by: Annotated[str, Option(metavar="FIELD", help="What makes the groups.")],
    within: _Within = None,
    unit: _Unit = None,
    bins: Bins = True,
    width: Width = None,
    features: StrongFeatures = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """The mean similarity between the sketches of every two groups, and within each."""
    with Collection(path) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            found = scores.similarity_between(
                collection,
                by,
                within=within or (),
                unit=unit,
                where=where,
                bins=bins,
                width=width,
                features=features,
                progress=progress,
            )
        report(found, as_json, "{group} with {other}: {similarity:.3f}".format_map)
        write_figure(found)

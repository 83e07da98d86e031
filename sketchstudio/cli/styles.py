"""The `styles` command."""

from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import StyleFeatures
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks.styles import Aspect
from sketchstudio.tasks.styles import styles as find_styles


def styles(
    file: CollectionFile,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    by: Annotated[
        Aspect | None,
        Option(help="Drawing is how it was drawn. Default: kind, or pose if there is one kind."),
    ] = None,
    features: StyleFeatures = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Cluster each category into the ways it is drawn."""
    with Collection(file) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            found = find_styles(
                collection, category, features, by=by, where=where, progress=progress
            )
        report(found, as_json, lambda record: str(found[record["category"]]))
        write_figure(found)

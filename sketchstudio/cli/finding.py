"""Commands that find sketches by likeness."""

from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.feature_options import QuickFeatures
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import exploring


def search(
    file: CollectionFile,
    words: Annotated[str, Argument(help='Such as "bear standing up".')],
    top: int = 20,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Find sketches by words, with SigLIP 2."""
    with Collection(file) as collection, watching() as progress:
        found = exploring.search(collection, words, top, where=where, progress=progress)
    report(found, as_json, "{name}".format_map)


def similar(
    file: CollectionFile,
    name: Annotated[str, Argument(help="A sketch's name in the collection.")],
    top: int = 20,
    features: QuickFeatures = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List the sketches most like one of them."""
    with Collection(file) as collection, watching() as progress:
        found = exploring.similar(collection, name, top, features, where=where, progress=progress)
    report(found, as_json, "{similarity:6.3f}  {name}".format_map)


def map_(
    file: CollectionFile,
    features: QuickFeatures = None,
    where: WhereOption = None,
    anew: Annotated[
        bool, Option("--anew", help="Lay it out again, rather than add to the saved map.")
    ] = False,
    figure: FigureFile = None,
    colour: Annotated[str, Option(metavar="FIELD", help="What colours the figure.")] = "label",
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Lay the sketches out in two dimensions, with like near like."""
    with Collection(file) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        colour = collection.fields().named(colour).name
        with watching() as progress:
            layout = exploring.make_map(
                collection, features, where=where, anew=anew, progress=progress
            )
        write_figure(layout, colour=colour)
        report(layout, as_json, "{x:8.4f} {y:8.4f}  {name}".format_map)

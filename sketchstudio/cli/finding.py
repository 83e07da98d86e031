"""Commands that find sketches by likeness."""

from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.feature_options import LearnedFeatures
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.tasks import exploring


def search(
    file: CollectionFile,
    words: Annotated[str, Argument(help='Such as "bear standing up".')],
    top: Annotated[int, Option(min=1)] = 20,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Find sketches by words, with SigLIP 2."""
    with Collection(file) as collection, watching() as progress:
        found = exploring.search(collection, words, top, where=where, progress=progress)
        labels = collection.values("label", found.ids)
    to_stderr(found.method)
    for name, label in zip(found.names, labels, strict=True):
        emit(as_json, {"name": name, "label": label}, name)


def similar(
    file: CollectionFile,
    name: Annotated[str, Argument(help="A sketch's name in the collection.")],
    top: Annotated[int, Option(min=1)] = 20,
    features: LearnedFeatures = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List the sketches most like one of them."""
    with Collection(file) as collection, watching() as progress:
        found = exploring.similar(collection, name, top, features, where=where, progress=progress)
    to_stderr(found.method)
    for other, cosine in zip(found.names, found.similarity.tolist(), strict=True):
        emit(as_json, {"name": other, "similarity": round(cosine, 6)}, f"{cosine:6.3f}  {other}")


def map_(
    file: CollectionFile,
    features: LearnedFeatures = None,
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
    with Collection(file) as collection, watching() as progress:
        write_figure = figure_writer(collection, figure, figure_size)
        colour = collection.fields().named(colour).name
        layout = exploring.make_map(collection, features, progress, where=where, anew=anew)
        names = collection.values("name", layout.ids)
        write_figure("map", layout, collection, colour)
    to_stderr(f"{layout.description}.")
    for name, (x, y) in zip(names, layout.positions.tolist(), strict=True):
        record = {"name": name, "x": round(x, 6), "y": round(y, 6)}
        emit(as_json, record, f"{x:8.4f} {y:8.4f}  {name}")

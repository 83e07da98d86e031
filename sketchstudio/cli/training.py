"""Commands that store vectors and train models."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import BestFeatures, ComputedFeatures
from sketchstudio.cli.options import (
    AsJson,
    CollectionFile,
    Dask,
    Settings,
    WhereOption,
    parsed_settings,
)
from sketchstudio.cli.output import report, watching
from sketchstudio.collection import Collection
from sketchstudio.models.catalogue import MODELS
from sketchstudio.tasks import training, vectors


def describe(
    file: CollectionFile,
    features: ComputedFeatures = None,
    name: Annotated[str | None, Option(help="What to call your own vectors.")] = None,
    forget: Annotated[
        bool, Option("--forget", help="Take your own vectors out of the collection.")
    ] = False,
    where: WhereOption = None,
    dask: Dask = None,
    as_json: AsJson = False,
) -> None:
    """Store the sketches' vectors ahead of any analysis. If stopped, it resumes."""
    with Collection(file) as collection, watching() as progress:
        done = vectors.describe(
            collection,
            features,
            name=name,
            forget=forget,
            where=where,
            dask=dask,
            progress=progress,
        )
    report(done, as_json)


def train(
    file: CollectionFile,
    out: Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
    model: Annotated[str, Option(help=f"One of {', '.join(MODELS)}.")] = "ova-svm",
    features: BestFeatures = None,
    settings: Settings = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Train a model on a collection's labelled sketches."""
    with Collection(file) as collection, watching() as progress:
        trained = training.train(
            collection,
            model,
            features,
            where=where,
            settings=parsed_settings(settings),
            out=out,
            progress=progress,
        )
    report(trained, as_json, lambda _: f"Wrote {out}")

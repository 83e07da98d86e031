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
from sketchstudio.cli.output import emit, watching
from sketchstudio.collection import Collection
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.model_file import save_model
from sketchstudio.tasks import training, vectors
from sketchstudio.tasks.vectors import learned_features
from sketchstudio.wording import count


def describe(
    file: CollectionFile,
    features: ComputedFeatures = None,
    where: WhereOption = None,
    dask: Dask = None,
    as_json: AsJson = False,
) -> None:
    """Store the sketches' vectors ahead of any analysis. If stopped, it resumes."""
    with Collection(file) as collection, watching() as progress:
        features = features or learned_features(collection)
        done = vectors.describe(collection, features, where=where, dask=dask, progress=progress)
    text = f"{count(done.sketches, 'sketch')} with {features} vectors, {done.computed:,} new."
    emit(as_json, done._asdict(), text)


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
    training.check_replaceable(out)
    with Collection(file) as collection, watching() as progress:
        trained = training.train(
            collection,
            model,
            features,
            where=where,
            settings=parsed_settings(settings),
            progress=progress,
        )
    save_model(trained, out)
    record = {"model": model, "features": trained.features, "description": trained.description}
    emit(as_json, record, f"{trained.description} Wrote {out}")

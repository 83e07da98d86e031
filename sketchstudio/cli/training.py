"""Commands that store vectors, split sketches and train models."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import BestFeatures, StrongFeatures
from sketchstudio.cli.options import Dask, Group, Settings, flag
from sketchstudio.models.catalogue import MODELS
from sketchstudio.result import Result
from sketchstudio.tasks import training, vectors


@command(
    vectors.describe,
    features=StrongFeatures,
    name=Annotated[str | None, Option(help="What to call your own vectors.")],
    forget=flag("--forget", "Take your own vectors out of the collection."),
    dask=Dask,
)
def describe(done: Result) -> Iterator[object]:
    """Store the sketches' vectors ahead of any analysis. If stopped, it resumes."""
    yield done


@command(
    training.split,
    test=Annotated[float, Option(help="The share of sketches to test on.")],
    valid=Annotated[float, Option(help="The share to validate on.")],
    seed=Annotated[int, Option(help="Another seed deals another split.")],
    group=Group,
)
def split(made: Result) -> Iterator[object]:
    """Write the field split, keeping participants and copies on one side."""
    yield made


@command(
    training.train,
    out=Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
    model=Annotated[str, Option(help=f"One of {', '.join(MODELS)}.")],
    features=BestFeatures,
    settings=Settings,
)
def train(trained: Result) -> Iterator[str]:
    """Train a model on a collection's labelled sketches."""
    assert trained.call
    yield f"Wrote {trained.call.options['out']}"

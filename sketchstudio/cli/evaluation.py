"""The commands that score models, and find where they fail."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from typer import Option

from sketchstudio.cli.command import command
from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.options import Group, Settings, flag
from sketchstudio.models.catalogue import MODELS
from sketchstudio.tasks import evaluating
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import duration

_MODEL_HELP = (
    f"One of {', '.join(MODELS)}; by default the first six."
    " A model file, or a shipped recogniser such as network, is scored without training."
)
_PREDICTIONS_HELP = "Score a field of guesses, or an .npz of names, classes and probabilities."
_Plot = Annotated[
    Literal["models", "matrix", "tree"] | None,
    Option(help="What --figure shows. Default: the chart of several models, or one's matrix."),
]


@command(
    evaluating.evaluate,
    model=Annotated[list[str] | None, Option(help=_MODEL_HELP)],
    predictions=Annotated[list[str] | None, Option(metavar="FIELD|FILE", help=_PREDICTIONS_HELP)],
    features=BestFeatures,
    folds=int,
    seed=Annotated[int, Option(help="Another seed deals other folds.")],
    group=Group,
    split=Annotated[
        str | None, Option(metavar="FIELD", help="Train where it is train; test where it is test.")
    ],
    among_labels=flag("--among-labels", "A trained model chooses only among the labels here."),
    settings=Settings,
    draws={"plot": _Plot},
    streams=lambda partial: isinstance(partial, Run) and partial.evaluation.is_complete,
)
def evaluate(run: Run) -> Iterator[str]:
    """Score models on sketches they have not seen, and save the results with the collection."""
    result = run.evaluation
    low, high = result.interval
    shares = {
        "baseline": result.baseline_accuracy,
        "macro F1": result.macro_f1,
        "top-5": result.top_accuracy(5),
        "calibration error": result.calibration_error,
        "train": result.train_accuracy,
    }
    parts = [
        f"{run.model:18} test {result.test_accuracy:6.1%} ({100 * low:.1f} to {100 * high:.1f})"
    ]
    parts += [f"{name} {share:.1%}" for name, share in shares.items() if share is not None]
    parts.append(duration(result.seconds))
    if run.features:
        parts.append(f"on {run.features}")
    if run.in_sample:
        parts.append("in-sample")
    elif run.name:
        parts.append(f"fields {run.name}.*")
    yield "  ".join(parts)


@command(
    evaluating.slices, run=Annotated[str | None, Option(help="A run's name. Default: the latest.")]
)
def slices(found: evaluating.Slices) -> Iterable[object]:
    """Rank the values and ranges of every field on which a run fails most."""
    line = "{accuracy:6.1%} ({low:.1%} to {high:.1%}) of {sketches:,}, the rest {rest:.1%}: {slice}"
    return map(line.format_map, found.records()) if found.slices else [found]

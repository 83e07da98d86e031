"""The commands that score models, and find where they fail."""

from dataclasses import replace
from typing import Annotated, Literal

from typer import Option

from sketchstudio.cli.feature_options import BestFeatures
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import (
    AsJson,
    CollectionFile,
    Group,
    Settings,
    WhereOption,
    parsed_settings,
)
from sketchstudio.cli.output import emit, explain, report, watching
from sketchstudio.collection import Collection
from sketchstudio.models.catalogue import MODELS
from sketchstudio.tasks import evaluating
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import duration

_MODEL_HELP = (
    f"One of {', '.join(MODELS)}; by default the first six."
    " A model file, or a shipped recogniser such as network, is scored without training."
)
_PREDICTIONS_HELP = "Score a field of guesses, or an .npz of names, classes and probabilities."


def evaluate(
    file: CollectionFile,
    model: Annotated[list[str] | None, Option(help=_MODEL_HELP)] = None,
    predictions: Annotated[
        list[str] | None, Option(metavar="FIELD|FILE", help=_PREDICTIONS_HELP)
    ] = None,
    features: BestFeatures = None,
    folds: Annotated[int, Option()] = 10,
    seed: Annotated[int, Option(help="Another seed deals other folds.")] = 0,
    group: Group = None,
    split: Annotated[
        str | None, Option(metavar="FIELD", help="Train where it is train; test where it is test.")
    ] = None,
    among_labels: Annotated[
        bool, Option("--among-labels", help="A trained model chooses only among the labels here.")
    ] = False,
    settings: Settings = None,
    where: WhereOption = None,
    figure: FigureFile = None,
    plot: Annotated[
        Literal["models", "matrix", "tree"] | None,
        Option(help="What --figure shows. Default: the chart of several models, or one's matrix."),
    ] = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Score models on sketches they have not seen, and save the results with the collection."""

    def show(run: object) -> None:
        if isinstance(run, Run) and run.evaluation.is_complete:
            emit(as_json, run.records()[0], _line(run))

    with Collection(file) as collection:
        write_figure = figure_writer(collection, figure, figure_size)
        with watching() as progress:
            runs = evaluating.evaluate(
                collection,
                list(dict.fromkeys(model)) if model else None,
                features,
                predictions=predictions or (),
                where=where,
                folds=folds,
                seed=seed,
                group=group,
                split=split,
                among_labels=among_labels,
                settings=parsed_settings(settings),
                progress=replace(progress, on_partial=show),
            )
        explain(runs)
        write_figure(runs, plot=plot)


def slices(
    file: CollectionFile,
    run: Annotated[str | None, Option(help="A run's name. Default: the latest.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the values and ranges of every field on which a run fails most."""
    with Collection(file) as collection, watching() as progress:
        found = evaluating.slices(collection, run, progress=progress)
    line = "{accuracy:6.1%} ({low:.1%} to {high:.1%}) of {sketches:,}, the rest {rest:.1%}: {slice}"
    report(found, as_json, line.format_map if found.slices else None)


def _line(run: Run) -> str:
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
    return "  ".join(parts)

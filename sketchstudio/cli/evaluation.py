"""The command that scores models."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from typer import Option

from sketchstudio.cli.feature_options import Features
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, Settings, WhereOption, parsed_settings
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.models.catalogue import MODELS, PAPER_MODELS, editable_parameters, make_model
from sketchstudio.tasks import evaluating
from sketchstudio.tasks.evaluating import Run
from sketchstudio.wording import duration

_MODEL_HELP = (
    f"One of {', '.join(MODELS)}; by default the first six."
    " A model file, or a shipped recogniser such as network, is scored without training."
)


def evaluate(
    file: CollectionFile,
    model: Annotated[list[str] | None, Option(help=_MODEL_HELP)] = None,
    predictions: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Score a field of someone's guesses.")
    ] = None,
    features: Features = PAPER_FEATURES,
    folds: Annotated[int, Option(min=2)] = 10,
    seed: Annotated[int, Option(min=0, help="Another seed deals other folds.")] = 0,
    group: Annotated[
        str | None, Option(metavar="FIELD", help="Keep equal values in one fold.")
    ] = None,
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
    models = list(dict.fromkeys(model or (() if predictions else PAPER_MODELS)))
    shared_out, runs = _settings_by_model(models, parsed_settings(settings)), list[Run]()

    def show(run: object) -> None:
        if isinstance(run, Run) and run.evaluation.is_complete:
            if not runs or run.method != runs[-1].method:
                to_stderr(run.method)
            runs.append(run)
            emit(as_json, _record(run), _line(run))

    with Collection(file) as collection, watching() as bar:
        write_figure = figure_writer(collection, figure, figure_size)
        progress = replace(bar, on_partial=show)
        for field in predictions or []:
            evaluating.evaluate_predictions(
                collection, field, where=where, group=group, split=split, progress=progress
            )
        evaluating.evaluate(
            collection,
            models,
            features,
            where=where,
            folds=folds,
            seed=seed,
            group=group,
            split=split,
            among_labels=among_labels,
            settings=shared_out,
            progress=progress,
        )
        plot = plot or ("models" if len(runs) > 1 else "matrix")
        best = max(runs, key=lambda run: run.evaluation.test_accuracy)
        write_figure(plot, runs if plot == "models" else best)
    if len(honest := [run for run in runs if not run.in_sample]) > 1:
        to_stderr(_best_two(honest))


def _settings_by_model(models: list[str], wanted: dict[str, str]) -> dict[str, dict[str, str]]:
    shared_out = {
        name: {k: v for k, v in wanted.items() if k in editable_parameters(make_model(name))}
        for name in models
        if name in MODELS
    }
    if unused := set(wanted).difference(*shared_out.values()):
        raise StudioError(f"none of these models has the parameter {min(unused)}")
    return shared_out


def _record(run: Run) -> dict[str, Any]:
    result = run.evaluation
    return {
        "model": run.model,
        "features": run.features or None,
        "run": run.name,
        "train_accuracy": result.train_accuracy,
        "test_accuracy": result.test_accuracy,
        "test_spread": result.test_spread,
        "low": result.interval[0],
        "high": result.interval[1],
        "baseline_accuracy": result.baseline_accuracy,
        "top5_accuracy": result.top_accuracy(5),
        "macro_f1": result.macro_f1,
        "calibration_error": result.calibration_error,
        "seconds": round(result.seconds, 3),
        "folds": result.folds,
        "sketches": len(run.ids),
        "copies": run.copies,
        "in_sample": run.in_sample,
    }


def _line(run: Run) -> str:
    result = run.evaluation
    low, high = result.interval
    shares = {
        "baseline": result.baseline_accuracy,
        "macro F1": result.macro_f1,
        "top-5": result.top_accuracy(5),
        "train": result.train_accuracy,
    }
    parts = [
        f"{run.model:18} test {result.test_accuracy:6.1%} ({100 * low:.1f} to {100 * high:.1f})"
    ]
    parts += [f"{name} {share:.1%}" for name, share in shares.items() if share is not None]
    parts.append(duration(result.seconds))
    if run.features:
        parts.append(f"on {run.features}")
    if run.name and not run.in_sample:
        parts.append(f"fields {run.name}.*")
    return "  ".join(parts)


def _best_two(runs: list[Run]) -> str:
    first, second = sorted(runs, key=lambda run: -run.evaluation.test_accuracy)[:2]
    try:
        test = evaluating.compare_runs(first, second)
    except StudioError as error:
        return f"{error}."
    return (
        f"{first.model} against {second.model} on the same {test.sketches:,}:"
        f" {100 * test.difference:+.1f} points ({100 * test.low:+.1f} to {100 * test.high:+.1f}),"
        f" p = {test.p_value:.2g}."
    )

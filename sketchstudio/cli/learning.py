"""Commands that run models."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sketchstudio.cli.output import AsJson, CollectionFile, Sources, complain, emit, watching
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FEATURES, PAPER_FEATURES
from sketchstudio.formats import Unreadable
from sketchstudio.models.catalogue import MODELS, PAPER_MODELS, editable_parameters, make_model
from sketchstudio.models.model_file import save_model
from sketchstudio.tasks import auditing, classifying, evaluating, styling, training
from sketchstudio.tasks.library import DEFAULT_MODEL, SHIPPED, recogniser_of_words
from sketchstudio.tasks.similarity import build_index
from sketchstudio.wording import count, duration

_FEATURES_HELP = f"One of {', '.join(FEATURES)}."
_MODEL_HELP = f"One of {', '.join(MODELS)}."
Features = Annotated[str, Option(help=_FEATURES_HELP)]
BestFeatures = Annotated[
    str | None,
    Option(help=f"{_FEATURES_HELP} Default: embedding, or hog-bof on sketches the network saw."),
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A parameter, such as C=3.")
]


def classify(
    sources: Sources,
    model: Annotated[str, Option(help=f"{' or '.join(SHIPPED)}, or a file.")] = DEFAULT_MODEL,
    top: Annotated[int, Option(min=1, help="How many guesses.")] = 5,
    labels: Annotated[
        str | None, Option(metavar="A,B,C", help="Choose among these, with SigLIP 2.")
    ] = None,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster.")] = None,
    as_json: AsJson = False,
) -> None:
    """Guess what each sketch shows."""
    if labels and model != DEFAULT_MODEL:
        raise StudioError("give --labels or --model, not both: SigLIP 2 chooses among --labels")
    recogniser = recogniser_of_words(labels.split(",")) if labels else model
    failed = False
    with watching() as progress:
        for item in classifying.classify(
            sources, recogniser, top=top, dask=dask, progress=progress
        ):
            if isinstance(item, Unreadable):
                failed = True
                complain(item)
                continue
            guesses = [
                {"label": g.label, "probability": round(g.probability, 6)} for g in item.guesses
            ]
            text = ", ".join(f"{guess.label} {guess.probability:.0%}" for guess in item.guesses)
            record = {"name": item.name, "predictions": guesses, "in_sample": item.in_sample}
            emit(as_json, record, f"{item.name}: {text}" + " (in-sample)" * item.in_sample)
    raise Exit(int(failed))


def train(
    file: CollectionFile,
    out: Annotated[Path, Option(metavar="FILE", help="The model file to write.")],
    model: Annotated[str, Option(help=_MODEL_HELP)] = "ova-svm",
    features: BestFeatures = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Train a model on a collection's labelled sketches."""
    training.check_replaceable(out)
    with Collection(file) as collection, watching() as progress:
        trained = training.train(
            collection, model, features, settings=_parsed(settings), progress=progress
        )
    save_model(trained, out)
    record = {"model": model, "features": trained.features, "description": trained.description}
    emit(as_json, record, f"{trained.description} Wrote {out}")


def evaluate(
    file: CollectionFile,
    model: Annotated[
        list[str] | None, Option(help=f"{_MODEL_HELP} Default: the first six.")
    ] = None,
    features: Features = PAPER_FEATURES,
    folds: Annotated[int, Option(min=2)] = 10,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Cross-validate models, and save the results with the collection."""
    models, wanted = model or PAPER_MODELS, _parsed(settings)
    shared_out = {
        name: {k: v for k, v in wanted.items() if k in editable_parameters(make_model(name))}
        for name in models
    }
    if unused := set(wanted).difference(*shared_out.values()):
        raise StudioError(f"none of these models has the parameter {min(unused)}")
    with Collection(file) as collection, watching() as progress:
        runs = evaluating.evaluate(
            collection, models, features, folds=folds, settings=shared_out, progress=progress
        )
        for number, run in enumerate(runs):
            if not number:
                complain(run.method)
            result = run.evaluation
            record = {
                "model": run.model,
                "features": run.features,
                "train_accuracy": result.train_accuracy,
                "test_accuracy": result.test_accuracy,
                "test_spread": result.test_spread,
                "top5_accuracy": result.top_accuracy(5),
                "seconds": round(result.seconds, 3),
                "folds": result.folds,
                "in_sample": run.in_sample,
            }
            text = (
                f"{run.model:18} train {result.train_accuracy:6.1%}"
                f"  test {result.test_accuracy:6.1%} ± {100 * result.test_spread:.1f}"
                f"  top-5 {result.top_accuracy(5):6.1%}  {duration(result.seconds)}"
            )
            emit(as_json, record, text)


def styles(
    file: CollectionFile,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    features: Features = PAPER_FEATURES,
    as_json: AsJson = False,
) -> None:
    """Cluster each category into the ways it is drawn."""
    with Collection(file) as collection, watching() as progress:
        results = (
            [styling.category_styles(collection, category, features, progress)]
            if category
            else styling.all_styles(collection, features, progress)
        )
        for found in results:
            record = {
                "category": found.category,
                "k": found.k,
                "silhouette": found.silhouette,
                "clusters": [collection.column("name", ids) for ids in found.clusters],
                "outliers": collection.column("name", found.outliers),
            }
            sizes = " + ".join(f"{len(ids):,}" for ids in found.clusters)
            text = f"{found.category}: {count(found.k, 'style')} ({sizes})"
            text += "" if found.silhouette is None else f", silhouette {found.silhouette:.2f}"
            emit(as_json, record, f"{text}, {count(len(found.outliers), 'outlier')}")


def audit(file: CollectionFile, features: BestFeatures = None, as_json: AsJson = False) -> None:
    """List likely wrong labels, duplicates and outliers, worst first."""
    with Collection(file) as collection, watching() as progress:
        findings, method, _ = auditing.audit(collection, features, progress)
    for each in findings:
        record = {k: getattr(each, k) for k in ("name", "kind", "score", "suggested", "label")}
        advice = {"label": "looks like", "duplicate": "copies"}.get(each.kind)
        text = f"{each.kind:10}{each.score:6.2f}  {each.name} ({each.label or 'unlabelled'})"
        emit(as_json, record, f"{text} {advice} {each.suggested}" if advice else text)
    kinds = Counter(each.kind for each in findings)
    found = (count(kinds[kind], kind.replace("label", "doubtful label")) for kind in auditing.KINDS)
    complain(f"{method} Found {', '.join(found)}.")


def search(
    file: CollectionFile,
    words: Annotated[str, Argument(help='Such as "bear standing up".')],
    top: Annotated[int, Option(min=1)] = 20,
    as_json: AsJson = False,
) -> None:
    """Find sketches by words, with SigLIP 2."""
    if not words.strip():
        raise StudioError("give some words to search for")
    with Collection(file) as collection, watching() as progress:
        ids = build_index(collection, "siglip", progress).matching(words, top)
        for entry in collection.entries(ids):
            emit(as_json, {"name": entry.name, "label": entry.label}, entry.name)


def _parsed(settings: list[str] | None) -> dict[str, str]:
    return {key: value for key, _, value in (each.partition("=") for each in settings or [])}

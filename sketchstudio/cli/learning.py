"""Commands that run models."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.output import (
    AsJson,
    CollectionFile,
    WhereOption,
    complain,
    emit,
    watching,
)
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import FEATURES
from sketchstudio.models.catalogue import MODELS
from sketchstudio.models.model_file import save_model
from sketchstudio.tasks import auditing, mapping, similarity, suggesting, training, vectors
from sketchstudio.tasks.seen import LARGE_COLLECTION, learned_features
from sketchstudio.wording import count

_FEATURES_HELP = f"One of {', '.join(FEATURES)}, or an .npz file of names and vectors."
_MODEL_HELP = f"One of {', '.join(MODELS)}."
Features = Annotated[str, Option(help=_FEATURES_HELP)]
_LEARNED = f"Default: embedding, or fast past {LARGE_COLLECTION:,} sketches"
LearnedFeatures = Annotated[str | None, Option(help=f"{_FEATURES_HELP} {_LEARNED}.")]
BestFeatures = Annotated[
    str | None, Option(help=f"{_FEATURES_HELP} {_LEARNED}; hog-bof on sketches the network saw.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A parameter, such as C=3.")
]


def describe(
    file: CollectionFile,
    features: Annotated[
        str | None, Option(help=f"One of {', '.join(FEATURES)}. {_LEARNED}.")
    ] = None,
    where: WhereOption = None,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster.")] = None,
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
    model: Annotated[str, Option(help=_MODEL_HELP)] = "ova-svm",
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


def audit(
    file: CollectionFile,
    features: BestFeatures = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """List likely wrong labels, duplicates and outliers, worst first."""
    with Collection(file) as collection, watching() as progress:
        findings, method, _ = auditing.audit(collection, features, progress, where=where)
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
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Find sketches by words, with SigLIP 2."""
    if not words.strip():
        raise StudioError("give some words to search for")
    with Collection(file) as collection, watching() as progress:
        index = similarity.build_index(collection, "siglip", progress, where=where)
        complain(f"Among {index.scope}.")
        for entry in collection.entries(index.matching(words, top)):
            emit(as_json, {"name": entry.name, "label": entry.label}, entry.name)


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
        found = similarity.similar(collection, name, top, features, where=where, progress=progress)
    complain(found.method)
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
        layout = mapping.make_map(collection, features, progress, where=where, anew=anew)
        names = collection.values("name", layout.ids)
        write_figure("map", layout, collection, colour)
    complain(f"{layout.description}.")
    for name, (x, y) in zip(names, layout.positions.tolist(), strict=True):
        record = {"name": name, "x": round(x, 6), "y": round(y, 6)}
        emit(as_json, record, f"{x:8.4f} {y:8.4f}  {name}")


def suggest(
    file: CollectionFile,
    model: Annotated[
        str | None, Option(help="A shipped model or a file. Default: learn from the labels so far.")
    ] = None,
    where: WhereOption = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a label for each unlabelled sketch. No label is changed."""
    source = model or suggesting.OWN_LABELS
    with Collection(file) as collection, watching() as progress:
        found = suggesting.suggest(collection, source=source, progress=progress, where=where)
        names = collection.values("name", list(found.guesses))
    complain(found.method)
    for name, (best, *_) in zip(names, found.guesses.values(), strict=True):
        record = {"name": name, "label": best.label, "probability": round(best.probability, 6)}
        emit(as_json, record, f"{name}: {best.label} {best.probability:.0%}")


def parsed_settings(settings: list[str] | None) -> dict[str, str]:
    return {key: value for key, _, value in (each.partition("=") for each in settings or [])}

"""The `styles` command."""

from typing import Annotated

from typer import Option

from sketchstudio.cli.feature_options import Features
from sketchstudio.cli.figures import FigureFile, FigureSize, figure_writer
from sketchstudio.cli.options import AsJson, CollectionFile, WhereOption
from sketchstudio.cli.output import emit, watching
from sketchstudio.collection import Collection
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.tasks.styles import CategoryStyles, all_styles, category_styles, named_styles
from sketchstudio.wording import count


def styles(
    file: CollectionFile,
    category: Annotated[str | None, Option(help="Only this category.")] = None,
    features: Features = PAPER_FEATURES,
    where: WhereOption = None,
    figure: FigureFile = None,
    figure_size: FigureSize = None,
    as_json: AsJson = False,
) -> None:
    """Cluster each category into the ways it is drawn."""
    with Collection(file) as collection, watching() as progress:
        write_figure = figure_writer(collection, figure, figure_size)
        results = (
            [category_styles(collection, category, features, progress, where=where)]
            if category
            else all_styles(collection, features, progress, where=where)
        )
        named = []
        for found in results:
            record = {
                "category": found.category,
                "k": found.k,
                "silhouette": found.silhouette,
                "separate": found.separate,
                "stability": found.stability,
                "sampled": found.sampled,
                "clusters": [collection.values("name", ids) for ids in found.clusters],
                "outliers": collection.values("name", found.outliers),
            }
            emit(as_json, record, _described(found))
            named += named_styles(collection, found)
        named.sort(key=lambda style: (-(style.found.silhouette or 0), style.found.category))
        write_figure("styles", named)


def _described(found: CategoryStyles) -> str:
    sizes = " + ".join(f"{len(ids):,}" for ids in found.clusters)
    parts = [f"{found.category}: {found.headline} ({sizes})"]
    if found.silhouette is not None:
        parts.append(f"silhouette {found.silhouette:.2f}")
    if found.stability is not None:
        parts.append(f"stability {found.stability:.2f}")
    parts.append(count(len(found.outliers), "outlier"))
    if found.sampled:
        parts.append(f"found on a sample of {found.sampled:,}")
    return ", ".join(parts)

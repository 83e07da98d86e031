"""Finding, keeping and naming the styles of a collection's categories."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.styles import FITTED_ON, Styles, find_styles
from sketchstudio.analysis.traits import Portrait, portraits
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Query
from sketchstudio.errors import StudioError
from sketchstudio.features.bag_of_features import balanced
from sketchstudio.features.base import unit
from sketchstudio.features.catalogue import PAPER_FEATURES, feature_set
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.vectors import compact_vectors, transform, vectors_of
from sketchstudio.workers import in_workers

_KIND = "styles"
_NAME = "style name"
_PORTRAYED_FROM = 60


@dataclass(frozen=True, eq=False)
class CategoryStyles:
    category: str
    features: str
    k: int
    """The best k, unless the user chose another."""
    ids: Ints = field(repr=False)
    styles: Styles = field(repr=False)

    @property
    def clusters(self) -> list[Ints]:
        """Each style's ids, from typical to odd."""
        return [self.ids[members] for members in self.styles.clusters(self.k)]

    @property
    def outliers(self) -> Ints:
        return self.ids[self.styles.outliers]

    @property
    def silhouette(self) -> float | None:
        return self.styles.silhouette(self.k)


class StyleSummary(NamedTuple):
    k: int
    silhouette: float | None
    stale: bool


class NearestStyle(NamedTuple):
    title: str
    found: CategoryStyles
    members: Ints


def category_styles(
    collection: Collection,
    category: str,
    features: str = PAPER_FEATURES,
    progress: Progress = SILENT,
) -> CategoryStyles:
    """The saved result while the category's members are unchanged, else a fresh one."""
    ids = _members(collection, category, features)
    if saved := _saved(collection, category, features, ids):
        return saved
    points = _points(collection, category, ids, features, progress.part(0, 0.8))
    styles = find_styles(points, feature_set(features).for_styles, progress=progress.part(0.8, 1))
    return save_styles(collection, CategoryStyles(category, features, styles.best_k, ids, styles))


def all_styles(
    collection: Collection, features: str = PAPER_FEATURES, progress: Progress = SILENT
) -> Iterator[CategoryStyles]:
    """Those that are saved first, then the rest as worker processes finish them."""
    members = {
        name: _members(collection, name, features) for name in collection.overview().categories
    }
    members = {name: ids for name, ids in members.items() if len(ids)}
    if not members:
        needed = "labelled sketches" + " with strokes" * feature_set(features).needs_strokes
        raise StudioError(f"{collection.path.name}: there are no {needed} to cluster")
    missing = []
    for category, ids in members.items():
        progress.check()
        if saved := _saved(collection, category, features, ids):
            yield saved
        else:
            missing.append(category)
    if not missing:
        return
    everything = np.concatenate([members[category] for category in missing])
    chunks = np.array_split(everything, len(everything) // 2_000 + 1)
    for step, chunk in enumerate(chunks):  # fills the cache on all cores
        vectors_of(collection, chunk, features, progress.part(0, 0.5).step(step, len(chunks)))
    quiet = Progress(stop=progress.stop)
    points = (_points(collection, name, members[name], features, quiet) for name in missing)
    tracked = progress.part(0.5, 1).track(missing, "Clustering")
    cluster = partial(find_styles, space=feature_set(features).for_styles)
    for category, styles in zip(tracked, in_workers(cluster, points, progress), strict=True):
        found = CategoryStyles(category, features, styles.best_k, members[category], styles)
        yield save_styles(collection, found)


def save_styles(collection: Collection, found: CategoryStyles) -> CategoryStyles:
    summary = {
        "k": found.k,
        "silhouette": found.silhouette,
        "stamp": _stamp(found.ids, found.features),
    }
    collection.results.save(
        _KIND, _key(found.category, found.features), summary, vars(found.styles)
    )
    return found


def style_summaries(collection: Collection, features: str) -> dict[str, StyleSummary]:
    summaries = {}
    for key, summary in collection.results.summaries(_KIND).items():
        category, used = json.loads(key)
        if used == features:
            stale = summary["stamp"] != _stamp(_members(collection, category, features), features)
            summaries[category] = StyleSummary(summary["k"], summary["silhouette"], stale)
    return summaries


def style_portraits(collection: Collection, found: CategoryStyles) -> list[Portrait]:
    styles = [collection.sketches(ids[sample(len(ids), _PORTRAYED_FROM)]) for ids in found.clusters]
    return portraits(styles, by_process=feature_set(found.features).needs_strokes)


def style_names(collection: Collection, found: CategoryStyles) -> list[str | None]:
    """A name is pinned to a sketch, so it follows its style through any re-clustering."""
    pinned = collection.facts(_NAME)
    return [
        next((pinned[pin] for pin in _pins(found, ids) if pin in pinned), None)
        for ids in found.clusters
    ]


def name_style(collection: Collection, found: CategoryStyles, style: int, name: str) -> None:
    pins, pinned = list(_pins(found, found.clusters[style])), collection.facts(_NAME)
    cleared: dict[str, str | None] = {pin: None for pin in pins if pin in pinned}
    collection.edit.decide("Name a style", _NAME, cleared | {pins[0]: name.strip() or None})


def tag_styles(collection: Collection, found: CategoryStyles) -> None:
    named = zip(style_names(collection, found), found.clusters, strict=True)
    collection.edit.tag_groups([(name, ids) for name, ids in named if name])


def styles_by_country(collection: Collection, found: CategoryStyles) -> dict[str, list[Ints]]:
    """Each country's ids in each style, the countries with most sketches first."""
    countries = [
        np.array(
            collection.values("countrycode", ids)
            if "countrycode" in collection.fields()
            else [None] * len(ids),
            object,
        )
        for ids in found.clusters
    ]
    totals = Counter(country for each in countries for country in each if country)
    pairs = list(zip(found.clusters, countries, strict=True))
    return {name: [ids[each == name] for ids, each in pairs] for name, _ in totals.most_common()}


def nearest_style(
    collection: Collection, category: str, sketch: Sketch, progress: Progress = SILENT
) -> NearestStyle | None:
    """By appearance. None where the category is absent, or too large to cluster unasked."""
    ids = _members(collection, category, PAPER_FEATURES)
    saved = _saved(collection, category, PAPER_FEATURES, ids)
    if not saved and not 0 < len(ids) <= FITTED_ON:
        return None
    found = saved or category_styles(collection, category, PAPER_FEATURES, progress)
    members = (ids[sample(len(ids), 200)] for ids in found.clusters)
    centres = [
        unit(balanced(vectors_of(collection, ids, PAPER_FEATURES, progress))).mean(axis=0)
        for ids in members
    ]
    drawn = unit(balanced(transform(PAPER_FEATURES, [sketch])))
    style = int(np.linalg.norm(centres - drawn, axis=1).argmin())
    numbered = f"style {style + 1} of {found.k}" if found.k > 1 else "its one style"
    title = style_names(collection, found)[style] or numbered
    return NearestStyle(title, found, found.clusters[style])


def _members(collection: Collection, category: str, features: str) -> Ints:
    states = ("included", *["with strokes"] * feature_set(features).needs_strokes)
    return collection.ids(Query(label=category, states=states))


def _points(
    collection: Collection, category: str, ids: Ints, features: str, progress: Progress
) -> Floats:
    if not len(ids):
        needed = "sketches" + " with strokes" * feature_set(features).needs_strokes
        raise StudioError(f"{collection.path.name}: the category {category} has no {needed}")
    if len(ids) > 5 * FITTED_ON and not feature_set(features).for_styles:
        return compact_vectors(collection, ids, features, 100, progress)
    return vectors_of(collection, ids, features, progress)


def _saved(
    collection: Collection, category: str, features: str, ids: Ints
) -> CategoryStyles | None:
    saved = collection.results.load(_KIND, _key(category, features))
    if saved is None or saved.summary["stamp"] != _stamp(ids, features):
        return None
    styles = replace(Styles(**saved.arrays), best_k=int(saved.arrays["best_k"]))
    return CategoryStyles(category, features, saved.summary["k"], ids, styles)


def _key(category: str, features: str) -> str:
    return json.dumps([category, features])


def _stamp(ids: Ints, features: str) -> str:
    return hashlib.sha256(ids.tobytes() + feature_set(features).recipe.encode()).hexdigest()


def _pins(found: CategoryStyles, ids: Sequence[int] | Ints) -> Iterator[str]:
    return (f"{found.features}:{sketch_id}" for sketch_id in ids)

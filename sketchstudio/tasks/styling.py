"""Finding, keeping and naming the styles of a collection's categories."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.styles import FITTED_ON, Styles, find_styles
from sketchstudio.analysis.traits import Portrait, portraits
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import (
    INCLUDED,
    WITH_STROKES,
    Among,
    Basis,
    Collection,
    Columns,
    Condition,
    Filter,
    Where,
    conditions,
)
from sketchstudio.errors import StudioError
from sketchstudio.features.bag_of_features import balanced
from sketchstudio.features.base import unit
from sketchstudio.features.catalogue import PAPER_FEATURES
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.own_vectors import is_own
from sketchstudio.tasks.vectors import (
    compact_vectors,
    features_named,
    has_vector,
    transform,
    vectors_of,
)
from sketchstudio.wording import count
from sketchstudio.workers import in_workers

__all__ = ["Portrait"]

FIELD = "style"
"""Holds, for each category, the clustering that was last asked for."""
_KIND = "styles"
_NAME = "style name"
_PORTRAYED_FROM = 60
_FIRST_RECIPE = "v1-ink1"


@dataclass(frozen=True, eq=False)
class Members:
    """The sketches of one category that are clustered."""

    category: str
    features: str
    ids: Ints = field(repr=False)
    basis: Basis = field(repr=False)
    is_part: bool
    """A scope leaves some of the category out."""

    @property
    def key(self) -> str:
        return _key(self.category, self.features, self.is_part)


@dataclass(frozen=True, eq=False)
class CategoryStyles(Members):
    k: int
    """The best k, unless the user chose another."""
    styles: Styles = field(repr=False)

    @cached_property
    def clusters(self) -> list[Ints]:
        """Each style's ids, from typical to odd."""
        return [self.ids[members] for members in self.styles.clusters(self.k)]

    @property
    def outliers(self) -> Ints:
        return self.ids[self.styles.outliers]

    @property
    def silhouette(self) -> float | None:
        return self.styles.silhouette(self.k)

    @property
    def stability(self) -> float | None:
        return self.styles.stability(self.k)

    @property
    def separate(self) -> bool:
        return self.styles.are_separate(self.k)

    @property
    def by_process(self) -> bool:
        """Clustered by how the sketches were drawn, and not by how they look."""
        return features_named(self.features).needs_strokes

    @property
    def sampled(self) -> int | None:
        """How many sketches the styles were found on, if that was a sample."""
        return FITTED_ON if len(self.ids) - len(self.outliers) > FITTED_ON else None

    @property
    def headline(self) -> str:
        if self.k == 1 or self.separate:
            return count(self.k, "separate style" if self.separate else "style")
        return "2 ends of one range" if self.k == 2 else f"{self.k} parts of one range"

    @property
    def summary(self) -> "StyleSummary":
        return StyleSummary(self.k, self.silhouette, self.stability, self.separate, stale=False)


class StyleSummary(NamedTuple):
    k: int
    silhouette: float | None
    stability: float | None
    separate: bool | None
    """None in a result from before this was tested."""
    stale: bool


class NamedStyle(NamedTuple):
    found: CategoryStyles
    number: int
    title: str

    @property
    def members(self) -> Ints:
        return self.found.clusters[self.number]


def category_styles(
    collection: Collection,
    category: str,
    features: str = PAPER_FEATURES,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> CategoryStyles:
    """The saved result while the category's members are unchanged, else a fresh one."""
    members = _members(collection, category, features, where)
    if not len(members.ids):
        raise StudioError(f"{collection.path.name}: {category} has no {_needed(features, where)}")
    found = _saved(collection, members) or _clustered(collection, members, progress)
    return save_styles(collection, found)


def all_styles(
    collection: Collection,
    features: str = PAPER_FEATURES,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> Iterator[CategoryStyles]:
    """Those that are saved first, then the rest as worker processes finish them."""
    groups = _ids_by_category(collection, features, where)
    if not groups:
        needed = f"labelled {_needed(features, where)}"
        raise StudioError(f"{collection.path.name}: there are no {needed} to cluster")
    missing = []
    for category, ids in groups.items():
        progress.check()
        # A long list of ids is narrowed first, or every category would have to read all of it.
        scope = [Among(ids, c.title) if isinstance(c, Among) else c for c in conditions(where)]
        members = _members(collection, category, features, scope)
        if saved := _saved(collection, members):
            yield save_styles(collection, saved)
        else:
            missing.append(members)
    if not missing:
        return
    everything = np.concatenate([members.ids for members in missing])
    chunks = np.array_split(everything, len(everything) // 2_000 + 1)
    for step, chunk in enumerate(chunks):  # fills the cache on all cores
        vectors_of(collection, chunk, features, progress.part(0, 0.5).step(step, len(chunks)))
    points = (_points(collection, members, Progress(stop=progress.stop)) for members in missing)
    tracked = progress.part(0.5, 1).track(missing, "Clustering")
    cluster = partial(find_styles, space=features_named(features).for_styles)
    for members, styles in zip(tracked, in_workers(cluster, points, progress), strict=True):
        yield save_styles(collection, _fresh(collection, members, styles))


def save_styles(collection: Collection, found: CategoryStyles) -> CategoryStyles:
    """With the field `style`. Nothing is written if both are already as they should be."""
    titles = [style.title for style in named_styles(collection, found)]
    ids = collection.ids(Where("label", "=", found.category))
    values = np.full(len(ids), None, object)
    known = np.isin(found.ids, ids)
    style_of = found.styles.style_of[found.k - 1, known]
    values[np.searchsorted(ids, found.ids[known])] = np.array([*titles, "outlier"])[style_of]
    summary = {
        "k": found.k,
        "silhouette": found.silhouette,
        "stability": found.stability,
        "separate": found.separate,
        "recipe": _recipe(found.features),
        "members": _digest(found.ids),
    }
    saved, some = collection.results.load(_KIND, found.key), sample(len(ids), 500)
    is_current = saved and (saved.summary, saved.basis.stamp) == (summary, found.basis.stamp)
    name = _field_name(collection)
    if (
        is_current
        and name in collection.fields()
        and collection.values(name, ids[some]) == values[some].tolist()
    ):
        return found
    styles = found.styles
    arrays = {
        "ids": found.ids,
        "best_k": styles.best_k,
        "style_of": styles.style_of,
        "oddness": styles.oddness,
        "silhouettes": styles.silhouettes,
        "reference": styles.reference,
        "positions": styles.positions,
        "valleys": styles.valleys,
        "stabilities": styles.stabilities,
    }
    columns = Columns(ids, {FIELD: values})
    collection.results.save(_KIND, found.key, summary, arrays, found.basis, columns=columns)
    return found


def style_summaries(
    collection: Collection, features: str, where: Filter = None
) -> dict[str, StyleSummary | None]:
    """For every category in the scope. None where it has not been clustered."""
    saved = collection.results.listed(_KIND)
    groups = _ids_by_category(collection, features, where)
    whole = _ids_by_category(collection, features, None) if conditions(where) else groups
    summaries: dict[str, StyleSummary | None] = {}
    for category, ids in groups.items():
        is_part = len(ids) < len(whole.get(category, ()))
        result, digest = saved.get(_key(category, features, is_part)), _digest(ids)
        if result is None or (is_part and result.summary["members"] != digest):
            summaries[category] = None
            continue
        stale = collection.results.is_stale(result.basis) or _recipe_differs(
            result.summary, features
        )
        told = result.summary
        summaries[category] = StyleSummary(
            told["k"], told["silhouette"], told.get("stability"), told.get("separate"), stale
        )
    return summaries


def style_portraits(collection: Collection, found: CategoryStyles) -> list[Portrait]:
    styles = [collection.sketches(ids[sample(len(ids), _PORTRAYED_FROM)]) for ids in found.clusters]
    return portraits(styles, by_process=found.by_process)


def style_names(collection: Collection, found: CategoryStyles) -> list[str | None]:
    """A name is pinned to a sketch, so it follows its style through any re-clustering."""
    pinned = collection.facts(_NAME)
    return [
        next((pinned[pin] for pin in _pins(found, ids) if pin in pinned), None) if pinned else None
        for ids in found.clusters
    ]


def named_styles(collection: Collection, found: CategoryStyles) -> list[NamedStyle]:
    """Each under the user's name for it, or its number."""
    names = enumerate(style_names(collection, found))
    return [NamedStyle(found, number, name or f"style {number + 1}") for number, name in names]


def name_style(collection: Collection, found: CategoryStyles, style: int, name: str) -> None:
    pins, pinned = list(_pins(found, found.clusters[style])), collection.facts(_NAME)
    cleared: dict[str, str | None] = {pin: None for pin in pins if pin in pinned}
    collection.edit.decide("Name a style", _NAME, cleared | {pins[0]: name.strip() or None})


def tag_styles(collection: Collection, found: CategoryStyles) -> None:
    named = zip(style_names(collection, found), found.clusters, strict=True)
    collection.edit.tag_groups([(name, ids) for name, ids in named if name])


def nearest_style(
    collection: Collection, category: str, sketch: Sketch, progress: Progress = SILENT
) -> NamedStyle | None:
    """By appearance. None where the category is absent, or too large to cluster unasked."""
    members = _members(collection, category, PAPER_FEATURES, None)
    found = _saved(collection, members)
    if found is None:
        if not 0 < len(members.ids) <= FITTED_ON:
            return None
        found = save_styles(collection, _clustered(collection, members, progress))
    samples = (ids[sample(len(ids), 200)] for ids in found.clusters)
    centres = [
        unit(balanced(vectors_of(collection, ids, PAPER_FEATURES, progress))).mean(axis=0)
        for ids in samples
    ]
    drawn = unit(balanced(transform(PAPER_FEATURES, [sketch])))
    style = int(np.linalg.norm(centres - drawn, axis=1).argmin())
    numbered = f"style {style + 1} of {found.k}" if found.k > 1 else "its one style"
    return NamedStyle(found, style, style_names(collection, found)[style] or numbered)


def _usable(collection: Collection, features: str, where: Filter) -> tuple[Condition, ...]:
    """A condition on `style` itself is left out: each clustering would change its own scope."""
    own = _field_name(collection)
    scope = (c for c in conditions(where) if not (isinstance(c, Where) and c.field == own))
    return conditions(
        scope, INCLUDED, WITH_STROKES if features_named(features).needs_strokes else None
    )


def _needed(features: str, where: Filter) -> str:
    sketches = "sketches with strokes" if features_named(features).needs_strokes else "sketches"
    return f"{sketches} in this scope" if conditions(where) else sketches


def _ids_by_category(collection: Collection, features: str, where: Filter) -> dict[str, Ints]:
    ids, labels = collection.labelled(_usable(collection, features, where))
    groups: dict[str, list[int]] = {}
    described = has_vector(collection, ids, features)
    for sketch_id, label in zip(ids[described].tolist(), labels[described], strict=True):
        groups.setdefault(label, []).append(sketch_id)
    return {name: np.array(groups[name]) for name in sorted(groups, key=str.casefold)}


def _members(collection: Collection, category: str, features: str, where: Filter) -> Members:
    label = Where("label", "=", category)
    whole, scope = (
        conditions(label, _usable(collection, features, each)) for each in (None, where)
    )
    is_part = scope != whole and collection.count(scope) < collection.count(whole)
    basis = collection.results.basis(scope if is_part else whole)
    ids = np.sort(collection.ids(basis.where))
    return Members(category, features, ids[has_vector(collection, ids, features)], basis, is_part)


def _points(collection: Collection, members: Members, progress: Progress) -> Floats:
    ids, features = members.ids, members.features
    if len(ids) > 5 * FITTED_ON and not features_named(features).for_styles:
        return compact_vectors(collection, ids, features, 100, progress)
    return vectors_of(collection, ids, features, progress)


def _clustered(collection: Collection, members: Members, progress: Progress) -> CategoryStyles:
    points, space = (
        _points(collection, members, progress.part(0, 0.8)),
        features_named(members.features).for_styles,
    )
    return _fresh(collection, members, find_styles(points, space, progress=progress.part(0.8, 1)))


def _fresh(collection: Collection, members: Members, styles: Styles) -> CategoryStyles:
    """A k that the user chose for these very sketches stands."""
    k, saved = styles.best_k, collection.results.load(_KIND, members.key)
    if (
        saved
        and np.array_equal(saved.arrays["ids"], members.ids)
        and saved.summary["k"] != saved.arrays["best_k"]
    ):
        k = min(saved.summary["k"], styles.max_k)
    return CategoryStyles(**vars(members), k=k, styles=styles)


def _saved(collection: Collection, members: Members) -> CategoryStyles | None:
    """A result from before styles were tested for valleys is computed again."""
    saved = collection.results.load(_KIND, members.key)
    if saved is None or saved.basis.stamp != members.basis.stamp or "valleys" not in saved.arrays:
        return None
    if _recipe_differs(saved.summary, members.features):
        return None
    arrays = saved.arrays
    styles = Styles(
        best_k=int(arrays["best_k"]),
        style_of=arrays["style_of"],
        oddness=arrays["oddness"],
        silhouettes=arrays["silhouettes"],
        reference=arrays["reference"],
        positions=arrays["positions"],
        valleys=arrays["valleys"],
        stabilities=arrays["stabilities"],
    )
    return CategoryStyles(**vars(members), k=saved.summary["k"], styles=styles)


def _field_name(collection: Collection) -> str:
    """The result's field has a suffix if the user has a `style` of their own."""
    fields = collection.fields()
    results = (name for name, each in fields.items() if each.kind == "result")
    return next((n for n in results if n.rstrip("_0123456789") == FIELD), fields.free_name(FIELD))


def _recipe(features: str) -> str:
    """A user's file of vectors may be written anew."""
    return (
        str(Path(features).stat().st_mtime_ns)
        if is_own(features)
        else features_named(features).recipe
    )


def _recipe_differs(summary: dict[str, object], features: str) -> bool:
    return summary.get("recipe", _FIRST_RECIPE) != _recipe(features)


def _key(category: str, features: str, is_part: bool) -> str:
    return json.dumps([category, features, "part"] if is_part else [category, features])


def _digest(ids: Ints) -> str:
    return hashlib.sha256(ids.astype(np.int64).tobytes()).hexdigest()


def _pins(found: CategoryStyles, ids: Ints) -> Iterator[str]:
    return (f"{found.features}:{sketch_id}" for sketch_id in ids)

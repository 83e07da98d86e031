"""Finding, keeping and naming the styles of a collection's categories."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.styles import FITTED_ON, find_styles
from sketchstudio.analysis.traits import Portrait, portraits
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import (
    INCLUDED,
    WITH_STROKES,
    Among,
    Collection,
    Condition,
    Filter,
    Where,
    conditions,
)
from sketchstudio.collection.facts import STYLE_NAME
from sketchstudio.errors import StudioError
from sketchstudio.features.base import unit
from sketchstudio.progress import SILENT, Progress, Tally
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.styles.results import (
    ASPECTS,
    FIELD,
    KIND,
    POSE,
    AllStyles,
    Aspect,
    CategoryStyles,
    Members,
    StyleSummary,
    key_of,
    load,
    pins_of,
    settled_features,
    summary_of,
    with_chosen_k,
)
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    compact_vectors,
    features_named,
    features_option,
    has_vector,
    lazy_vectors,
    transform,
    vectors_of,
)
from sketchstudio.workers import in_workers

_PINS = 3  # sketches that carry a name, so that it outlasts the loss of one
_PORTRAYED_FROM = 60
_CHECKED = 500  # values of the field, to see whether it holds another clustering


class NamedStyle(NamedTuple):
    found: CategoryStyles
    number: int
    title: str

    @property
    def members(self) -> Ints:
        return self.found.clusters[self.number]


@task()
def styles(
    collection: Collection,
    category: str | None = None,
    features: FeaturesOption = None,
    *,
    by: Aspect | None = None,
    where: Filter = None,
    progress: Progress = SILENT,
) -> AllStyles:
    """Cluster each category into the ways in which it is drawn, and fill the field `style`.

    category: only this one.
    features: a feature set's name, or your own vectors, in place of `by`.
    by: `kind`, `pose`, or `drawing` for how it was drawn. By default kinds, or poses in a category
        that has only one kind.
    where: which sketches.
    """
    features = features_option(collection, features, where)
    if by and features:
        raise StudioError("styles are found either by an aspect or by features, not by both")
    features = ASPECTS[by] if by else features
    found = all_styles(collection, features, progress, where=where, category=category)
    return AllStyles({e.category: e for e in sorted(found, key=lambda e: e.category.casefold())})


def category_styles(
    collection: Collection,
    category: str,
    features: str | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
) -> CategoryStyles:
    """The saved result while the category's members are unchanged, else a fresh one."""
    [found] = all_styles(collection, features, progress, where=where, category=category)
    return found


def all_styles(
    collection: Collection,
    features: str | None = None,
    progress: Progress = SILENT,
    *,
    where: Filter = None,
    category: str | None = None,
) -> Iterator[CategoryStyles]:
    """Every category's styles, or those of one, each as soon as it is known."""
    chosen = conditions(Where("label", "=", category) if category else None, where)
    if not (groups := _ids_by_category(collection, features or KIND, chosen)):
        needed = _needed(features or KIND, where)
        problem = f"{category} has no {needed}" if category else f"there are no labelled {needed}"
        raise StudioError(f"{collection.path.name}: {problem} to cluster")
    if features:
        for found in _each(collection, groups, features, where, progress):
            yield save_styles(collection, found)
        return
    settled, one_kind = settled_features(collection), {}
    posed = {name: groups.pop(name) for name in list(groups) if settled.get(name) == POSE}
    for kinds in _each(collection, groups, KIND, where, progress.part(0, 0.6)):
        if kinds.k > 1 or kinds.category in settled:
            yield save_styles(collection, kinds)
        else:
            one_kind[kinds.category], posed[kinds.category] = kinds, groups[kinds.category]
    for poses in _each(collection, posed, POSE, where, progress.part(0.6, 1)):
        shown = poses if poses.k > 1 else one_kind.get(poses.category, poses)
        yield save_styles(collection, shown)


def _each(
    collection: Collection,
    groups: dict[str, Ints],
    features: str,
    where: Filter,
    progress: Progress,
) -> Iterator[CategoryStyles]:
    """These categories' styles: the saved ones first, then the rest as workers finish them."""
    missing = []
    for category, ids in groups.items():
        progress.check()
        # A long list of ids is narrowed first, or every category would have to read all of it.
        scope = [Among(ids, c.title) if isinstance(c, Among) else c for c in conditions(where)]
        members = _members(collection, category, features, scope)
        if saved := load(collection, members):
            yield saved
        else:
            missing.append(members)
    if not missing:
        return
    everything = np.concatenate([members.ids for members in missing])
    lazy_vectors(collection, everything, features, progress.part(0, 0.5))  # on all cores
    points = (_points(collection, members, Progress(stop=progress.stop)) for members in missing)
    tally = Tally(progress.part(0.5, 1), "Clustering categories", len(missing))
    cluster = partial(find_styles, space=features_named(features).for_styles)
    if len(missing) == 1:  # it is clustered here, so it can report and be cancelled on the way
        cluster = partial(cluster, progress=progress.part(0.5, 1))
    for members, clustered in zip(missing, in_workers(cluster, points, progress), strict=True):
        yield with_chosen_k(collection, members, clustered).save()
        tally.add(1)


def save_styles(collection: Collection, found: CategoryStyles) -> CategoryStyles:
    """Save the styles with the field `style`, unless both are already as they should be."""
    found = replace(found, collection=collection)
    ids, values = found.columns()
    name, some = _field_name(collection), sample(len(ids), _CHECKED)
    shown = collection.values(name, np.take(ids, some)) if name in collection.fields() else None
    saved = CategoryStyles.load(collection, found.key)
    is_stored = saved is not None and all(
        getattr(saved, part) == getattr(found, part) for part in ("k", "k_is_chosen", "summary")
    )
    return found if is_stored and shown == np.take(values[FIELD], some).tolist() else found.save()


def style_summaries(
    collection: Collection, features: str | None = None, where: Filter = None
) -> dict[str, StyleSummary | None]:
    """A summary of each category in the scope, or None where it has not been clustered."""
    sizes = collection.overview(_usable(collection, features or KIND, where)).categories
    everything = _usable(collection, features or KIND, None)
    whole = collection.overview(everything).categories if where else sizes
    listed = collection.results.listed(CategoryStyles.kind)

    def summary(category: str, name: str) -> StyleSummary | None:
        is_part = sizes[category] < whole.get(category, 0)
        if (saved := listed.get(key_of(category, name, is_part))) is None:
            return None
        if is_part:  # a category keeps one result for a part, maybe another scope's
            members = _members(collection, category, name, where)
            if saved.provenance.stamp != members.provenance.stamp:
                return None
        return summary_of(collection, saved, name)

    asked = dict.fromkeys(sizes, features) if features else settled_features(collection)
    summaries: dict[str, StyleSummary | None] = {}
    for category in sizes:
        found = summary(category, asked.get(category, KIND))
        poses = found and found.k == 1 and category not in asked and summary(category, POSE)
        summaries[category] = poses if poses and poses.k > 1 else found
    return summaries


def style_portraits(collection: Collection, found: CategoryStyles) -> list[Portrait]:
    members = [
        collection.sketches(ids[sample(len(ids), _PORTRAYED_FROM)]) for ids in found.clusters
    ]
    return portraits(members, by_process=found.by_process)


def named_styles(found: CategoryStyles) -> list[NamedStyle]:
    """Each style, under the user's name for it or its number."""
    names = enumerate(found.names())
    return [NamedStyle(found, number, name or f"style {number + 1}") for number, name in names]


def name_style(collection: Collection, found: CategoryStyles, style: int, name: str) -> None:
    names, pinned = found.names(), collection.facts(STYLE_NAME)
    names[style] = name.strip() or None
    changes: dict[str, str | None] = {}
    for title, ids in zip(names, found.clusters, strict=True):
        pins = pins_of(found.features, ids)
        changes |= {pin: None for pin in pins if pinned.get(pin, title) != title}
    changes |= dict.fromkeys(pins_of(found.features, found.clusters[style][:_PINS]), names[style])
    collection.edit.decide("Name a style", STYLE_NAME, changes)


def tag_styles(collection: Collection, found: CategoryStyles) -> None:
    named = zip(found.names(), found.clusters, strict=True)
    collection.edit.tag_groups([(name, ids) for name, ids in named if name])


def nearest_style(
    collection: Collection, category: str, sketch: Sketch, progress: Progress = SILENT
) -> NamedStyle | None:
    """The style that a drawing looks like. None if its category is absent or too large."""
    members = _members(collection, category, settled_features(collection).get(category, KIND), None)
    if 0 < len(members.ids) <= FITTED_ON:
        found = category_styles(collection, category, progress=progress)
    elif saved := load(collection, members):
        found = saved
    else:
        return None
    space = features_named(found.features).for_styles or np.asarray
    samples = (ids[sample(len(ids), 200)] for ids in found.clusters)
    centres = [
        unit(space(vectors_of(collection, ids, found.features, progress))).mean(axis=0)
        for ids in samples
    ]
    drawn = unit(space(transform(found.features, [sketch])))
    style = int(np.linalg.norm(centres - drawn, axis=1).argmin())
    numbered = f"style {style + 1} of {found.k}" if found.k > 1 else "its one style"
    return NamedStyle(found, style, found.names()[style] or numbered)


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
    provenance = collection.results.provenance(scope if is_part else whole)
    ids = np.sort(collection.ids(provenance.where))
    ids = ids[has_vector(collection, ids, features)]
    return Members(category, features, ids, provenance, key_of(category, features, is_part))


def _points(collection: Collection, members: Members, progress: Progress) -> Floats:
    ids, features = members.ids, members.features
    if len(ids) > 5 * FITTED_ON and not features_named(features).for_styles:
        return compact_vectors(collection, ids, features, 100, progress)
    return vectors_of(collection, ids, features, progress)


def _field_name(collection: Collection) -> str:
    """The result's field has a suffix if the user has a `style` of their own."""
    fields = collection.fields()
    results = (name for name, each in fields.items() if each.kind == "result")
    return next((n for n in results if n.rstrip("_0123456789") == FIELD), fields.free_name(FIELD))

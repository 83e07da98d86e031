"""One category's styles, and the record of them that the collection keeps."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from sketchstudio.analysis.neighbours import sample
from sketchstudio.analysis.styles import FITTED_ON, Styles
from sketchstudio.analysis.traits import face_apart
from sketchstudio.arrays import Ints
from sketchstudio.collection import (
    INCLUDED,
    WITH_STROKES,
    Among,
    Collection,
    Columns,
    Provenance,
    Where,
    scope_words,
)
from sketchstudio.collection.facts import STYLE_NAME
from sketchstudio.collection.results import Saved
from sketchstudio.features.catalogue import FAST, PAPER_FEATURES
from sketchstudio.result import Call, Record, Result
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.kept import Kept, built, is_out_of_date
from sketchstudio.tasks.vectors import features_named
from sketchstudio.wording import count

FIELD = "style"
"""Holds, for each category, the clustering that was last asked for."""
Aspect = Literal["kind", "pose", "drawing"]
KIND, POSE = FAST, PAPER_FEATURES
ASPECTS: dict[Aspect, str] = {"kind": KIND, "pose": POSE, "drawing": "temporal"}
"""The features that find each. A network learns to overlook pose, which `hog-bof` cannot."""
_NOUNS = {KIND: "kind", POSE: "pose"}
_FACING_FROM = 40  # sketches of each style


class Members(NamedTuple):
    """The sketches of one category that are clustered."""

    category: str
    features: str
    ids: Ints
    provenance: Provenance
    key: str


@dataclass(frozen=True, eq=False, kw_only=True)
class CategoryStyles(Kept):
    """The ways in which one category is drawn."""

    kind = "styles"

    category: str
    ids: Ints
    k: int
    """The best k, unless the user chose another."""
    styles: Styles
    k_is_chosen: bool = False
    """Also where the choice happens to be the best k."""
    is_tested: bool = True
    """False in a result from collection format 1, which measured no valleys or stability."""
    facing_ks: Sequence[int] | None = None
    """The k at which two styles with no valley between them face opposite ways, once measured."""

    def __str__(self) -> str:
        sizes = " + ".join(f"{len(ids):,}" for ids in self.clusters)
        scores = {"silhouette": self.silhouette, "stability": self.stability}
        parts = [f"{self.category}: {self.headline} ({sizes})"]
        parts += [f"{name} {score:.2f}" for name, score in scores.items() if score is not None]
        parts.append(count(len(self.outliers), "outlier"))
        if self.sampled:
            parts.append(f"found on a sample of {self.sampled:,}")
        return ", ".join(parts)

    def records(self) -> list[Record]:
        keys = ("category", "k", "silhouette", "separate", "stability", "sampled", "by", "features")
        names = partial(self.collection.values, "name")
        members = {"clusters": list(map(names, self.clusters)), "outliers": names(self.outliers)}
        return [{key: getattr(self, key) for key in keys} | members]

    def columns(self) -> Columns:
        """Every sketch of the category gets a value, as an earlier clustering may have had more."""
        titles = [name or f"style {n}" for n, name in enumerate(self.names(), 1)]
        ids = self.collection.ids(Where("label", "=", self.category))
        values, known = np.full(len(ids), None, object), np.isin(self.ids, ids)
        style_of = self.styles.style_of[self.k - 1, known]
        values[np.searchsorted(ids, self.ids[known])] = np.array([*titles, "outlier"])[style_of]
        return Columns(ids, {FIELD: values})

    def names(self) -> list[str | None]:
        """The user's name for each style.

        A name is pinned to typical sketches, and follows most of them through any re-clustering.
        """
        if not (pinned := self.collection.facts(STYLE_NAME)):
            return [None] * self.k
        votes = [
            Counter(pinned[pin] for pin in pins_of(self.features, ids) if pin in pinned)
            for ids in self.clusters
        ]
        return [
            next((name for name, n in own.most_common() if all(n >= v[name] for v in votes)), None)
            for own in votes
        ]

    def _to_record(self) -> dict[str, Any]:
        return super()._to_record() | {"silhouette": self.silhouette}  # for `summary_of`

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        category, features, *_ = json.loads(record["key"])
        record |= {"category": category, "features": features, "best_k": int(record["best_k"])}
        if "valleys" not in record:
            unmeasured = np.full(len(record["style_of"]), np.nan)
            record |= {"valleys": unmeasured, "stabilities": unmeasured, "is_tested": False}
        record["k_is_chosen"] = _is_chosen(record)
        return built(cls, record | {"styles": built(Styles, record)})

    @property
    def is_part(self) -> bool:
        """Whether a scope leaves some of the category out."""
        return self.key == key_of(self.category, self.features, is_part=True)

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
        return self.styles.are_separate(self.k) or self.k in (self.facing_ks or ())

    @property
    def by(self) -> Aspect | None:
        """What the styles differ in, if the features are those of an aspect."""
        return next((name for name, each in ASPECTS.items() if each == self.features), None)

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.features, "style")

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
        if self.k == 1:
            return f"1 {self.noun}"
        return f"{self.k} {'separate' if self.separate else 'overlapping'} {self.noun}s"

    @property
    def summary(self) -> "StyleSummary":
        return StyleSummary(self.k, self.silhouette, self.stale, self.noun)


class AllStyles(dict[str, CategoryStyles], Result):
    """Each category's styles, as a dictionary."""

    def __str__(self) -> str:
        split = sum(each.k > 1 for each in self.values())
        return f"Styles of {count(len(self), 'category')}, {split:,} with more than one"

    def records(self) -> list[Record]:
        return [record for each in self.values() for record in each.records()]

    @property
    def method(self) -> str:
        return " ".join(dict.fromkeys(each.method for each in self.values() if each.method))


class StyleSummary(NamedTuple):
    k: int
    silhouette: float | None
    stale: bool
    noun: str


def summary_of(collection: Collection, saved: Saved, features: str) -> StyleSummary:
    """The `summary` of saved styles, whose arrays need not be loaded."""
    record, stale = saved.summary, is_out_of_date(collection, saved)
    return StyleSummary(record["k"], record.get("silhouette"), stale, _NOUNS.get(features, "style"))


def key_of(category: str, features: str, is_part: bool) -> str:
    return json.dumps([category, features, "part"] if is_part else [category, features])


def load(collection: Collection, members: Members) -> CategoryStyles | None:
    """The saved styles of these very sketches, unless they are stale."""
    saved = CategoryStyles.load(collection, members.key)
    if saved and saved.is_tested and not saved.stale and np.array_equal(saved.ids, members.ids):
        saved = replace(saved, provenance=members.provenance)
        if saved.facing_ks is None:
            return replace(saved, facing_ks=_facing_ks(collection, members, saved.styles)).save()
        return saved
    return None


def with_chosen_k(collection: Collection, members: Members, styles: Styles) -> CategoryStyles:
    """The best k, unless the user chose one for this scope, or settled on one by naming a style."""
    k, is_chosen, scope = styles.best_k, False, members.provenance.where
    saved = CategoryStyles.load(collection, members.key)
    if saved and list(map(str, saved.provenance.where)) == list(map(str, scope)):
        pins = pins_of(members.features, saved.ids)
        if saved.k_is_chosen or not collection.facts(STYLE_NAME).keys().isdisjoint(pins):
            k, is_chosen = min(saved.k, styles.max_k), True
    narrowed = [each for each in scope[1:] if each not in (INCLUDED, WITH_STROKES)]
    options = {"category": members.category, "features": members.features, "where": narrowed}
    return CategoryStyles(
        **members._asdict(),
        collection=collection,
        k=k,
        styles=styles,
        k_is_chosen=is_chosen,
        facing_ks=_facing_ks(collection, members, styles),
        call=Call("styles", {name: value for name, value in options.items() if value}),
        method=f"Each category's sketches{scope_words(narrowed)} were clustered by k-means on"
        f" {members.features} features, with k chosen by the silhouette against data with no"
        " structure.",
    )


def _facing_ks(collection: Collection, members: Members, styles: Styles) -> list[int]:
    """Mirror images are not ends of one range, though 80 sketches may show no valley."""
    if members.features != POSE or styles.best_k == 1:
        return []

    def some(rows: Ints) -> list[Sketch]:
        return collection.sketches(members.ids[rows[sample(len(rows), _FACING_FROM)]])

    ks = (k for k in sorted({2, styles.best_k}) if not styles.are_separate(k))
    return [k for k in ks if face_apart([some(rows) for rows in styles.clusters(k)])]


def settled_features(collection: Collection) -> dict[str, str]:
    """Kind or pose, for the categories in which the user has named such a style or chosen k."""
    settled, saved = {}, collection.results.listed(CategoryStyles.kind)
    for features in (POSE, KIND):
        for key, each in saved.items():
            category, name, *_ = json.loads(key)
            if name == features and _is_chosen(each.summary):
                settled[category] = features
    pins = [pin.rpartition(":") for pin in collection.facts(STYLE_NAME)]
    for features in (POSE, KIND):
        if pinned := [int(sketch_id) for name, _, sketch_id in pins if name == features]:
            settled |= dict.fromkeys(collection.labelled(Among(pinned))[1].tolist(), features)
    return settled


def _is_chosen(record: dict[str, Any]) -> bool:
    was_chosen = record.get("chosen") or record["k"] != record.get("best_k", record["k"])
    return bool(record.get("k_is_chosen") or was_chosen)  # formats 1 and 2 had no `k_is_chosen`


def pins_of(features: str, ids: Ints) -> list[str]:
    """The keys under which a style's name is pinned to these sketches."""
    return [f"{features}:{sketch_id}" for sketch_id in ids.tolist()]

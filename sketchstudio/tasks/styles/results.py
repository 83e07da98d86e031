"""One category's styles, and the record of them that the collection keeps."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchstudio.analysis.styles import FITTED_ON, Styles
from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Columns, Provenance
from sketchstudio.collection.facts import STYLE_NAME
from sketchstudio.collection.results import Saved
from sketchstudio.tasks.vectors import features_named, is_own

KIND = "styles"
_FIRST_RECIPE = "v1-ink1"


@dataclass(frozen=True, eq=False)
class Members:
    """The sketches of one category that are clustered."""

    category: str
    features: str
    ids: Ints = field(repr=False)
    provenance: Provenance = field(repr=False)
    is_part: bool
    """A scope leaves some of the category out."""

    @property
    def key(self) -> str:
        return key_of(self.category, self.features, self.is_part)


@dataclass(frozen=True, eq=False)
class CategoryStyles(Members):
    k: int
    """The best k, unless the user chose another."""
    styles: Styles = field(repr=False)
    k_is_chosen: bool = False
    """Also where the choice happens to be the best k."""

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
        if self.k == 1:
            return "1 style"
        return f"{self.k} {'separate' if self.separate else 'overlapping'} styles"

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


def key_of(category: str, features: str, is_part: bool) -> str:
    return json.dumps([category, features, "part"] if is_part else [category, features])


def store(collection: Collection, found: CategoryStyles, columns: Columns) -> None:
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
    collection.results.save(
        KIND, found.key, _record(found), arrays, found.provenance, columns=columns
    )


def is_stored(collection: Collection, found: CategoryStyles) -> bool:
    saved = collection.results.load(KIND, found.key)
    return bool(
        saved
        and (saved.summary, saved.provenance.stamp) == (_record(found), found.provenance.stamp)
    )


def load(collection: Collection, members: Members) -> CategoryStyles | None:
    """None if it is stale, or from collection format 1, which did not test for valleys."""
    saved = collection.results.load(KIND, members.key)
    if (
        saved is None
        or saved.provenance.stamp != members.provenance.stamp
        or "valleys" not in saved.arrays
    ):
        return None
    arrays = saved.arrays
    if _recipe_differs(saved, members.features) or not np.array_equal(arrays["ids"], members.ids):
        return None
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
    k, is_chosen = saved.summary["k"], _was_chosen(saved)
    return CategoryStyles(**vars(members), k=k, styles=styles, k_is_chosen=is_chosen)


def with_chosen_k(collection: Collection, members: Members, styles: Styles) -> CategoryStyles:
    """The best k, unless the user chose one for this scope, or settled on one by naming a style."""
    saved = collection.results.load(KIND, members.key)
    if saved and list(map(str, saved.provenance.where)) == list(map(str, members.provenance.where)):
        pins = pins_of(members.features, saved.arrays["ids"])
        if _was_chosen(saved) or not collection.facts(STYLE_NAME).keys().isdisjoint(pins):
            k = min(saved.summary["k"], styles.max_k)
            return CategoryStyles(**vars(members), k=k, styles=styles, k_is_chosen=True)
    return CategoryStyles(**vars(members), k=styles.best_k, styles=styles)


def pins_of(features: str, ids: Ints) -> list[str]:
    """The keys under which a style's name is pinned to these sketches."""
    return [f"{features}:{sketch_id}" for sketch_id in ids.tolist()]


def summary_of(collection: Collection, saved: Saved, features: str) -> StyleSummary:
    summary = saved.summary
    stale = collection.results.is_stale(saved.provenance) or _recipe_differs(saved, features)
    return StyleSummary(
        summary["k"],
        summary["silhouette"],
        summary.get("stability"),
        summary.get("separate"),
        stale,
    )


def _was_chosen(saved: Saved) -> bool:
    return bool(saved.summary.get("chosen") or saved.summary["k"] != saved.arrays["best_k"])


def _record(found: CategoryStyles) -> dict[str, object]:
    return {
        "k": found.k,
        "chosen": found.k_is_chosen or found.k != found.styles.best_k,
        "silhouette": found.silhouette,
        "stability": found.stability,
        "separate": found.separate,
        "recipe": _recipe(found.features),
    }


def _recipe(features: str) -> str:
    """A user's file of vectors may be written anew."""
    if is_own(features):
        return str(Path(features).stat().st_mtime_ns)
    return features_named(features).recipe


def _recipe_differs(saved: Saved, features: str) -> bool:
    return bool(saved.summary.get("recipe", _FIRST_RECIPE) != _recipe(features))

"""How similar the sketches of each group are to those of each other group, and of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sketchstudio.analysis.similarity import between
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection, Filter, scope_words
from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result, left_out
from sketchstudio.tasks.comparing import Design, compare_groups
from sketchstudio.tasks.scores.similarities import sharing_words, strata_of, unit_vectors
from sketchstudio.tasks.task import task
from sketchstudio.tasks.vectors import (
    FeaturesOption,
    best_features,
    features_named,
    has_vector,
    why_no_vector,
)
from sketchstudio.wording import count

_MOST_GROUPS = 400


@dataclass(frozen=True, eq=False)
class GroupSimilarity(Result):
    """The mean similarity of two groups' sketches. The diagonal is that within a group.

    means, pairs: (groups, groups). A mean is NaN where there is no pair.
    """

    by: str
    names: list[str]
    means: Floats
    pairs: Ints
    ids: Ints
    group_of: Ints
    method: str = ""
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        return f"Similarity between {count(len(self.names), 'group')} by {self.by}"

    def records(self) -> Iterator[Record]:
        for row, column in np.argwhere(np.triu(self.pairs)).tolist():
            yield {
                "group": self.names[row],
                "other": self.names[column],
                "similarity": round(float(self.means[row, column]), 6),
                "pairs": int(self.pairs[row, column]),
            }


@task()
def similarity_between(
    collection: Collection,
    by: str,
    *,
    within: Sequence[str] | str = (),
    unit: str | None = None,
    where: Filter = None,
    bins: bool = True,
    width: float | None = None,
    features: FeaturesOption = None,
    progress: Progress = SILENT,
) -> GroupSimilarity:
    """Give the mean cosine between the sketches of every two groups, and within each.

    Two sketches by one participant make no pair.

    by: the field that makes the groups.
    within: fields whose values the two sketches of a pair must share, such as the label.
    unit: the field that tells whose a sketch is. By default the participant; "" is none.
    where: which sketches.
    bins, width: whether a number or date with many values makes bands, and how wide.
    features: a feature set's name, or your own vectors.
    """
    shared = (within,) if isinstance(within, str) else tuple(within)
    # The groups are those of a comparison, of a measure that every sketch has.
    found = compare_groups(
        collection, Design("excluded", by, unit, None, bins, width, shared), where
    )
    sample, names, unit = found.sample, found.groups.names, found.question.unit
    by = collection.fields().named(by).name
    if sample.fields[by].many:
        raise StudioError(f"a sketch can have several {by}, so they make no separate groups")
    if len(names) > _MOST_GROUPS:
        raise StudioError(f"{by} has {len(names):,} groups, and the most is {_MOST_GROUPS}")
    features = best_features(collection, features, where)
    if not (known := has_vector(collection, sample.ids, features)).any():
        raise StudioError("none of these sketches has a vector")
    used, group_of = np.unique(found.groups.codes[known], return_inverse=True)
    ids, units = sample.ids[known], sample.unit_of[known]
    vectors = unit_vectors(collection, ids, features, progress)
    means, pairs = between(vectors, group_of, strata_of(collection, ids, shared), units)
    pairing = f"two sketches{f' by different values of {unit}' if unit else ''}"
    if not pairs.any():
        raise StudioError(f"there are no {pairing}{sharing_words(shared)}")
    method = (
        f"Similarity is the mean cosine between the {features} features of {pairing}"
        f"{sharing_words(shared)}, among {count(len(ids), 'sketch')}{scope_words(where)}."
        f" {features_named(features).definition}"
    ).strip()
    lacking = [] if known.all() else [left_out((~known).sum(), why_no_vector(features))]
    notes = [*sample.notes, *lacking]
    names = [names[each] for each in used]
    return GroupSimilarity(by, names, means, pairs, ids, group_of, method, notes)

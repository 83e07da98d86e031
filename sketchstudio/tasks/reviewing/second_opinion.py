"""What a shipped recogniser makes of the audited sketches, whatever else the collection holds."""

import numpy as np

from sketchstudio.analysis.audit import scribble_scores
from sketchstudio.arrays import Floats, Ints, Labels, numbered, row_batches
from sketchstudio.collection import Collection
from sketchstudio.progress import Progress
from sketchstudio.tasks.training import load_recogniser
from sketchstudio.tasks.vectors import default_features, lazy_vectors

_BARE_MARKS = ("line", "squiggle", "zigzag")
_LIKE_SCRIBBLES = (*_BARE_MARKS, "camouflage", "hurricane", "tornado")
_KNOWN = 0.1
"""It knows a category if it gives that label this probability on average. A name is not enough."""
_RECOGNISED, _SURELY_NOTHING = 0.05, 0.9


class SecondOpinion:
    """The shipped network's view. It finds scribbles, and only confirms or drops other findings."""

    def __init__(
        self, collection: Collection, ids: Ints, labels: Labels, progress: Progress
    ) -> None:
        """`ids` are sorted, and a sketch with no label has ""."""
        self.name = default_features(collection, worth_a_wait=True)
        self._recogniser, self._ids = load_recogniser(self.name), ids
        self._vectors = lazy_vectors(collection, ids, self.name, progress.part(0, 0.9))
        names, targets = numbered(labels)
        self._columns = self._recogniser.knows(names.tolist())
        own_columns = self.columns(names)[targets]
        is_mark = np.isin(self._recogniser.categories, _BARE_MARKS)
        nothing, own, overall = np.empty((3, len(ids)))
        for rows in progress.part(0.9, 1).track(row_batches(*self._vectors.shape)):
            probabilities, unknown = self._recogniser.assess(self._vectors[rows])
            mark, thing = probabilities[:, is_mark].sum(axis=1), probabilities[:, ~is_mark].max(1)
            bare = np.where(mark > thing, mark / (mark + thing), mark)
            nothing[rows] = unknown + (1 - unknown) * bare
            own[rows] = probabilities[np.arange(len(unknown)), own_columns[rows]]
            overall[rows] = own[rows] * (1 - unknown)
        own[own_columns < 0] = overall[own_columns < 0] = np.nan
        nothing[np.isin(own_columns, list(self._recogniser.knows(_LIKE_SCRIBBLES).values()))] = 0
        self.scribbles = scribble_scores(nothing, own, targets)
        self.is_surely_nothing = (self.scribbles > 0) & (nothing >= _SURELY_NOTHING)
        self.recognises = overall >= _RECOGNISED
        usual = np.bincount(targets, overall) / np.bincount(targets)
        self._columns = {name: self._columns[name] for name in names[usual >= _KNOWN].tolist()}

    def columns(self, categories: Labels) -> Ints:
        """Each category's place among the recogniser's, or -1."""
        return np.array([self._columns.get(name, -1) for name in categories.tolist()], np.intp)

    def probabilities(self, ids: Ints, categories: Labels) -> Floats:
        """(ids, categories) among all that it knows, and NaN for a category that it does not."""
        found, unknown = self._recogniser.assess(self._vectors[np.searchsorted(self._ids, ids)])
        columns = self.columns(categories)
        return np.where(columns < 0, np.nan, found[:, columns] * (1 - unknown[:, None]))

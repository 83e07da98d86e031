"""The one filter that every view, analysis and export shares."""

from dataclasses import dataclass, replace

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Query


@dataclass(frozen=True, eq=False)
class Among:
    """Sketches chosen elsewhere, such as by a lasso, in their own order."""

    ids: Ints
    title: str


Condition = Query | Among


@dataclass(frozen=True)
class Scope:
    conditions: tuple[Condition, ...] = ()
    """All must hold."""
    order: str | None = None
    descending: bool = False

    @property
    def picked(self) -> Among | None:
        return next((each for each in self.conditions if isinstance(each, Among)), None)

    def replacing(self, old: Condition | None, new: Condition | None) -> "Scope":
        """With no `old` this adds a condition, and with no `new` it removes one."""
        kept = [each for each in self.conditions if each not in (old, new)]
        if new is not None:
            kept.insert(self.conditions.index(old) if old in self.conditions else len(kept), new)
        return replace(self, conditions=tuple(kept))

    def ids(self, collection: Collection) -> Ints:
        first, *rest = [each for each in self.conditions if isinstance(each, Query)] or [Query()]
        order = self.order or Query.order
        ids = collection.ids(replace(first, order=order, descending=self.descending))
        for query in rest:
            ids = ids[np.isin(ids, collection.ids(query))]
        if (picked := self.picked) is None:
            return ids
        if self.order or self.descending:
            return ids[np.isin(ids, picked.ids)]
        return picked.ids[np.isin(picked.ids, ids)]

"""The one filter that every view, analysis and export shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sketchstudio.arrays import Ints
from sketchstudio.collection import Among, Collection, Condition


class Captioned(Among):
    """Sketches that each come with a few words, such as what a model took them for."""

    def __init__(self, ids: Ints, title: str, captions: Mapping[int, str]) -> None:
        super().__init__(ids, title)
        self.captions = captions


@dataclass(frozen=True)
class Scope:
    conditions: tuple[Condition, ...] = ()
    """All must hold."""
    order: str | None = None
    """A field's name."""
    descending: bool = False

    @property
    def picked(self) -> Among | None:
        return next((each for each in self.conditions if isinstance(each, Among)), None)

    @property
    def captions(self) -> Mapping[int, str]:
        return next((each.captions for each in self.conditions if isinstance(each, Captioned)), {})

    def replacing(self, old: Condition | None, new: Condition | None) -> "Scope":
        """With no `old` this adds a condition, and with no `new` it removes one."""
        kept = [each for each in self.conditions if each not in (old, new)]
        if new is not None:
            kept.insert(self.conditions.index(old) if old in self.conditions else len(kept), new)
        return replace(self, conditions=tuple(kept))

    def ids(self, collection: Collection) -> Ints:
        return collection.ids(self.conditions, order=self.order, descending=self.descending)

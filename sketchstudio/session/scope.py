"""The one filter that every view, analysis and export shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sketchstudio.arrays import Ints
from sketchstudio.collection import Among, Collection, Condition, Field, Where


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

    def condition_on(self, name: str, operator: str | None = None) -> Where | None:
        on_it = (e for e in self.conditions if isinstance(e, Where) and e.field == name)
        return next((each for each in on_it if operator in (None, each.operator)), None)

    def following(self, before: Mapping[str, Field], after: Mapping[str, Field]) -> "Scope":
        """A renamed field keeps its conditions. One that is deleted or retyped loses them."""
        renamed = renames(before, after)

        def successor(name: str) -> Field | None:
            return after.get(renamed.get(name, name))

        kept: list[Condition] = []
        for each in self.conditions:
            if not isinstance(each, Where) or each.field not in before:
                kept.append(each)
            elif (field := successor(each.field)) and field.type == before[each.field].type:
                kept.append(Where(field.name, each.operator, *each.values))
        order = self.order
        if order and order in before:
            order = field.name if (field := successor(order)) else None
        return Scope(tuple(kept), order, self.descending and (order is not None or not self.order))

    def replacing(self, old: Condition | None, new: Condition | None) -> "Scope":
        """The scope with one condition replaced. No `old` adds one, and no `new` removes one."""
        kept = [each for each in self.conditions if each not in (old, new)]
        if new is not None:
            kept.insert(self.conditions.index(old) if old in self.conditions else len(kept), new)
        return replace(self, conditions=tuple(kept))

    def ids(self, collection: Collection) -> Ints:
        return collection.ids(self.conditions, order=self.order, descending=self.descending)


def renames(before: Mapping[str, Field], after: Mapping[str, Field]) -> dict[str, str]:
    """The new name of each of the user's fields and questions that has one."""
    names = {each.id: each.name for each in after.values() if each.is_users or each.question}
    return {
        name: names[each.id]
        for name, each in before.items()
        if (each.is_users or each.question) and names.get(each.id, name) != name
    }

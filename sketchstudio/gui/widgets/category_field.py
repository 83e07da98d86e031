"""A field for a label, in which making a category is a choice that the user sees."""

from collections.abc import Callable, Collection

from sketchstudio.collection import clean_name
from sketchstudio.gui.widgets.text_field import TextField


class CategoryField(TextField):
    """Enter takes the highlighted line of the list: a category, or else “New category”.

    A `button` names the `label` and says if it is new, so a name like no other then needs no list.
    """

    highlights_first = True

    def __init__(
        self, name: str, categories: Callable[[], Collection[str]], placeholder: str | None = None
    ) -> None:
        super().__init__(name, placeholder=placeholder)
        self._categories = categories
        self._listed_as_new: str | None = None

    @property
    def label(self) -> str | None:
        return clean_name((self.highlighted if self.button else None) or self.text())

    @property
    def is_new(self) -> bool:
        return self.label is not None and self.label not in self._categories()

    @property
    def makes_category(self) -> bool:
        """The user took the “New category” line."""
        return self.label is not None and self.label == self.chosen == self._listed_as_new

    def completions(self) -> dict[str, str]:
        if (label := clean_name(self.text())) is None:
            return {}
        wanted = label.casefold()
        found = [name for name in self._categories() if wanted in name.casefold()]
        if self.button and not found:
            return {}
        found.sort(key=lambda name: (name != label, name.casefold().index(wanted), len(name)))
        # “ant” is more likely a new category than the end of “elephant”.
        likely = [name for name in found if _starts_a_word(wanted, name.casefold())]
        self._listed_as_new = None if label in found else label
        new = {} if label in found else {f"New category “{label}”": label}
        return {name: name for name in likely} | new | {name: name for name in found}

    def needs_choosing(self) -> bool:
        return self.is_new and self.text() != self.chosen and not self.button


def as_label(label: str, is_new: bool) -> str:
    """The end of a button's text, such as: as new category “cat”."""
    shown = label if len(label) <= 24 else f"{label[:23]}…"
    return f"as {'new category ' * is_new}“{shown}”".replace("&", "&&")


def _starts_a_word(part: str, name: str) -> bool:
    place = name.index(part)
    return place == 0 or not name[place - 1].isalnum()

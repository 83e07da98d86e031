"""A field for a label, in which making a category is a choice that the user sees."""

from collections.abc import Callable, Collection

from sketchstudio.collection import clean_name
from sketchstudio.gui.widgets.text_field import TextField


class CategoryField(TextField):
    """Enter takes the highlighted line of the list: a category, or else “New category”."""

    highlights_first = True
    always_lists = True
    """False where a button beside it says that the category is new: a list swallows a click."""

    def __init__(
        self, name: str, categories: Callable[[], Collection[str]], placeholder: str | None = None
    ) -> None:
        super().__init__(name, placeholder=placeholder)
        self._categories = categories
        self._listed_as_new: str | None = None

    @property
    def label(self) -> str | None:
        return clean_name(self.text())

    @property
    def is_new(self) -> bool:
        return self.label is not None and self.label not in self._categories()

    @property
    def makes_category(self) -> bool:
        """The user took the “New category” line."""
        return self.label is not None and self.label == self.chosen == self._listed_as_new

    def completions(self) -> dict[str, str]:
        if (label := self.label) is None:
            return {}
        wanted = label.casefold()
        found = [name for name in self._categories() if wanted in name.casefold()]
        if not (found or self.always_lists):
            return {}
        found.sort(key=lambda name: (name != label, name.casefold().index(wanted), len(name)))
        # “ant” is more likely a new category than the end of “elephant”.
        likely = [name for name in found if _starts_a_word(wanted, name.casefold())]
        self._listed_as_new = label if self.is_new else None
        new = {f"New category “{label}”": label} if self.is_new else {}
        return {name: name for name in likely} | new | {name: name for name in found}

    def needs_choosing(self) -> bool:
        return self.is_new and self.text() != self.chosen and bool(self.completions())


def _starts_a_word(part: str, name: str) -> bool:
    place = name.index(part)
    return place == 0 or not name[place - 1].isalnum()

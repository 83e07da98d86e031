"""The categories that the model knows, and one of them to try drawing."""

import random
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from sketchstudio.gui.widgets.controls import Choice, ElidedLabel, tool
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.wording import count

_ABOUT = "What the model knows. Pick one to try, or train a model in Models to teach it others."


class DrawingPrompt(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._known: Sequence[str] = ()
        self._recognised: str | None = None
        self.message = ElidedLabel(role="heading")
        self.category = Choice("Category to try", (), self._show).keep_narrow(12)
        self.category.setToolTip(_ABOUT)
        suggester = tool("Suggest a category to try", "dice-5-outline", self._suggest)
        self.setLayout(row(self.category, suggester, (self.message, 1), spacing=4))
        self.offer(())

    def offer(self, categories: Sequence[str]) -> None:
        self._known = categories
        self.setEnabled(bool(categories))
        heading = count(len(categories), "category") if categories else "Categories"
        self.category.offer({None: heading} | {name: name for name in categories})
        self._show()

    def show_recognised(self, category: str | None) -> None:
        """The category that the model is sure of, if any."""
        self._recognised = category
        self._show()

    def _suggest(self) -> None:
        others = [name for name in self._known if name != self.category.value]
        self.category.show_value(random.choice(others or self._known))
        self._show()

    def _show(self) -> None:
        category = self.category.value
        words = "Recognised" if category == self._recognised else "Try drawing"
        self.message.setText(f"{words}: {category}" if category else "")

"""Two widgets side by side, with a handle between them that stays where the user leaves it."""

from PySide6.QtWidgets import QSplitter, QWidget

from sketchstudio.gui.settings import save_setting, setting

_WHOLE = 10_000


def with_side(
    name: str, left: QWidget, right: QWidget, side: QWidget, width: int, gap: int = 12
) -> QSplitter:
    """`side` is one of the two. It starts `width` wide, and does not grow with the window."""
    panes, place = _splitter(left, right, gap), int(side is right)
    sizes = [_WHOLE, _WHOLE]
    sizes[place] = max(setting(f"panes/{name}", width), 1)
    panes.setStretchFactor(1 - place, 1)
    panes.setSizes(sizes)
    panes.splitterMoved.connect(lambda: save_setting(f"panes/{name}", panes.sizes()[place]))
    return panes


def in_proportion(name: str, left: QWidget, right: QWidget, share: float) -> QSplitter:
    """`left` starts with this share of the width, and both grow with the window."""

    def remember() -> None:
        save_setting(f"panes/{name}", _WHOLE * panes.sizes()[0] // sum(panes.sizes()))

    panes = _splitter(left, right, 10)
    first = min(max(setting(f"panes/{name}", round(_WHOLE * share)), 1), _WHOLE - 1)
    panes.setSizes([first, _WHOLE - first])
    panes.splitterMoved.connect(remember)
    return panes


def _splitter(left: QWidget, right: QWidget, gap: int) -> QSplitter:
    panes = QSplitter(childrenCollapsible=False, handleWidth=gap)
    panes.addWidget(left)
    panes.addWidget(right)
    return panes

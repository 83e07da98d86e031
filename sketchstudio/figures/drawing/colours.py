"""One palette for widgets, icons and figures, light or dark."""

from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication

_LIGHT_AND_DARK = {
    "window": ("#f3f4f6", "#16181c"),
    "surface": ("#ffffff", "#20232a"),
    "raised": ("#e8eaee", "#2b2f38"),
    "border": ("#d9dce2", "#363b45"),
    "text": ("#23272f", "#d9dde4"),
    "muted": ("#636b78", "#959dab"),
    "faint": ("#b4bac5", "#565d6a"),
    "ink": ("#14161a", "#ffffff"),
    "accent": ("#2f5fe0", "#7da3ff"),
    "on_accent": ("#ffffff", "#10131a"),
    "tint": ("#e3ebff", "#27334f"),
    "warm": ("#c2500a", "#ffab5e"),
    "warm_tint": ("#fdeedf", "#43301d"),
}
# Okabe and Ito's colours, which stay apart under colour blindness, then four of Paul Tol's.
_SERIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#999933", "#aa4499", "#44aa99", "#8877dd"),
)
SERIES_LENGTH = len(_SERIES)


@dataclass
class Colours:
    """Changed in place, so that icons and painters holding one follow the theme."""

    window: QColor = field(default_factory=QColor)
    surface: QColor = field(default_factory=QColor)
    raised: QColor = field(default_factory=QColor)
    border: QColor = field(default_factory=QColor)
    text: QColor = field(default_factory=QColor)
    muted: QColor = field(default_factory=QColor)
    faint: QColor = field(default_factory=QColor)
    ink: QColor = field(default_factory=QColor)
    accent: QColor = field(default_factory=QColor)
    on_accent: QColor = field(default_factory=QColor)
    tint: QColor = field(default_factory=QColor)
    warm: QColor = field(default_factory=QColor)
    warm_tint: QColor = field(default_factory=QColor)


COLOURS = Colours()


def set_colours(name: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if name == "system" else name == "dark"
    for role, pair in _LIGHT_AND_DARK.items():
        getattr(COLOURS, role).setRgba(QColor(pair[dark]).rgba())


def series(index: int) -> QColor:
    return QColor(_SERIES[index % SERIES_LENGTH])


def order_colour(share: float) -> QColor:
    """Blue for the first stroke through purple to orange for the last."""
    first, middle, last = QColor("#2f7fe0"), QColor("#b455b0"), QColor("#f08c1a")
    return blend(first, middle, 2 * share) if share < 0.5 else blend(middle, last, 2 * share - 1)


def blend(first: QColor, second: QColor, share: float) -> QColor:
    channels = ((c.red(), c.green(), c.blue()) for c in (first, second))
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(*channels, strict=True))
    return QColor(red, green, blue)


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))

"""The palette applied to widgets and icons."""

from functools import cache
from pathlib import Path
from typing import Any, cast

import qtawesome
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from sketchstudio.figures.drawing.colours import COLOURS, blend, set_colours
from sketchstudio.locations import RESOURCES

THEMES = ("system", "light", "dark")


def apply_theme(name: str) -> None:
    """Widgets are quicker to build before this, with only `set_colours` done."""
    set_colours(name)
    sheet = (RESOURCES / "theme.qss").read_text("utf-8")
    sheet = sheet.replace("@icons@", (RESOURCES / "icons").as_posix())
    for role, colour in vars(COLOURS).items():
        sheet = sheet.replace(f"@{role}@", colour.name())
    application = cast(QApplication, QApplication.instance())
    if sheet != application.styleSheet():
        application.setStyle("Fusion")
        application.setPalette(_palette())
        application.setStyleSheet(sheet)


def icon(name: str, colour: QColor = COLOURS.muted) -> QIcon:
    """An icon, by its Material Design name."""
    found: QIcon = _icon_font().icon(
        f"mdi6.{name}",
        color=colour,
        color_active=colour,
        color_on=COLOURS.accent,
        color_disabled=COLOURS.faint,
    )
    return found


@cache
def _icon_font() -> Any:
    """`qtawesome.icon` would read all twelve of its fonts first."""
    folder = Path(qtawesome.__file__).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6*.{end}")) for end in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font.name, names.name))


def _palette() -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(COLOURS.surface, COLOURS.window)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, COLOURS.text),
        ((role.Base, role.ToolTipBase), COLOURS.surface),
        ((role.AlternateBase,), COLOURS.window),
        ((role.PlaceholderText,), COLOURS.muted),
        ((role.Highlight, role.Accent, role.Link), COLOURS.accent),
        ((role.HighlightedText,), COLOURS.on_accent),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(
            QPalette.ColorGroup.Disabled, each, blend(COLOURS.muted, COLOURS.window, 0.4)
        )
    return palette

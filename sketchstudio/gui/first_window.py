"""What is on screen, and takes ink, while the window loads."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from sketchstudio.figures.drawing.colours import COLOURS, set_colours
from sketchstudio.gui.draw.canvas import DrawingPad
from sketchstudio.gui.settings import setting
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.gui.widgets.timing import wait_until
from sketchstudio.locations import RESOURCES
from sketchstudio.sketch import Sketch

NAME = "Sketch Studio"
_FRAME = QSize(8, 40)  # room for the title bar
_AROUND_CANVAS = (86, 72, 14, 80)  # as in Draw, so that the ink stays where it was drawn


class FirstWindow(QWidget):
    """Draw's canvas alone, in the place that the window will take."""

    def __init__(self) -> None:
        super().__init__()
        set_colours(setting("theme", "system"))
        self.setPalette(QPalette(COLOURS.surface, COLOURS.window))
        self.canvas = DrawingPad()
        self.steps: list[Sketch | None] = []
        """What the canvas held before each stroke."""
        self.canvas.finished.connect(self.steps.append)
        waiting = QLabel("Starting…", alignment=Qt.AlignmentFlag.AlignCenter)
        waiting.setFixedWidth(min(setting("panes/guesses", 300), 600))
        self.setLayout(layout := row((self.canvas, 1), waiting, spacing=12))
        layout.setContentsMargins(*_AROUND_CANVAS)
        restore_frame(self)

    def wait(self, done: Callable[[], bool] = lambda: True) -> bool:
        """Take ink until `done` and the pen is up. Returns False if the user closes it first."""

        def has_ended() -> bool:
            return self.isHidden() or (done() and not self.canvas.pen_is_down)

        wait_until(has_ended, takes_input=True)
        return self.isVisible()


def restore_frame(window: QWidget) -> None:
    window.setWindowTitle(NAME)
    window.setWindowIcon(QIcon(str(RESOURCES / "icons" / "sketchstudio.svg")))
    window.resize(QSize(1400, 860).boundedTo(window.screen().availableSize() - _FRAME))
    window.restoreGeometry(setting("geometry", QByteArray()))

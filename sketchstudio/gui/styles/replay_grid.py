"""Many sketches replayed side by side."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.colours import order_colour
from sketchstudio.figures.drawing.painting import centred_square, draw_card, draw_line, painting
from sketchstudio.figures.drawing.tracing import Tracing, ink_square
from sketchstudio.gui.inspector.player import Player
from sketchstudio.gui.widgets.controls import text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.progress import Progress
from sketchstudio.session import Session

_MOST = 24
_DURATION_MS = 5_000


class ReplayGrid(QWidget):
    """All start and finish together, so that their orders can be compared."""

    def __init__(self, tracings: list[Tracing]) -> None:
        super().__init__()
        self.setAccessibleName("Sketches replayed together")
        self.setMinimumSize(720, 480)
        self.tracings = tracings
        self.share = 1.0

    def show_moment(self, moment: float) -> None:
        self.share = moment / _DURATION_MS
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        columns = math.ceil(math.sqrt(1.5 * len(self.tracings)))
        width, height = (
            self.width() / columns,
            self.height() / math.ceil(len(self.tracings) / columns),
        )
        with painting(self) as painter:
            for place, tracing in enumerate(self.tracings):
                cell = QRectF(
                    place % columns * width, place // columns * height, width - 6, height - 6
                )
                draw_card(painter, cell)
                to_screen = ink_square(centred_square(cell, 4))
                for index, line in enumerate(
                    tracing.lines_at(self.share * tracing.timeline.duration)
                ):
                    draw_line(
                        painter,
                        to_screen.map(line),
                        order_colour(index / max(len(tracing.lines) - 1, 1)),
                        1.6,
                    )


def replay_together(parent: QWidget, session: Session, ids: Ints, title: str) -> None:
    def load(collection: Collection, _: Progress) -> list[Tracing]:
        return [
            Tracing(sketch) for sketch in collection.sketches(ids[:_MOST]) if sketch.has_strokes
        ]

    def show(tracings: list[Tracing]) -> None:
        if not tracings:
            session.status_message.emit("These are pictures, which have no stroke order to replay")
            return
        grid, player = ReplayGrid(tracings), Player()
        player.moved.connect(grid.show_moment)
        player.load([_DURATION_MS * tenth / 10 for tenth in range(1, 11)])
        about = f"The {len(tracings)} most typical, each in five seconds, from blue to orange."
        Dialog(window, title, text(about, "muted"), (grid, 1), player).present()
        player.start()

    window = parent.window()
    session.job_slot().run(load, show)

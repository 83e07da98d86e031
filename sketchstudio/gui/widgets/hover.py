"""A thumbnail that replays itself while the pointer rests on it."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, QRectF, QTimer
from PySide6.QtGui import QPainter

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.replaying import Replay
from sketchstudio.figures.drawing.tracing import Tracing
from sketchstudio.gui.widgets.timing import delayed
from sketchstudio.progress import Progress
from sketchstudio.session import Session

_REST_MS = 220  # so that a pointer on its way elsewhere starts nothing
_LONGEST_MS = 2_200


class HoverReplay(QObject):
    """A thumbnail's replay, played once, and faster than it was drawn if that is slow."""

    def __init__(self, session: Session, parent: QObject, repaint: Callable[[], None]) -> None:
        super().__init__(parent)
        self._job, self._repaint = session.job_slot(parent), repaint
        self.sketch_id: int | None = None
        self._tracing: Tracing | None = None
        self._replay: Replay | None = None
        self._elapsed = QElapsedTimer()
        self._rest = delayed(self, _REST_MS, self._load)
        self._ticker = QTimer(self, interval=25)
        self._ticker.timeout.connect(self._tick)

    @property
    def is_playing(self) -> bool:
        return self._tracing is not None

    def point_at(self, sketch_id: int | None) -> None:
        if sketch_id != self.sketch_id:
            self.stop()
            self.sketch_id = sketch_id
            if sketch_id is not None:
                self._rest.start()

    def stop(self) -> None:
        self._rest.stop()
        self._job.cancel()
        self._ticker.stop()
        if self._tracing:
            self._tracing = self._replay = None
            self._repaint()

    def paint(self, painter: QPainter, sketch_id: int, square: QRectF) -> bool:
        """Whether this sketch is playing, and so has been painted."""
        if self._tracing is None or sketch_id != self.sketch_id:
            return False
        if self._replay is None or self._replay.area != square:
            self._replay = Replay(self._tracing, square, pen=max(square.width() / 90, 1.2))
        pace = max(self._tracing.timeline.duration / _LONGEST_MS, 1)
        self._replay.paint(painter, self._elapsed.elapsed() * pace)
        return True

    def _load(self) -> None:
        def load(collection: Collection, _: Progress) -> Tracing | None:
            [sketch] = collection.sketches(ids)
            return Tracing(sketch, on_page=False) if sketch.has_strokes else None

        ids = [self.sketch_id or 0]
        self._job.run(load, self._start, on_error=lambda _: None)  # it may have been erased

    def _start(self, tracing: Tracing | None) -> None:
        self._tracing = tracing
        self._elapsed.start()
        self._ticker.start()

    def _tick(self) -> None:
        length = self._tracing.timeline.duration if self._tracing else 0
        self.stop() if self._elapsed.elapsed() >= min(length, _LONGEST_MS) else self._repaint()

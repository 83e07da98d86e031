"""Ways of looking at the inspected sketch."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from sketchstudio.figures.drawing.base import FigureTable
from sketchstudio.figures.drawing.colours import COLOURS, blend, faded, order_colour
from sketchstudio.figures.drawing.scales import (
    LEVELS,
    loss_bar,
    occlusion_bar,
    occlusion_table,
    order_bar,
)
from sketchstudio.figures.drawing.tracing import SMALLEST_LOSS, heat_image
from sketchstudio.gui.inspector.viewer import Appearance, LoadedSketch
from sketchstudio.gui.widgets.controls import set_optional_text, text
from sketchstudio.gui.widgets.layouts import column
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.classifying import (
    Explanation,
    Prediction,
    explain_patches,
    explain_strokes,
    predict,
)
from sketchstudio.wording import percent

T = TypeVar("T")


class Lens(QWidget):
    """Decides the viewer's `Appearance`. The widget is what shows under the viewer meanwhile."""

    title = "As drawn"
    needs_strokes = False
    appearance_changed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._job = session.job_slot(self)
        self.session = session
        self.note = text(role="muted", wrap=True)
        self.body = column(self.note, spacing=6)
        self.setLayout(self.body)

    def examine(self, loaded: LoadedSketch, sketch_id: int | None) -> None:
        self.loaded, self.sketch_id = loaded, sketch_id
        self.begin(loaded.entry.sketch)

    def stop(self) -> None:
        """Another sketch or another lens is about to be shown."""
        self._job.cancel()

    def begin(self, sketch: Sketch) -> None:
        self.present(Appearance())

    def pick(self, strokes: list[int], extend: bool) -> None:
        """The user clicked or lassoed these strokes."""

    def present(self, appearance: Appearance, note: str = "") -> None:
        set_optional_text(self.note, note)
        self.appearance_changed.emit(appearance)

    def ask_model(self, work: Callable[[str, Progress], T], on_done: Callable[[T], None]) -> None:
        name = self.session.model
        self._job.run(
            lambda _, progress: work(name, progress),
            on_done,
            title="Explaining",
            on_error=lambda error: self.present(Appearance(), str(error)),
        )


class OrderLens(Lens):
    title = "Stroke order"
    needs_strokes = True

    def begin(self, sketch: Sketch) -> None:
        bar = order_bar(sketch.stroke_count)
        self.present(
            Appearance(bar.colours, key=bar), "From blue, the first stroke, to orange, the last."
        )


class DirectionLens(Lens):
    title = "Starts and direction"
    needs_strokes = True

    def begin(self, sketch: Sketch) -> None:
        bar = order_bar(sketch.stroke_count)
        self.present(
            Appearance(bar.colours, directions=True, key=bar),
            "A dot marks where each stroke starts.",
        )


class ModelViewLens(Lens):
    title = "What the model sees"

    def begin(self, sketch: Sketch) -> None:
        self.present(Appearance(model_view=True), "Centred, scaled and redrawn with one pen.")


class OcclusionLens(Lens):
    title = "Occlusion map"

    def begin(self, sketch: Sketch) -> None:
        self.present(Appearance(model_view=True), "Covering each part in turn…")
        self.ask_model(lambda model, progress: explain_patches(model, sketch, progress), self._show)

    def _show(self, found: Explanation) -> None:
        label, loss = _mention(found), found.loss
        note = f"Covering the orange parts costs {label} most: up to {100 * loss.max():.0f} points."
        if loss.max() < 0.005:
            note = f"No one part matters: it stays {label} whichever is covered."
        heat, key, table = heat_image(loss), occlusion_bar(loss), occlusion_table(loss)
        self.present(Appearance(model_view=True, heat=heat, key=key, table=table), note)


class ImportanceLens(Lens):
    title = "Stroke importance"
    needs_strokes = True

    def begin(self, sketch: Sketch) -> None:
        self.off: set[int] = set()
        self.present(Appearance(), "Removing each stroke in turn…")
        self.ask_model(
            lambda model, progress: explain_strokes(model, sketch, progress), self._weigh
        )

    def pick(self, strokes: list[int], extend: bool) -> None:
        sketch = self.loaded.entry.sketch
        self.off ^= set(strokes)
        kept = [i for i in range(sketch.stroke_count) if i not in self.off]
        self._show("" if kept else "Every stroke is off.")
        if not kept or not self.off:
            self._job.cancel()
            return

        def show_guesses(found: Prediction) -> None:
            guesses = found.recognition.guesses[:2]
            best = ", ".join(f"{each.label} {percent(each.probability)}" for each in guesses)
            self._show(f"With {len(self.off)} off: {best}.")

        self.ask_model(lambda model, _: predict(model, sketch.keep(kept)), show_guesses)

    def _weigh(self, found: Explanation) -> None:
        self._label, self._importance = _mention(found), found.loss
        self._show("")

    def _show(self, note: str) -> None:
        off = faded(COLOURS.accent, 0.35)
        shares = (self._importance / max(self._importance.max(), SMALLEST_LOSS)).clip(0, 1)
        colours = [off if i in self.off else _weighted(share) for i, share in enumerate(shares)]
        key = loss_bar(list(map(_weighted, np.linspace(0, 1, LEVELS))), self._importance)
        rows = list(enumerate(self._importance.tolist(), 1))
        table = FigureTable(["stroke", "probability lost"], rows)
        usual = f"Orange strokes matter most to {self._label}. Click one to switch it off."
        self.present(Appearance(colours, pickable=True, key=key, table=table), note or usual)


def _weighted(share: float) -> QColor:
    return blend(COLOURS.muted, order_colour(1), share**0.6)


def _mention(found: Explanation) -> str:
    return f"“{found.label}” (in-sample)" if found.in_sample else f"“{found.label}”"

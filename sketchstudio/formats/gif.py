"""A replay as an animated GIF."""

import io

import numpy as np
from PIL import Image, ImageDraw

from sketchstudio.arrays import Floats
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.geometry import fit_to_square
from sketchstudio.sketch.timeline import Timeline

_OVERSAMPLING = 2
_SIDE = 400 * _OVERSAMPLING
_PEN = 6
_FRAME_MS = 50
_MOST_FRAMES = 200
_FINAL_PAUSE_MS = 1500


def to_gif(sketch: Sketch, progress: Progress = SILENT) -> bytes:
    """At the pen's own pace, hurried to fit ten seconds, with a pause on the finished drawing."""
    timeline = Timeline(sketch)
    strokes = sketch.by_stroke(fit_to_square(sketch.points.astype(float), 0.88 * _SIDE, _SIDE / 2))
    count = int(np.clip(timeline.duration / _FRAME_MS, 2, _MOST_FRAMES))
    moments = np.linspace(0, timeline.duration, count).tolist()
    frames = [
        _frame(timeline.drawn_at(moment, strokes))
        for moment in progress.track(moments, "Drawing frames")
    ]
    file = io.BytesIO()
    durations = [_FRAME_MS] * (count - 1) + [_FINAL_PAUSE_MS]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _frame(strokes: list[Floats]) -> Image.Image:
    image = Image.new("L", (_SIDE, _SIDE), 255)
    pen = ImageDraw.Draw(image)
    for stroke in strokes:
        pen.line(stroke.ravel().tolist(), 0, _PEN, joint="curve")
        for tip in stroke[[0, -1]].tolist():
            pen.circle(tip, _PEN / 2 - 0.5, 0)
    return image.reduce(_OVERSAMPLING)

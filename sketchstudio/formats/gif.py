"""A replay as an animated GIF."""

import io

import numpy as np
from PIL import Image, ImageDraw

from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.timeline import Timeline

_SIZE = 400
_OVERSAMPLING = 2
_PEN = 6
_FRAME_MS = 50
_MOST_FRAMES = 200
_FINAL_PAUSE_MS = 1500


def to_gif(sketch: Sketch, progress: Progress = SILENT) -> bytes:
    """At the pen's own pace, hurried to fit ten seconds, with a pause on the finished drawing."""
    timeline = Timeline(sketch)
    count = int(np.clip(timeline.duration / _FRAME_MS, 2, _MOST_FRAMES))
    moments = np.linspace(0, timeline.duration, count).tolist()
    frames = [_frame(timeline, moment) for moment in progress.track(moments, "Drawing frames")]
    file = io.BytesIO()
    durations = [_FRAME_MS] * (count - 1) + [_FINAL_PAUSE_MS]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _frame(timeline: Timeline, moment: float) -> Image.Image:
    side, points = _SIZE * _OVERSAMPLING, timeline.sketch.points.astype(np.float64)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.88 * side / ((high - low).max() or 1)
    image = Image.new("L", (side, side), 255)
    pen = ImageDraw.Draw(image)
    for stroke in timeline.drawn_at(moment):
        line = (stroke - (low + high) / 2) * scale + side / 2
        pen.line(line.ravel().tolist(), 0, _PEN, joint="curve")
        for tip in line[[0, -1]].tolist():
            pen.circle(tip, _PEN / 2 - 0.5, 0)
    return image.reduce(_OVERSAMPLING)

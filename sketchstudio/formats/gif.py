"""A replay as an animated GIF."""

import io

import numpy as np

from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Sketch
from sketchstudio.sketch.rendering import Sheet, on_white, render
from sketchstudio.sketch.timeline import Timeline

_SIZE = 400
_THINNEST = 1.5
_FRAME_MS = 50
_MOST_FRAMES = 200
_FINAL_PAUSE_MS = 1500


def to_gif(sketch: Sketch, progress: Progress = SILENT) -> bytes:
    """Animate a sketch at the pen's own pace, hurried to fit ten seconds.

    It pauses on the finished drawing.
    """
    timeline = Timeline(sketch)
    sheet = Sheet(sketch)
    count = int(np.clip(timeline.duration / _FRAME_MS, 2, _MOST_FRAMES))
    moments = np.linspace(0, timeline.duration, count).tolist()
    frames = [
        sheet.drawn(timeline.drawn_at(moment), _SIZE, _THINNEST)
        for moment in progress.track(moments, "Drawing frames")
    ]
    if sketch.medium.artwork:
        frames[-1] = on_white(render(sketch, _SIZE))
    file = io.BytesIO()
    durations = [_FRAME_MS] * (count - 1) + [_FINAL_PAUSE_MS]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()

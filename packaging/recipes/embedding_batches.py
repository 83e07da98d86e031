"""What the network is shown: distorted TU-Berlin sketches, and doodles, half of them unfinished."""

from collections.abc import Iterator, Sequence

import numpy as np

from sketchstudio.arrays import Floats, Ints, Pixels
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import INK_SIZE, centreline, fit, shrink, stamp

BATCH = 64
DOODLES_AN_EPOCH = 9_000


class Lessons:
    def __init__(self, sketches: Sequence[Entry], doodles: Sequence[Entry]) -> None:
        self.categories = sorted({str(entry.label) for entry in sketches})
        self._lines = [centreline(entry.sketch).astype(np.float32) for entry in sketches]
        self._doodles = [entry.sketch for entry in doodles]
        self._targets = np.searchsorted(
            self.categories, [str(entry.label) for entry in [*sketches, *doodles]]
        )
        self.steps_an_epoch = (len(sketches) + DOODLES_AN_EPOCH) // BATCH

    def epoch(self, size: int, rng: np.random.Generator) -> Iterator[tuple[Pixels, Ints]]:
        """Batches of (64, size, size) ink and (64,) category numbers."""
        doodles = len(self._lines) + rng.choice(len(self._doodles), DOODLES_AN_EPOCH, replace=False)
        order = rng.permutation(np.concatenate([np.arange(len(self._lines)), doodles]))
        for batch in order[: self.steps_an_epoch * BATCH].reshape(-1, BATCH):
            inks = [shrink(stamp(fit(_distort(self._line(i, rng), rng))), size) for i in batch]
            yield np.stack(inks), self._targets[batch]

    def _line(self, index: int, rng: np.random.Generator) -> Floats:
        if index < len(self._lines):
            return self._lines[index]
        doodle = self._doodles[index - len(self._lines)]
        return centreline(unfinished(doodle, rng.uniform(0.3, 0.8)) if rng.integers(2) else doodle)


def unfinished(sketch: Sketch, share: float) -> Sketch:
    return sketch.keep(range(max(round(sketch.stroke_count * share), 1)))


def _distort(line: Floats, rng: np.random.Generator) -> Floats:
    """Mirror, turn, stretch and gently bend (n, 2) points, as another hand might have."""
    points = fit(line) / INK_SIZE - 0.5
    bend = np.sin(points @ rng.normal(0, 4, (2, 3)) + rng.uniform(0, 2 * np.pi, 3))
    angle = rng.normal(0, 0.12)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    stretch = np.eye(2) + rng.normal(0, [[0.09, 0.05], [0.05, 0.09]])
    bent = points + bend @ rng.normal(0, 0.02, (3, 2))
    return np.asarray(bent @ turn @ stretch * [rng.choice([-1, 1]), 1])

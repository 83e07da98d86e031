"""What the networks are shown: distorted drawings, inked in batches on the training device."""

from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from network_lines import STAGES, Lines
from numpy.random import Generator
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

from sketchstudio.arrays import Floats, Ints, Mask
from sketchstudio.sketch.centreline import TRACE_SIZE
from sketchstudio.sketch.ink import DRAWING_SIZE, INK_SIZE, PEN_WIDTH
from sketchstudio.sketch.small_ink import GRID, SMALL_SIZE

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
BATCH = 512
_UNFINISHED_SHARE = 0.3
_SPLICED_SHARE = 0.3  # of the finished drawings
_SNAPPED_SHARE = 0.5


class Batch(NamedTuple):
    points: Tensor
    """(n, 2) of all its drawings, fitted as `ink.fit` does."""
    owners: Tensor
    """(n,) the drawing that each point belongs to."""
    targets: Tensor
    """(drawings, categories + 1) shares that add up to 1. The last is "nothing I know"."""
    marks: Tensor
    """(drawings,) which unknown mark each is, or -1."""

    def ink(self, size: int) -> Tensor:
        """(drawings, size, size) as `shrink(ink(sketch), size)` draws them."""
        corner, reach = self.points.floor(), torch.arange(-1, 3, device=DEVICE)
        across, down = (reach - (self.points - corner)[:, axis, None] for axis in (0, 1))
        cover = (PEN_WIDTH / 2 + 0.5 - torch.hypot(down[:, :, None], across[:, None])).clamp(0, 1)
        pixels = self._pixels(corner, INK_SIZE)[:, None, None] + (reach[:, None] * INK_SIZE + reach)
        canvas = torch.zeros(len(self.targets), INK_SIZE, INK_SIZE, device=DEVICE)
        canvas.view(-1).scatter_reduce_(0, pixels.ravel(), cover.ravel(), "amax")
        return 255 * (_shrinking(size).T @ (canvas @ _shrinking(size)))

    def small_ink(self) -> Tensor:
        """(drawings, 64, 64) as `small_inks` draws them."""
        canvas = torch.zeros(len(self.targets), GRID, GRID, device=DEVICE)
        pixels = self._pixels((self.points + 0.5) * (GRID / INK_SIZE), GRID)
        # Strokes are followed at half the density of pictures, so every other drawing is.
        index = torch.arange(len(pixels), device=DEVICE)
        canvas.view(-1).index_fill_(0, pixels[index - (index & self.owners & 1)], 1)
        return functional.avg_pool2d(canvas, GRID // SMALL_SIZE, divisor_override=1)

    def _pixels(self, points: Tensor, size: int) -> Tensor:
        column, row = points.long().unbind(dim=1)
        return (self.owners * size + row) * size + column


class TrainingSet:
    def __init__(
        self, lines: Lines, targets: Ints, weights: Floats, is_doodle: Mask, categories: int
    ) -> None:
        """Targets from `categories` on are unknown marks. Weights say how often each is shown."""
        self._categories, self._targets, self._is_doodle = categories, targets, is_doodle
        self._starts, self._steps, self._pieces = (
            torch.from_numpy(array).to(DEVICE) for array in lines[:3]
        )
        self._ends = self._pieces.cumsum(0).double()
        self._counts, self._zooms = lines.counts, lines.zooms
        self._firsts = np.cumsum(lines.counts[:, -1]) - lines.counts[:, -1]
        self._cumulative = np.cumsum(weights)

    def batch(self, seed: int) -> Batch:
        """Some doodles are unfinished, and some drawings swap halves."""
        rng = np.random.default_rng(seed)
        rows = np.searchsorted(self._cumulative, rng.uniform(0, self._cumulative[-1], BATCH))
        unfinished = self._is_doodle[rows] & (rng.random(BATCH) < _UNFINISHED_SHARE)
        stages = np.where(unfinished, rng.integers(len(STAGES) - 1, size=BATCH), -1)
        points, owners, counts = self._traced(rows, stages)
        points = _fit(_distort(_fit(points, owners, counts), owners, rng), owners, counts)
        points = points * DRAWING_SIZE + (INK_SIZE - 1) / 2

        whole = np.flatnonzero((self._targets[rows] < self._categories) & ~unfinished)
        owners, partners = _spliced(points, owners, whole, rng)
        targets = _tensor(self._targets[rows])
        columns = torch.arange(self._categories + 1, device=DEVICE)
        one_hot = (targets.clamp(max=self._categories)[:, None] == columns).float()
        marks = (targets - self._categories).clamp(min=-1)
        return Batch(points, owners, (one_hot + one_hot[partners]) / 2, marks)

    def _traced(self, rows: Ints, stages: Ints) -> tuple[Tensor, Tensor, Tensor]:
        """Closely spaced points, the drawing that each belongs to, and how many each one has."""
        zooms = self._zooms[rows, stages]
        counts = np.maximum(self._counts[rows, stages] * zooms, 1).astype(np.int64)
        owners = torch.repeat_interleave(_tensor(counts), output_size=int(counts.sum()))
        index = torch.arange(len(owners), device=DEVICE) - _tensor(counts.cumsum() - counts)[owners]
        along = _tensor(self._firsts[rows])[owners] + index.double() / _tensor(zooms)[owners]
        segments = torch.searchsorted(self._ends, along, right=True)
        shares = 1 - (self._ends[segments] - along).float() / self._pieces[segments]
        points = self._starts[segments].float() + self._steps[segments] * shares[:, None]
        return points, owners, _tensor(counts)


def _distort(points: Tensor, owners: Tensor, rng: Generator) -> Tensor:
    """Bend, shake, turn, stretch and mirror each drawing, as another hand might have."""
    # Pictures are traced on a grid, and its steps must not give TU-Berlin's sketches away.
    snapped = _tensor(rng.random((BATCH, 1)) < _SNAPPED_SHARE)[owners]
    points = torch.where(snapped, (points * TRACE_SIZE).round() / TRACE_SIZE, points)

    strength = rng.uniform(0.1, 1.6, (BATCH, 1, 1))
    frequencies = _tensor(rng.normal(0, [4, 4, 4, 10, 30, 60], (BATCH, 2, 6)))
    phases = _tensor(rng.uniform(0, 2 * np.pi, (BATCH, 6)))
    sizes = strength * rng.normal(0, [0.02, 0.02, 0.02, 0.006, 0.002, 0.001], (BATCH, 2, 6))
    waves = torch.sin((points[:, :, None] * frequencies[owners]).sum(dim=1) + phases[owners])
    bent = points + (waves[:, None] * _tensor(sizes)[owners]).sum(dim=2)

    turn = rng.normal(0, 0.12, (BATCH, 1, 1)) * [[0, 1], [-1, 0]]
    matrices = np.eye(2) + strength * (turn + rng.normal(0, [[0.1, 0.05], [0.05, 0.1]], turn.shape))
    matrices[:, 0] *= rng.choice([-1, 1], (BATCH, 1))
    return (bent[:, None] * _tensor(matrices)[owners]).sum(dim=2)


def _spliced(points: Tensor, owners: Tensor, rows: Ints, rng: Generator) -> tuple[Tensor, Tensor]:
    """New owners, after pairs of these rows swap what lies beyond a line; and each's partner."""
    pairs = rows[: 2 * round(len(rows) * _SPLICED_SHARE / 2)].reshape(-1, 2)
    partners, angles = np.arange(BATCH), rng.uniform(0, 2 * np.pi, BATCH)
    partners[pairs], angles[pairs[:, 1]] = pairs[:, ::-1], angles[pairs[:, 0]]
    normals, partner = _tensor(np.column_stack([np.cos(angles), np.sin(angles)])), _tensor(partners)
    beyond = ((points - INK_SIZE / 2) * normals[owners]).sum(dim=1) > 0
    return torch.where(beyond, partner[owners], owners), partner


def _fit(points: Tensor, owners: Tensor, counts: Tensor) -> Tensor:
    """Each drawing centred, with a longer side of 1."""
    axes = points.T.contiguous()
    low, high = (
        torch.stack([torch.segment_reduce(x, end, lengths=counts, unsafe=True) for x in axes], 1)
        for end in ("min", "max")
    )
    extents = (high - low).amax(dim=1, keepdim=True).clamp(min=1e-3)
    return (points - ((low + high) / 2)[owners]) / extents[owners]


@cache
def _shrinking(size: int) -> Tensor:
    """(256, size) the matrix that resizes rows of ink."""
    identity = torch.eye(INK_SIZE)[None, None]
    resized = functional.interpolate(identity, (INK_SIZE, size), mode="bilinear", antialias=True)
    return resized[0, 0].to(DEVICE)


def _tensor(values: ArrayLike) -> Tensor:
    array = np.asarray(values)
    tensor = torch.from_numpy(array.astype(np.float32) if array.dtype.kind == "f" else array)
    return tensor.pin_memory().to(DEVICE, non_blocking=True) if DEVICE.type == "cuda" else tensor

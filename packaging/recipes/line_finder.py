"""Rebuild the network that finds a picture's lines. Then raise `CLEAN_UP_VERSION`.

Needs the `training` extra and the DejaVu fonts. It learns from simulated pages alone, in about
35 minutes on one core, and goes on from its checkpoint if it was stopped.

    python packaging/recipes/line_finder.py CHECKPOINT
"""

import sys
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from line_pages import page
from line_pens import SIZE
from line_shapes import Random, Shapes
from torch import Tensor, nn
from torch.nn import functional

from sketchstudio.arrays import Pixels
from sketchstudio.locations import RESOURCES

STEPS = 15_000
_COOLING = 0.5  # the last share of the steps, over which the learning rate falls to nothing
_SETTLED = 0.8  # from here batch norm uses its averages, as it will when shipped
_CHANNELS = (16, 48, 64, 96, 96)  # at a half of the picture's size, down to a thirty-second
_BATCHES = {SIZE: 5, 128: 9}  # how many views of each size make a step
_REMEMBERED_PAGES = 1_500


def _layer(before: int, after: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after, momentum=0.01), nn.ReLU(inplace=True))


class LineFinder(nn.Module):
    """A U-Net from (batch, 3, height, width) pixels and their median to the logit of a line."""

    def __init__(self) -> None:
        super().__init__()
        pairs = list(pairwise(_CHANNELS))
        self.stem = _layer(7, _CHANNELS[0], 4, 2)
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, 3, 2), _layer(b, b)) for a, b in pairs)
        self.whole = nn.Conv2d(_CHANNELS[-1], _CHANNELS[-1], 1)
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1, bias=False) for a, b in pairs[:0:-1])
        self.up = nn.ModuleList(_layer(a, a) for a, _ in pairs[:0:-1])
        self.spread = nn.Conv2d(_CHANNELS[1], 4 * _CHANNELS[0], 1, bias=False)
        self.last = _layer(_CHANNELS[0], _CHANNELS[0])
        self.head = nn.Conv2d(_CHANNELS[0], 4, 3, padding=1)
        self.head.bias = nn.Parameter(torch.full((4,), -3.0))

    def forward(self, pixels: Tensor, paper: Tensor) -> Tensor:
        levels = [self.stem(_views(pixels, paper).contiguous(memory_format=torch.channels_last))]
        for down in self.down:
            levels.append(down(levels[-1]))
        found = levels.pop()
        found = found + self.whole(found.mean((2, 3), keepdim=True))
        for narrow, up in zip(self.narrow, self.up, strict=True):
            found = up(levels.pop() + functional.interpolate(narrow(found), scale_factor=2))
        found = self.last(levels.pop() + functional.pixel_shuffle(self.spread(found), 2))
        return functional.pixel_shuffle(self.head(found), 2)[:, 0]


def _views(pixels: Tensor, paper: Tensor) -> Tensor:
    """The picture against its paper, its fine detail at an even strength, and its brightness."""

    def squeezed(values: Tensor) -> Tensor:
        return values / (1 + values.abs()).sqrt()

    relative = ((pixels + 16) / (paper[:, :, None, None] + 16)).log()
    around = functional.interpolate(
        functional.avg_pool2d(relative, 8), scale_factor=8, mode="bilinear"
    )
    detail = relative - around
    strength = detail.square().mean((1, 2, 3), keepdim=True).sqrt() + 0.004
    brightness = pixels.mean(1, keepdim=True) / 128 - 1
    return torch.cat([squeezed(4 * relative), squeezed(detail / strength) / 2, brightness], 1)


def batches(shapes: Shapes, random: Random) -> Iterator[Tensor]:
    """Whole pages and cuttings of pages by turns. A page is seen about three times."""
    kept: dict[int, deque[Pixels]] = {size: deque(maxlen=_REMEMBERED_PAGES) for size in _BATCHES}
    while True:
        for size, count in _BATCHES.items():
            pages = kept[size]
            new = round(count / 3) if pages else 100
            pages.extend(page(shapes, random, is_whole=size == SIZE) for _ in range(new))
            chosen = []
            for index in random.integers(len(pages), size=count):
                top, left = random.integers(SIZE - size + 1, size=2)
                cutting = pages[index][:, top : top + size, left : left + size]
                chosen.append(cutting[..., :: random.choice([-1, 1])])
            yield torch.from_numpy(np.array(chosen, np.float32))


def loss_of(network: LineFinder, batch: Tensor) -> Tensor:
    """Cross-entropy, and Dice's overlap both exactly and give or take a pixel."""
    pixels, answer = batch[:, :3], batch[:, 3] / 255
    logits = network(pixels, pixels[:, :, ::4, ::4].flatten(2).median(2).values)
    loss = 4 * functional.binary_cross_entropy_with_logits(logits, answer)
    found = logits.sigmoid()
    for one, other in (found, answer), [functional.avg_pool2d(x, 3, 2) for x in (found, answer)]:
        size = (one.square() + other.square()).sum((1, 2))
        loss = loss + 0.5 * ((one - other).square().sum((1, 2)) / (size + 20)).mean()
    return loss


def _orthogonal(update: Tensor) -> Tensor:
    """Muon's step: every direction at about one strength. PyTorch's own is slow on a CPU."""
    matrix = update.flatten(1)
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.view(update.shape)


def train(network: LineFinder, shapes: Shapes, checkpoint: Path) -> None:
    filters: list[Tensor] = [p for p in network.parameters() if p.ndim == 4 and p.shape[2] > 1][:-1]
    others = [p for p in network.parameters() if all(p is not each for each in filters)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01)
    momenta = [torch.zeros_like(each) for each in filters]
    done = 0
    if checkpoint.exists():
        done, weights, state = torch.load(checkpoint)
        network.load_state_dict(weights)
        adam.load_state_dict(state)
    losses = []
    source = batches(shapes, np.random.default_rng(done))
    for step in range(done + 1, STEPS + 1):
        rate = min((step - done) / 40, 1, (1 - step / STEPS) / _COOLING + 0.01)
        adam.param_groups[0]["lr"] = 0.003 * rate
        network.train(step < _SETTLED * STEPS)
        network.zero_grad()
        loss = loss_of(network, next(source))
        loss.backward()  # type: ignore[no-untyped-call]
        adam.step()
        with torch.no_grad():
            for weights, momentum in zip(filters, momenta, strict=True):
                assert weights.grad is not None
                momentum.lerp_(weights.grad, 0.08)
                update = _orthogonal(weights.grad.lerp(momentum, 0.92))
                weights.mul_(1 - 3e-4 * rate).sub_(update, alpha=0.015 * rate)
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
            torch.save((step, network.state_dict(), adam.state_dict()), checkpoint)


def export(network: LineFinder, path: Path) -> None:
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, SIZE, SIZE), torch.zeros(1, 3)),
        path,
        input_names=["pixels", "paper"],
        output_names=["logits"],
        dynamic_axes={"pixels": {2: "height", 3: "width"}, "logits": {1: "height", 2: "width"}},
        opset_version=17,
        dynamo=False,
    )


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = LineFinder().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    train(network, Shapes(), Path(sys.argv[1]))
    export(network, RESOURCES / "models" / "lines.onnx")


if __name__ == "__main__":
    main()

"""The `fast` network: plain convolutions, which 8-bit arithmetic runs best, and its training."""

import math
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchstudio.arrays import Ints, Pixels

STEPS = 4_800
_RATE = 5e-3
_WARM_UP_STEPS = 30
_SMOOTHING = 0.05
_LAYERS = (  # channels, kernel, stride
    (32, 5, 2),
    (64, 3, 2),
    (64, 3, 1),
    (128, 3, 2),
    (128, 3, 1),
    (256, 3, 2),
    (256, 3, 1),
    (768, 1, 1),
)


class SmallNetwork(nn.Module):
    """(batch, 64, 64) small ink from 0 to 4, to (batch, 256)."""

    dimensions = 256

    def __init__(self) -> None:
        super().__init__()
        self.layers, before = nn.Sequential(), 1
        for channels, kernel, stride in _LAYERS:
            convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
            self.layers.extend([convolution, nn.BatchNorm2d(channels), nn.ReLU()])
            before = channels
        self.layers.extend([nn.AdaptiveAvgPool2d(1), nn.Conv2d(before, self.dimensions, 1)])
        self.layers.extend([nn.BatchNorm2d(self.dimensions), nn.Flatten()])

    def forward(self, ink: Tensor) -> Tensor:
        result: Tensor = self.layers(ink[:, None])
        return result


class Network(nn.Module):
    """The embedder, and scores from its unit vector. The last score is for "nothing I know"."""

    def __init__(self, categories: int) -> None:
        super().__init__()
        self.embedder = SmallNetwork()
        self.scale = math.sqrt(SmallNetwork.dimensions)
        self.head = nn.Linear(SmallNetwork.dimensions, categories + 1)

    def forward(self, ink: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            vectors = self.embedder(ink)
        scores: Tensor = self.head(self.scale * functional.normalize(vectors.float()))
        return scores


def train(batches: Iterator[tuple[Pixels, Ints]], categories: int, checkpoint: Path) -> Network:
    """Muon (Jordan et al. 2024) moves the filters, as it needs fewer steps than Adam."""
    torch.manual_seed(0)
    network = Network(categories)
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    filters = [p for p in network.parameters() if _is_filter_bank(p)]
    adam = torch.optim.Adam(
        [p for p in network.parameters() if not _is_filter_bank(p)], betas=(0.9, 0.99)
    )
    momenta, done = [torch.zeros_like(p) for p in filters], 0
    if checkpoint.exists():
        weights, adam_state, momenta, done = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(weights)
        adam.load_state_dict(adam_state)

    for step, (inks, targets) in zip(range(STEPS), batches, strict=False):
        if step < done:
            continue
        rate = _RATE * min((step + 1) / _WARM_UP_STEPS, 1 - step / STEPS)
        loss = _loss(network(torch.from_numpy(inks).float()), torch.from_numpy(targets))
        network.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"] = 0.6 * rate
        adam.step()
        for bank, momentum in zip(filters, momenta, strict=True):
            _muon_step(bank, momentum, rate)
        if step % 100 == 0:
            state = network.state_dict(), adam.state_dict(), momenta, step + 1
            torch.save(state, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            print(f"step {step} of {STEPS}: loss {loss.item():.2f}", flush=True)
    return network.eval()


def _is_filter_bank(parameter: Tensor) -> bool:
    return parameter.ndim == 4 and parameter.shape[1] > 1


@torch.no_grad()
def _muon_step(bank: Tensor, momentum: Tensor, rate: float) -> None:
    assert bank.grad is not None
    update = bank.grad.lerp(momentum.lerp_(bank.grad, 0.07), 0.93).reshape(len(bank), -1)
    is_tall = update.shape[0] > update.shape[1]
    x = ((update.T if is_tall else update) / (update.norm() + 1e-7)).bfloat16()
    for _ in range(4):  # Newton-Schulz steps towards the nearest orthogonal matrix
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    step = (x.T if is_tall else x).reshape(bank.shape)
    bank.mul_(1 - 0.1 * rate).add_(step, alpha=-0.2 * rate * math.sqrt(max(x.shape)))


def _loss(scores: Tensor, targets: Tensor) -> Tensor:
    """Two questions: whether it is anything, and which category it is if so."""
    known, categories = scores[:, :-1], scores.shape[1] - 1
    unknown = (targets == categories).float()
    log_odds = scores[:, -1] - known.logsumexp(dim=1)
    whether = functional.binary_cross_entropy_with_logits(log_odds, unknown)
    # A mark that is nothing gets an even spread, so that no category stands out for it.
    wanted = functional.one_hot(targets, categories + 1)[:, :-1] + unknown[:, None] / categories
    which = functional.cross_entropy(known, wanted, reduction="none", label_smoothing=_SMOOTHING)
    return whether + (which * (1 - 0.7 * unknown)).mean()

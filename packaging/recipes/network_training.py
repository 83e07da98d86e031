"""The large network learns from the labels, and the small one from its answers as it does so."""

import math
from collections.abc import Iterable

import torch
from convnext import Block, ConvNeXt, Norm
from network_batches import DEVICE, Batch, TrainingSet
from small_network import SmallNetwork
from torch import Tensor, nn
from torch.nn import functional

from sketchstudio.features.embedding import INPUT_SIZE

_LARGE_RATE, _SMALL_RATE = 1.3e-3, 4e-3
_WARM_UP = 0.03
_SMOOTHING = 0.05
_TEMPERATURE = 2.0
_TAUGHT_SHARE = 0.7
_MARKS_WEIGHT = 0.3


class Network(nn.Module):
    """An embedder, and scores from its unit vector. The last score is for "nothing I know"."""

    def __init__(self, embedder: ConvNeXt | SmallNetwork, categories: int, marks: int) -> None:
        super().__init__()
        self.embedder = embedder
        self.scale = math.sqrt(embedder.dimensions)
        self.head = nn.Linear(embedder.dimensions, categories + 1)
        self.mark_head = nn.Linear(embedder.dimensions, marks)
        """Tells unknown marks apart, or they would all get one vector. It is not shipped."""

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(DEVICE.type, torch.bfloat16):
            vectors = self.embedder(ink)
        vectors = self.scale * functional.normalize(vectors.float())
        return self.head(vectors), self.mark_head(vectors)


def move_to_device(large: Network, small: Network) -> None:
    large.to(DEVICE)
    small.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if DEVICE.type == "cuda":
        torch.backends.cudnn.benchmark = True
        torch.set_float32_matmul_precision("high")
        for layer in large.modules():
            if isinstance(layer, Block | Norm):
                layer.compile(dynamic=False)


def train(large: Network, small: Network, data: TrainingSet, schedule: Iterable[float]) -> None:
    """The schedule gives, for each step, the share of the training that is done."""
    filters = {p: torch.zeros_like(p) for p in small.parameters() if p.ndim == 4 and p.shape[1] > 1}
    others = {"params": [p for p in small.parameters() if p not in filters]}
    optimisers = (
        torch.optim.AdamW(_layer_groups(large), betas=(0.9, 0.99), fused=True),
        torch.optim.Adam([others | {"peak": 0.6 * _SMALL_RATE}], betas=(0.9, 0.99)),
    )
    for step, done in enumerate(schedule):
        batch, pace = data.batch(step), min(done / _WARM_UP, 1 - done)
        scores, marks = large(batch.ink(INPUT_SIZE))
        loss = _which(scores, batch) + _whether(scores, marks, batch)
        loss.backward()
        nn.utils.clip_grad_norm_(large.parameters(), 2.0)
        small_loss = _student_loss(small, batch, scores.detach())
        small_loss.backward()

        for bank, momentum in filters.items():
            _muon_step(bank, momentum, _SMALL_RATE * pace)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * pace
            optimiser.step()
        large.zero_grad()
        small.zero_grad()
        if step % 500 == 0:
            print(f"step {step}: losses {loss.item():.3f}, {small_loss.item():.3f}", flush=True)


def _layer_groups(large: Network) -> list[dict[str, object]]:
    """Early layers, which ImageNet taught well, learn more slowly."""
    body = large.embedder
    layers = [body.stem, *body.stages, body.norm, large.head, large.mark_head]
    shares = (0.4, 0.5, 0.6, 0.8, 1, 1, 2, 3)
    return [
        {"params": parameters, "peak": _LARGE_RATE * share, "weight_decay": decay}
        for layer, share in zip(layers, shares, strict=True)
        for matrices, decay in ((True, 0.1), (False, 0.0))
        if (parameters := [p for p in layer.parameters() if (p.ndim > 1) == matrices])
    ]


@torch.no_grad()
def _muon_step(bank: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon (Jordan et al. 2024) trains new filters in fewer steps than Adam."""
    assert bank.grad is not None
    update = bank.grad.lerp(momentum.lerp_(bank.grad, 0.07), 0.93).reshape(len(bank), -1)
    is_tall = update.shape[0] > update.shape[1]
    x = ((update.T if is_tall else update) / (update.norm() + 1e-7)).bfloat16()
    for _ in range(4):  # Newton-Schulz steps towards the nearest orthogonal matrix
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    step = (x.T if is_tall else x).reshape(bank.shape)
    bank.mul_(1 - 0.1 * rate).add_(step, alpha=-0.2 * rate * math.sqrt(max(x.shape)))


def _student_loss(small: Network, batch: Batch, taught: Tensor) -> Tensor:
    scores, marks = small(batch.small_ink())
    softened = (taught[:, :-1] / _TEMPERATURE).softmax(dim=1)
    imitation = _TEMPERATURE**2 * functional.cross_entropy(scores[:, :-1] / _TEMPERATURE, softened)
    return _which(scores, batch).lerp(imitation, _TAUGHT_SHARE) + _whether(scores, marks, batch)


def _which(scores: Tensor, batch: Batch) -> Tensor:
    """Which category it is. A mark that is nothing gets an even spread, so that none stands out."""
    known, unknown = batch.targets[:, :-1], batch.targets[:, -1]
    wanted = known + unknown[:, None] / known.shape[1]
    losses = functional.cross_entropy(
        scores[:, :-1], wanted, reduction="none", label_smoothing=_SMOOTHING
    )
    return (losses * (1 - 0.7 * unknown)).mean()


def _whether(scores: Tensor, marks: Tensor, batch: Batch) -> Tensor:
    """Whether it is anything, and which mark it is if not."""
    log_odds = scores[:, -1] - scores[:, :-1].logsumexp(dim=1)
    anything = functional.binary_cross_entropy_with_logits(log_odds, batch.targets[:, -1])
    mark = functional.cross_entropy(marks, batch.marks, ignore_index=-1, reduction="none")
    return anything + _MARKS_WEIGHT * mark.mean()

"""Fine-tuning, resumable after any epoch."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from convnext import WIDTHS, Embedder, pretrained_embedder
from embedding_batches import Lessons
from torch import nn

from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink, shrink

SIZE_BY_EPOCH = (96, 96, 96, 128, 128, 128, 128, 128, 128, 160)
PEAK_RATE = 7e-4
WARM_UP_STEPS = 200
COSINE_EPOCHS = 12


def fine_tune(
    lessons: Lessons, watched: Sequence[Entry], checkpoint: Path
) -> tuple[Embedder, nn.Linear]:
    """Train the embedder and its last layer, printing accuracy on `watched` each epoch."""
    torch.manual_seed(0)
    embedder, head = pretrained_embedder(), nn.Linear(WIDTHS[-1], len(lessons.categories))
    network = nn.Sequential(embedder, head)
    optimiser = _optimiser(embedder, head)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate(step, step / lessons.steps_an_epoch)
    )
    resumable = (network, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(resumable, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)

    for epoch in range(schedule.last_epoch // lessons.steps_an_epoch, len(SIZE_BY_EPOCH)):
        started, size = time.monotonic(), SIZE_BY_EPOCH[epoch]
        for inks, targets in lessons.epoch(size, np.random.default_rng(epoch)):
            with torch.autocast("cpu"):
                scores = network(torch.from_numpy(inks).float())
            loss = nn.functional.cross_entropy(
                scores.float(), torch.from_numpy(targets), label_smoothing=0.1
            )
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
        torch.save([part.state_dict() for part in resumable], checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        accuracy = _accuracy(network, watched, lessons.categories, size)
        print(
            f"epoch {epoch + 1}: {accuracy:.1%} in {time.monotonic() - started:.0f} s", flush=True
        )
    return embedder, head


def _rate(step: int, epochs_done: float) -> float:
    """A share of the peak: warm up, fall along a cosine, and fade to nothing in the last epoch."""
    cosine = (1 + math.cos(math.pi * epochs_done / COSINE_EPOCHS)) / 2
    return min((step + 1) / WARM_UP_STEPS, cosine) * min(len(SIZE_BY_EPOCH) - epochs_done, 1)


def _optimiser(embedder: Embedder, head: nn.Linear) -> torch.optim.Optimizer:
    for name, parameter in embedder.named_parameters():
        # On a CPU the depthwise filters' gradients would take 40% of each step.
        parameter.requires_grad_("conv_dw" not in name)
    layers = [embedder.stem, *embedder.stages, embedder.norm, head]
    rates = [0.4, 0.5, 0.7, 1, 1, 1, 3]
    groups = [
        {
            "params": [p for p in layer.parameters() if p.requires_grad and (p.ndim > 1) == decays],
            "lr": PEAK_RATE * rate,
            "weight_decay": 0.05 * decays,
        }
        for layer, rate in zip(layers, rates, strict=True)
        for decays in (True, False)
    ]
    return torch.optim.AdamW([group for group in groups if group["params"]], fused=True)


def _accuracy(network: nn.Module, entries: Sequence[Entry], names: list[str], size: int) -> float:
    inks = torch.from_numpy(np.stack([shrink(ink(entry.sketch), size) for entry in entries]))
    with torch.no_grad(), torch.autocast("cpu"):
        best = torch.cat([network(batch.float()).argmax(dim=1) for batch in inks.split(64)])
    return float(
        np.mean([names[i] == e.label for i, e in zip(best.tolist(), entries, strict=True)])
    )

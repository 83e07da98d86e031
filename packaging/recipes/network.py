"""Rebuild `network` and `fast`, as feature sets and recognisers. Then raise the sets' versions.

Needs the `training` extra, the font DejaVu Sans and a GPU. The training takes nine minutes on an
H100, and is not exactly repeatable.
"""

from collections.abc import Sequence

import numpy as np
import torch
from convnext import pretrained
from network_batches import TrainingSet
from network_export import export_large, export_recogniser, export_small
from network_lines import curved, dotted, joined, lines_of
from network_training import Network, move_to_device, train
from public_data import calibration_entries, training_entries
from small_network import SmallNetwork
from unknown_marks import HANDS, unknown_mark

from sketchstudio.arrays import Labels
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import centreline

STEPS = 12_400
_MARKS = range(1_000, 61_000)
_SHOWN = (2.5, 0.6, 0.4, 0.25)
"""How often a TU-Berlin sketch, a doodle, its curved form and an unknown mark each come up."""


def main() -> None:
    pictures, doodles = training_entries()
    categories = np.unique([str(entry.label) for entry in [*pictures, *doodles]])
    torch.manual_seed(0)
    large, small = (
        Network(embedder, len(categories), len(_MARKS) // HANDS)
        for embedder in (pretrained(), SmallNetwork())
    )
    move_to_device(large, small)
    schedule = (step / STEPS for step in range(STEPS))
    train(large, small, training_set(pictures, doodles, categories), schedule)
    export(large.cpu(), small.cpu(), categories, calibration_entries())


def training_set(
    pictures: Sequence[Entry], doodles: Sequence[Entry], categories: Labels
) -> TrainingSet:
    parts = (
        [lines_of(dotted(centreline(entry.sketch))) for entry in pictures],
        [lines_of(entry.sketch) for entry in doodles],
        [lines_of(curved(entry.sketch)) for entry in doodles],
        [lines_of(unknown_mark(number)) for number in _MARKS],
    )
    known = np.searchsorted(categories, [str(e.label) for e in [*pictures, *doodles, *doodles]])
    sizes = list(map(len, parts))
    return TrainingSet(
        joined(map(joined, parts)),
        targets=np.append(known, len(categories) + np.arange(len(_MARKS)) // HANDS),
        weights=np.repeat(_SHOWN, sizes),
        is_doodle=np.repeat([False, True, True, False], sizes),
        categories=len(categories),
    )


def export(large: Network, small: Network, categories: Labels, kept_back: Sequence[Entry]) -> None:
    export_large(large)
    export_small(small, [entry.sketch for entry in kept_back[::4]])
    export_recogniser("network", "A ConvNeXt network", large, categories, kept_back)
    export_recogniser("fast", "A small, quick network", small, categories, kept_back)


if __name__ == "__main__":
    main()

"""The audit on planted faults, and the speed of a bulk edit."""

import io
from dataclasses import replace

import numpy as np
from harness import scratch_collection, seconds, tu_berlin_collection
from PIL import Image

from sketchstudio.collection import Where
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.reviewing import audit

TRIALS = 3
SWAPPED_SHARE = 0.04
COPIES = 10


def resized(entry: Entry) -> Entry:
    """The same drawing as another file: smaller, and a JPEG."""
    file = io.BytesIO()
    Image.open(io.BytesIO(entry.sketch.picture)).convert("L").resize((400, 400)).save(file, "JPEG")
    return replace(entry, sketch=Sketch(picture=file.getvalue()))


def trial(entries: list[Entry], features: str, rng: np.random.Generator) -> tuple[float, int, int]:
    names = sorted({entry.label for entry in entries})
    picked = rng.permutation(len(entries))
    swapped, copied = np.split(picked[: int(SWAPPED_SHARE * len(entries)) + COPIES], [-COPIES])
    entries = list(entries)
    for i in swapped:
        entries[i] = replace(
            entries[i], label=rng.choice([n for n in names if n != entries[i].label])
        )
    copies = [
        replace(resized(entries[i]) if n % 2 else entries[i], name=f"copy {n}")
        for n, i in enumerate(copied)
    ]
    with scratch_collection() as collection:
        collection.add(entries + copies)
        findings = audit(collection, features).findings
    top = [each.id - 1 for each in findings if each.kind == "label"][: len(swapped)]
    duplicates = [each.name.startswith("copy") for each in findings if each.kind == "duplicate"]
    return np.isin(top, swapped).sum() / len(swapped), sum(duplicates), duplicates.count(False)


def main() -> None:
    with tu_berlin_collection() as source, scratch_collection() as collection:
        names = list(source.overview().categories)
        for features in ("hog-bof", "fisher"):
            results = []
            for rng in map(np.random.default_rng, range(TRIALS)):
                ids = np.concatenate(
                    [
                        source.ids(Where("label", "=", str(n)))
                        for n in rng.choice(names, 30, replace=False)
                    ]
                )
                results.append(trial(list(source.entries(ids)), features, rng))
            precision, found, others = zip(*results, strict=True)
            print(
                f"{features}: swapped labels are {np.mean(precision):.1%} of the top"
                f" {np.round(precision, 2)};"
                f" {sum(found)} of {TRIALS * COPIES} copies found, and {sum(others)} other pairs",
                flush=True,
            )
        collection.add(source.entries(source.ids()))
        half = collection.ids()[::2]
        relabel = seconds(lambda: collection.edit.label(half, "relabelled"))
        undo = seconds(collection.history.undo)
        print(f"relabelling {len(half):,}: {relabel:.2f} s; undoing it: {undo:.2f} s")


if __name__ == "__main__":
    main()

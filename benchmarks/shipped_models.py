"""The shipped models on what they never saw: accuracy, calibration, doubt and speed.

Arguments: [MODEL...]
"""

import sys
from collections.abc import Sequence

import numpy as np
from harness import public_data, scratch_collection, seconds
from scribbles import KINDS, scribbles

from sketchstudio.analysis.explanation import occlusion_map
from sketchstudio.arrays import Floats
from sketchstudio.models.recogniser import Recogniser
from sketchstudio.sketch import Entry
from sketchstudio.tasks.training import SHIPPED, load_recogniser
from sketchstudio.tasks.vectors import vectors_of

FAIR_FOR_A_SCRIBBLE = ("squiggle", "zigzag", "line")
MARKS_OF_A_KIND = 500


def lazy_vectors(model: Recogniser, entries: Sequence[Entry]) -> Floats:
    with scratch_collection() as collection:
        collection.add(entries)
        return vectors_of(collection, collection.ids(), model.features)


def score(model: Recogniser, entries: Sequence[Entry]) -> str:
    found = model.recognise_vectors(lazy_vectors(model, entries))
    hits = np.array(
        [[g.label == e.label for g in each.guesses] for e, each in zip(entries, found, strict=True)]
    )
    right, confidence = hits[:, 0], np.array([each.guesses[0].probability for each in found])
    bins = (confidence * 10).astype(int).clip(max=9)
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(right)
    sure = np.array([each.is_sure for each in found])
    return (
        f"{len(entries):,}: top-1 {right.mean():.1%}, top-5 {hits.any(axis=1).mean():.1%},"
        f" calibration error {error:.1%}; sure of {sure.mean():.0%}, and right about"
        f" {right[sure].mean():.1%} of those;"
        f" nothing it knows {np.mean([each.is_unknown for each in found]):.1%}"
    )


def doubt(model: Recogniser, marks: Sequence[Entry], fair: Sequence[str] = ()) -> str:
    found = model.recognise_vectors(lazy_vectors(model, marks))
    sure = np.mean([each.is_sure and each.guesses[0].label not in fair for each in found])
    unknown = np.mean([each.is_unknown for each in found])
    return f"{len(marks):,}: sure of {sure:.1%}, nothing it knows {unknown:.1%}"


def agreement(model: Recogniser, first: list[Entry], second: list[Entry]) -> str:
    guesses = (model.guess([entry.sketch for entry in side], 1) for side in (first, second))
    split = [
        max(a.probability, b.probability)
        for [a], [b] in zip(*guesses, strict=True)
        if a.label != b.label
    ]
    return (
        f"{len(first) - len(split)} of {len(first)} agree;"
        f" the surest guess among the rest is {max(split, default=0):.0%}"
    )


def speed(model: Recogniser, entries: list[Entry]) -> str:
    guess = np.median([seconds(lambda e=e: model.guess([e.sketch])) for e in entries * 3])
    occlusion = np.median(
        [seconds(lambda e=e: occlusion_map(model, e.sketch, e.label)) for e in entries[::3]]
    )
    return f"a guess {1000 * guess:.1f} ms, an occlusion map {occlusion:.2f} s"


def main(names: Sequence[str]) -> None:
    folder, read = public_data.data_folder(), public_data.read_all
    sketches = {entry.name: entry for entry in public_data.tu_berlin()}
    tenth = [entry for entry in sketches.values() if public_data.in_test_tenth(entry)]
    tu_berlin = sorted({str(entry.label) for entry in tenth})
    doodles = [entry for entry in public_data.doodles() if public_data.doodle_role(entry) == "test"]
    halves = [public_data.first_half(entry) for entry in doodles]
    shared = [entry for entry in halves if entry.label in tu_berlin]
    omniglot = read(folder / "formats" / "omniglot.npz")
    svgs = read(folder / "tu-berlin-svg")
    twins = {
        "SVG and PNG": (svgs, [sketches[f"png/{e.name[:-3]}png"] for e in svgs]),
        "raw and simplified": [
            read(folder / "formats" / f"twins-{form}.ndjson") for form in ("raw", "simplified")
        ],
    }
    for name in names:
        model = load_recogniser(name)
        print(f"{name}\n  test tenth among its 250, {score(model.among(tu_berlin), tenth)}")
        if "quickdraw" in model.trained_on:
            print(f"  test tenth among all, {score(model, tenth)}")
            print(f"  doodles, {score(model, doodles)}")
            print(f"  first halves, {score(model, halves)}")
            print(f"  first halves among TU-Berlin's, {score(model.among(tu_berlin), shared)}")
            print(f"  Omniglot, {doubt(model, omniglot[:: len(omniglot) // 1000])}")
            for kind in KINDS:
                marks = scribbles(kind, MARKS_OF_A_KIND)
                print(f"  {kind}, {doubt(model, marks, FAIR_FOR_A_SCRIBBLE)}")
        for kind, pair in twins.items():
            print(f"  {kind} twins: {agreement(model, *pair)}")
        print(f"  {speed(model, svgs)}")
    default = load_recogniser()
    for title, entries in (("the test tenth", tenth), ("the test doodles", doodles)):
        wrongly = sum(default.has_seen(entry.sketch) for entry in entries)
        print(f"fingerprints take {wrongly} of {title} for training sketches")


if __name__ == "__main__":
    main(sys.argv[1:] or SHIPPED)

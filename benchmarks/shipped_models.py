"""The shipped models' accuracy and calibration on what they never saw, and their speed."""

import numpy as np
from harness import public_data, scratch_collection, seconds

from sketchstudio.analysis.explanation import occlusion_map
from sketchstudio.features.fingerprints import belongs_to
from sketchstudio.models.recogniser import SURE, Recogniser
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ink import ink
from sketchstudio.tasks.library import SHIPPED, load_recogniser
from sketchstudio.tasks.vectors import vectors_of

DOODLES = 2_000


def score(model: Recogniser, entries: list[Entry]) -> str:
    with scratch_collection() as collection:
        collection.add(entries)
        guesses = model.guess_vectors(vectors_of(collection, collection.ids(), model.features))
    hits = np.array(
        [[g.label == e.label for g in top] for e, top in zip(entries, guesses, strict=True)]
    )
    right, confidence = hits[:, 0], np.array([top[0].probability for top in guesses])
    bins = (confidence * 10).astype(int).clip(max=9)
    error = np.abs(np.bincount(bins, confidence - right)).sum() / len(right)
    sure = confidence >= SURE
    return (
        f"top-1 {right.mean():.1%}, top-5 {hits.any(axis=1).mean():.1%},"
        f" calibration error {error:.1%};"
        f" sure of {sure.mean():.0%}, and right about {right[sure].mean():.1%} of those"
    )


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


def first_half(doodle: Entry) -> Entry:
    kept = doodle.sketch.keep(range((doodle.sketch.stroke_count + 1) // 2))
    return Entry(doodle.name, kept, doodle.label)


def main() -> None:
    sketches = {entry.name: entry for entry in public_data.tu_berlin()}
    tenth = [entry for entry in sketches.values() if public_data.in_test_tenth(entry)]
    unseen = [entry for entry in public_data.doodles() if public_data.doodle_role(entry) == "test"]
    doodles = [
        unseen[i] for i in np.random.default_rng(0).choice(len(unseen), DOODLES, replace=False)
    ]
    svgs = public_data.read_all(public_data.data_folder() / "tu-berlin-svg")
    raw, simplified = (
        public_data.read_all(public_data.data_folder() / "formats" / f"twins-{form}.ndjson")
        for form in ("raw", "simplified")
    )
    twins = {
        "SVG and PNG": (svgs, [sketches[f"png/{e.name[:-3]}png"] for e in svgs]),
        "raw and simplified": (raw, simplified),
    }
    for name in SHIPPED:
        model = load_recogniser(name)
        print(f"{name}\n  test tenth: {score(model, tenth)}")
        if "quickdraw" in model.trained_on:
            print(f"  doodles: {score(model, doodles)}")
            print(f"  their first halves: {score(model, [first_half(each) for each in doodles])}")
        for kind, pair in twins.items():
            print(f"  {kind} twins: {agreement(model, *pair)}")
        guess = np.median([seconds(lambda e=e, m=model: m.guess([e.sketch])) for e in svgs * 3])
        occlusion = np.median(
            [seconds(lambda e=e, m=model: occlusion_map(m, e.sketch, e.label)) for e in svgs[::3]]
        )
        print(f"  a guess {1000 * guess:.0f} ms, an occlusion map {occlusion:.2f} s")
    wrongly = sum(belongs_to(ink(entry.sketch), ["tu-berlin", "quickdraw"]) for entry in tenth)
    print(f"fingerprints take {wrongly} of the test tenth for training sketches")


if __name__ == "__main__":
    main()

"""Suggested parts on SPG: how many are right, how long learning takes, and what a user must do."""

import argparse
import time
from collections import defaultdict
from dataclasses import replace

import numpy as np
from harness import public_data, scratch_collection

from sketchstudio.sketch import Entry
from sketchstudio.sketch.parts import Piece, pieces_of
from sketchstudio.tasks.reviewing import LearnedParts, learn_parts, suggest_parts

Splits = dict[str, list[Entry]]
_DRAWS_OF_20 = 3


def names_of(entry: Entry) -> list[str | None]:
    return list(pieces_of(entry.parts, entry.sketch.stroke_count).values())


def strokes_right(taught: list[Entry], tested: list[Entry]) -> list[bool]:
    with scratch_collection() as collection:
        collection.add([*taught, *(replace(entry, parts={}) for entry in tested)])
        found = suggest_parts(collection).sketches
    return [
        guess == name
        for entry, suggested in zip(tested, found, strict=True)
        for guess, name in zip(suggested.parts, names_of(entry), strict=True)
    ]


def accuracy(categories: list[Splits], split: str, size: int, draws: int) -> None:
    right = [
        strokes_right(each["train"][draw * size : (draw + 1) * size], each[split])
        for each in categories
        for draw in range(draws)
    ]
    print(
        f"From {size}: {np.concatenate(right).mean():.1%} of strokes;"
        f" the mean of the categories is {np.mean([np.mean(each) for each in right]):.1%}"
    )


def relearning(splits: Splits, split: str) -> tuple[float, float]:
    """From 20, with new suggestions for the whole split: seconds by the clock, and of CPU."""
    with scratch_collection() as collection:
        collection.add([*splits["train"][:20], *(replace(e, parts={}) for e in splits[split])])
        category, ids = splits[split][0].label, collection.ids("parts=").tolist()
        learned = learn_parts(collection, category, ids, LearnedParts())
        collection.edit.name_part(1, [0], "corrected")
        clock, cpu = time.perf_counter(), time.process_time()
        learn_parts(collection, category, ids, learned)
        return time.perf_counter() - clock, time.process_time() - cpu


def simulated_user(entries: list[Entry]) -> tuple[float, float]:
    """Actions per drawing, by pointing and pressing a key, and by choosing a part and clicking.

    Learning lags as it does behind a quick hand: by a drawing at first, and later by up to five.
    """
    truth = {number: names_of(entry) for number, entry in enumerate(entries, 1)}
    pointing = clicking = 0
    brush, learned, waiting = None, LearnedParts(), list(truth)
    with scratch_collection() as collection:
        collection.add(replace(entry, parts={}) for entry in entries)
        for turn in range(len(truth)):
            sketch_id = learned.least_certain_first(waiting)[0]
            if 0 < turn < 10 or turn % 5 == 0:
                fresh = learn_parts(collection, entries[0].label, waiting, learned, sketch_id)
            if not learned.model:  # with no suggestion on show, the first to arrive is shown
                learned = fresh
            guesses = learned.guesses.get(sketch_id, {})
            names = {Piece(stroke): name for stroke, name in enumerate(truth[sketch_id])}
            wrong = [n for p, n in names.items() if p not in guesses or guesses[p].label != n]
            pointing += len(wrong) + 1
            clicking += len(wrong) + len(set(wrong) - {brush}) + 1
            brush, learned = wrong[-1] if wrong else brush, fresh
            collection.edit.name_pieces("Name", {sketch_id: names})
            waiting.remove(sketch_id)
    return pointing / len(truth), clicking / len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", default=["20", "650", "relearning", "user"])
    parser.add_argument("--split", default="test", help="Tune on valid.")
    options = parser.parse_args()
    found: defaultdict[str | None, Splits] = defaultdict(lambda: defaultdict(list))
    for entry in public_data.read_all(public_data.data_folder() / "spg.zip"):
        found[entry.label][entry.fields["split"]].append(entry)
    categories = list(found.values())
    if "20" in options.what:
        accuracy(categories, options.split, 20, _DRAWS_OF_20)
    if "relearning" in options.what:
        clock, cpu = np.array([relearning(each, options.split) for each in categories]).T
        print(f"Learning again: median {np.median(clock):.2f} s, at most {clock.max():.2f} s")
        print(f"  of CPU: median {np.median(cpu):.2f} s, at most {cpu.max():.2f} s")
    if "user" in options.what:
        some = categories[::3]
        pointing, clicking = np.array([simulated_user(e[options.split]) for e in some]).T
        print(f"Actions per drawing: {pointing.mean():.2f} (at most {pointing.max():.2f})")
        print(f"  by choosing and clicking: {clicking.mean():.2f}")
    if "650" in options.what:
        accuracy(categories, options.split, 650, 1)


if __name__ == "__main__":
    main()

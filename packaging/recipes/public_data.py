"""The public data that shipped models learn from, and the parts kept back to measure them."""

import csv
import os
import sys
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from sketchstudio.formats import read_sources
from sketchstudio.sketch import Entry

LABELLING_CATEGORIES = (
    *("ambulance", "bird", "broccoli", "campfire", "drums", "firetruck"),
    *("flamingo", "lighthouse", "mouse", "raccoon", "toaster", "whale"),
)
"""Three tenths of these are kept out of training, to measure labelling with few examples."""


def data_folder() -> Path:
    if "SKETCHSTUDIO_DATA" not in os.environ:
        sys.exit("Set SKETCHSTUDIO_DATA to the folder of data described in docs/results.md.")
    return Path(os.environ["SKETCHSTUDIO_DATA"])


def tu_berlin() -> list[Entry]:
    return read_all(data_folder() / "tu-berlin-png.zip")


def doodles() -> list[Entry]:
    """Quick, Draw!'s drawings, under TU-Berlin's name for any category that both have."""
    names = tu_berlin_names()
    everything = read_all(data_folder() / "quickdraw-simplified.zip")
    return [replace(each, label=names.get(str(each.label), each.label)) for each in everything]


@cache
def tu_berlin_names() -> dict[str, str]:
    """Quick, Draw!'s name for a category, and TU-Berlin's for the same thing."""
    with (data_folder() / "quickdraw-to-tu-berlin.csv").open(encoding="utf-8") as file:
        return {row["quickdraw"]: row["tu_berlin"] for row in csv.DictReader(file)}


def training_entries() -> tuple[list[Entry], list[Entry]]:
    """TU-Berlin's sketches and the doodles that the networks may learn from."""
    pictures = [e for e in tu_berlin() if not in_test_tenth(e) and not calibrates_network(e)]
    return pictures, [entry for entry in doodles() if doodle_role(entry) == "training"]


def calibration_entries() -> list[Entry]:
    pictures = [entry for entry in tu_berlin() if calibrates_network(entry)]
    return pictures + [entry for entry in doodles() if doodle_role(entry) == "calibration"]


def read_all(source: Path) -> list[Entry]:
    return [item for item in read_sources([source]) if isinstance(item, Entry)]


def number(sketch: Entry) -> int:
    return int(PurePosixPath(sketch.name).stem)


def in_test_tenth(sketch: Entry) -> bool:
    return number(sketch) % 10 == 1


def calibrates_network(sketch: Entry) -> bool:
    return number(sketch) % 40 == 2


def doodle_role(doodle: Entry) -> str:
    """`training`, `calibration`, or one that no shipped network saw: `test` and `labelling`."""
    lot = zlib.crc32(doodle.name.encode()) % 40
    if lot in (1, 21):
        return "test"
    if lot == 2:
        return "calibration"
    return "labelling" if doodle.label in LABELLING_CATEGORIES and lot >= 28 else "training"


def teaches_embedding(doodle: Entry) -> bool:
    """Whether the earlier network learned from it. All of these have the role `training`."""
    is_shared = doodle.label in tu_berlin_names().values()
    return is_shared and zlib.crc32(doodle.name.encode()) % 10 not in (1, 2)


def first_half(doodle: Entry) -> Entry:
    return replace(doodle, sketch=doodle.sketch.keep(range((doodle.sketch.stroke_count + 1) // 2)))

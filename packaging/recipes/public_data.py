"""The public data that shipped models learn from, and the parts kept back to measure them."""

import csv
import os
import sys
import zlib
from dataclasses import replace
from pathlib import Path, PurePosixPath

from sketchstudio.formats import read_sources
from sketchstudio.sketch import Entry


def data_folder() -> Path:
    if "SKETCHSTUDIO_DATA" not in os.environ:
        sys.exit("Set SKETCHSTUDIO_DATA to the folder of data described in docs/results.md.")
    return Path(os.environ["SKETCHSTUDIO_DATA"])


def tu_berlin() -> list[Entry]:
    return read_all(data_folder() / "tu-berlin-png.zip")


def doodles() -> list[Entry]:
    """Quick, Draw! drawings of things that TU-Berlin has too, under TU-Berlin's names."""
    with (data_folder() / "quickdraw-to-tu-berlin.csv").open(encoding="utf-8") as file:
        names = {row["quickdraw"]: row["tu_berlin"] for row in csv.DictReader(file)}
    everything = read_all(data_folder() / "quickdraw-simplified.zip")
    return [replace(each, label=names[each.label]) for each in everything if each.label in names]


def read_all(source: Path) -> list[Entry]:
    return [item for item in read_sources([source]) if isinstance(item, Entry)]


def number(sketch: Entry) -> int:
    return int(PurePosixPath(sketch.name).stem)


def in_test_tenth(sketch: Entry) -> bool:
    return number(sketch) % 10 == 1


def calibrates_network(sketch: Entry) -> bool:
    return number(sketch) % 40 == 2


def doodle_role(doodle: Entry) -> str:
    return {1: "test", 2: "calibration"}.get(zlib.crc32(doodle.name.encode()) % 10, "training")

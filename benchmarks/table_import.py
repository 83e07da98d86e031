"""Importing a table with one stroke per row, against pandas with a svgpathtools loop.

    SKETCHSTUDIO_DATA=... python benchmarks/table_import.py

The table repeats the study of machines under new game ids, so its drawings' rows are interleaved
as that log has them. It is imported at a tenth of its length too, to show that memory is flat.
"""

import argparse
import csv
import itertools
import tempfile
from pathlib import Path

import numpy as np
from harness import peak_memory, public_data, scratch_collection, seconds
from svgpathtools import parse_path

from sketchstudio.tasks.importing import import_sources

POINTS_A_CURVE = 6


def write_log(path: Path, count: int) -> None:
    with (public_data.data_folder() / "studies/machines/strokes.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    game = header.index("gameID")
    repeated = (
        [*row[:game], f"{copy}-{row[game]}", *row[game + 1 :]]
        for copy in itertools.count()
        for row in rows
    )
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(itertools.chain([header], itertools.islice(repeated, count)))


def plain_loop(path: Path, count: int) -> None:
    """Makes the points of the first rows' drawings. It has no times, and stores nothing."""
    import pandas as pd

    along = np.linspace(0, 1, POINTS_A_CURVE + 1)[1:].tolist()
    table = pd.read_csv(path, nrows=count).sort_values("currStrokeNum")
    for _, paths in table.groupby(["gameID", "trialNum"])["svg"]:
        for data in paths:
            np.array([curve.point(t) for curve in parse_path(data) for t in along])


def timed_import(path: Path, count: int) -> float:
    with scratch_collection() as collection, peak_memory() as megabytes:
        taken = seconds(lambda: import_sources(collection, [path]))
        drawings, held = collection.count(), megabytes()
    print(f"import {count:>10,} rows  {taken:6.1f} s  {held:5.0f} MB in all  {drawings:,} drawings")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1_000_000)
    parser.add_argument("--plain-count", type=int, help="time only these rows, and scale up")
    options = parser.parse_args()
    sampled = min(options.plain_count or options.count, options.count)

    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "strokes.csv"
        for count in (options.count // 10, options.count):
            write_log(log, count)
            ours = timed_import(log, count)
        plain = seconds(lambda: plain_loop(log, sampled)) * options.count / sampled
    print(f"pandas and svgpathtools {plain:6.1f} s  from {sampled:,} rows")
    print(f"{plain / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

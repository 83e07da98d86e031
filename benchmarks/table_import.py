"""Importing a table with one stroke per row, against pandas with a svgpathtools loop.

    SKETCHSTUDIO_DATA=... python benchmarks/table_import.py

The table repeats the study of machines under new game ids, so its drawings' rows are interleaved
as that log has them. It is imported at a tenth of its length too, to show that memory is flat.
"""

import argparse
import csv
import itertools
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from harness import peak_memory, public_data, scratch_collection, seconds
from svgpathtools import parse_path

from sketchstudio.tasks.importing import import_sources
from sketchstudio.workers import stop_workers

KEY = ["gameID", "trialNum"]
POINTS_PER_CURVE = 7  # about as many as our own reader gives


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
    """The same job on the first rows: each drawing's points, times and fields, saved to a file.

    It samples curve by curve, which is the library's quickest way, and takes no measures.
    """
    along = np.linspace(0, 1, POINTS_PER_CURVE + 1)[1:].tolist()
    table = pd.read_csv(path, nrows=count).sort_values("currStrokeNum")
    drawings = defaultdict(list)
    columns = table[[*KEY, "svg", "startStrokeTime", "endStrokeTime"]]
    for game, trial, data, start, end in columns.itertuples(index=False):
        points = np.array([curve.point(t) for curve in parse_path(data) for t in along])
        drawings[game, trial].append((points, np.linspace(start, end, len(points))))
    joined = {key: [np.concatenate(c) for c in zip(*d, strict=True)] for key, d in drawings.items()}
    pd.to_pickle((joined, table.drop_duplicates(KEY)), path.with_suffix(".pickle"))


def processor_seconds() -> float:
    """Of this process and its workers: unlike the clock's, nearly the same on a busy machine."""
    this = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in [this, *this.children()])


def timed(title: str, work: Callable[[], object], scale: float = 1) -> float:
    before = processor_seconds()
    with peak_memory() as megabytes:
        taken = seconds(work) * scale
    used = (processor_seconds() - before) * scale
    print(f"{title:44}{taken:6.1f} s, {used:5.1f} s of processor, {megabytes():5.0f} MB")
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
            with scratch_collection() as collection:
                ours = timed(f"import, {count:,} rows", partial(import_sources, collection, [log]))
                print(f"    {collection.count():,} drawings")
        stop_workers()
        title = f"pandas and svgpathtools, from {sampled:,} rows"
        plain = timed(title, partial(plain_loop, log, sampled), options.count / sampled)
    print(f"{plain / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

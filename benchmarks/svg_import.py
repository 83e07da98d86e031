"""Importing a zip shaped like TU-Berlin's SVG archive, against a plain svgpathtools loop.

    SKETCHSTUDIO_DATA=... python benchmarks/svg_import.py

The archive is made from the original SVGs in the data folder, each shifted by its own amount.
"""

import argparse
import io
import os
import re
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from harness import scratch_collection
from svgpathtools import svg2paths

from sketchstudio.tasks.importing import import_sources

PER_CATEGORY = 80
POINTS_A_CURVE = 6  # about as many as our own reader gives


def write_archive(path: Path, count: int) -> None:
    folder = Path(os.environ["SKETCHSTUDIO_DATA"]) / "tu-berlin-svg"
    originals = [file.read_text() for file in sorted(folder.glob("*/*.svg"))]
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(count):
            shifted = rf"\g<0>translate({number / count:.5f}) "
            text = re.sub('transform="', shifted, originals[number % len(originals)], count=1)
            archive.writestr(f"svg/category {number // PER_CATEGORY}/{number + 1}.svg", text)


def plain_loop(path: Path, count: int) -> int:
    """The number of points in the first files. It ignores transforms and styles."""
    along = np.linspace(0, 1, POINTS_A_CURVE + 1)[1:].tolist()
    points = 0
    with ZipFile(path) as archive:
        for name in archive.namelist()[:count]:
            paths, _ = svg2paths(io.StringIO(archive.read(name).decode()))
            for stroke in paths:
                points += len(np.array([curve.point(t) for curve in stroke for t in along]))
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--plain-count", type=int, default=2_000, help="timed, then scaled up")
    options = parser.parse_args()
    sampled = min(options.plain_count, options.count)

    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder) / "sketches_svg.zip"
        write_archive(archive, options.count)

        start = time.perf_counter()
        with scratch_collection() as collection:
            import_sources(collection, [archive])
            ours = time.perf_counter() - start
            sizes = [len(sketch.points) for sketch in collection.sketches(collection.ids())]

        start = time.perf_counter()
        plain_points = plain_loop(archive, sampled)
        plain = (time.perf_counter() - start) * options.count / sampled

    print(f"import        {ours:6.1f} s  {len(sizes):,} sketches, {np.mean(sizes):.0f} points each")
    print(
        f"svgpathtools  {plain:6.1f} s  from {sampled:,}, {plain_points / sampled:.0f} points each"
    )
    print(f"{plain / ours:.1f} times as fast")


if __name__ == "__main__":
    main()

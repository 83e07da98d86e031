"""Every task on SPG's drawings, with N of each category: python benchmarks/commands.py N

Each runs as a command, from an empty profile. That includes starting Python and, for the first to
need them, describing the drawings. Then it runs again as a call from Python.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np
import orjson
from harness import empty_profile, public_data, seconds

import sketchstudio as studio

_WITH_PARTS = 10


def write_study(each: int) -> None:
    """A tenth has no label, few have parts, and the rest is made up."""
    rng, records = np.random.default_rng(0), []
    with zipfile.ZipFile(public_data.data_folder() / "spg.zip") as archive:
        for name in (name for name in archive.namelist() if name.endswith("_train.ndjson")):
            for index, line in enumerate(archive.read(name).splitlines()[:each]):
                drawing = orjson.loads(line)["drawing"]
                person = int(rng.integers(each * 2))
                record = {
                    "key_id": str(len(records)),
                    "word": name.removesuffix("_train.ndjson") if index % 10 < 9 else None,
                    "drawing": drawing if index < _WITH_PARTS else [s[:2] for s in drawing],
                    "person": f"p{person}",
                    "age": 3 + person % 8,
                }
                records.append(orjson.dumps(record) + b"\n")
    Path("drawings.ndjson").write_bytes(b"".join(records))
    with Path("ratings.csv").open("w", newline="") as file:
        rows = ((n, rater, rng.integers(1, 8)) for n in range(len(records)) for rater in "abc")
        csv.writer(file).writerows([("name", "rater", "neatness"), *rows])
    print(f"{len(records):,} drawings")


def tasks() -> dict[str, Callable[[studio.Collection], object]]:
    """Commands, less their collection, and the same calls."""
    return {
        "info": studio.Collection.overview,
        "annotate ratings.csv --rater rater": lambda c: studio.annotate(
            c, "ratings.csv", rater="rater"
        ),
        "agreement neatness": lambda c: studio.agreement(c, "neatness"),
        "export table.csv": lambda c: studio.export(c, "again.csv"),
        "export table.xlsx": lambda c: studio.export(c, "again.xlsx"),
        "export drawings.zip": lambda c: studio.export(c, "again.zip"),
        "compare --measure strokes --by age --unit person --figure age.pdf": partial(
            studio.compare, measure="strokes", by="age", unit="person"
        ),
        "classify --model fast": lambda c: list(studio.classify([c.path], "fast")),
        "similar 0": lambda c: studio.similar(c, "0"),
        "map": partial(studio.make_map, anew=True),
        "suggest": studio.suggest,
        "parts": studio.suggest_parts,
        "train --out own.sketchmodel": studio.train,
        "evaluate": studio.evaluate,
        "compare --measure recognisability --by age --unit person": partial(
            studio.compare, measure="recognisability", by="age", unit="person"
        ),
        "audit": studio.audit,
        "styles": studio.styles,
        "merge copy.sketches": lambda c: studio.merge(c, "copy.sketches"),
    }


def run(*arguments: str) -> float:
    command = [sys.executable, "-m", "sketchstudio", *arguments]
    return seconds(partial(subprocess.run, command, capture_output=True, check=True))


def main(each: int) -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder), empty_profile():
        write_study(each)
        print(f"{run('import', 'drawings.ndjson', '--into', 'study.sketches'):6.1f} s{'':12}import")
        shutil.copy("study.sketches", "copy.sketches")
        for words, call in tasks().items():
            command, *options = words.split()
            first = run(command, "study.sketches", *options)
            with studio.Collection("study.sketches") as study:
                print(f"{first:6.1f} s {seconds(partial(call, study)):7.2f} s  {words}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))

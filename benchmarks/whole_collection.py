"""Describing, searching, mapping and auditing every sketch of a large collection.

The drawings are Quick, Draw!'s, and past its 131,000 distorted versions of them. One label in a
hundred is swapped. The collection and its vectors are kept for the next run: 1.3 million take 2 GB
of disk. Each step is a process of its own, so that its memory can be measured. `opentsne` compares
the map with that library at its default settings.
"""

import subprocess
import sys
import tempfile
import zipfile
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Callable
from pathlib import Path

import numpy as np
import orjson
from harness import empty_profile, peak_memory, public_data, seconds
from scipy.spatial import KDTree

from sketchstudio import Collection, audit, evaluate, import_sources, make_map, train
from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Among
from sketchstudio.locations import data_folder
from sketchstudio.tasks.exploring import build_index
from sketchstudio.tasks.vectors import compact_vectors, describe
from sketchstudio.workers import WORKERS, batched, in_workers

SWAPPED_SHARE = 0.01
COMPARED_WITH_OPENTSNE = 131_000
EMBEDDED = 1_500


def distorted(strokes: list[list[list[int]]], rng: np.random.Generator) -> list[Ints]:
    """Stretched, sheared, turned and bent, and with each stroke moved a little."""
    sizes = [len(xs) for xs, _ in strokes]
    points = np.hstack(strokes).astype(float)
    points += 14 * np.sin(rng.normal(0, 0.02, (2, 2)) @ points + rng.uniform(0, 7, (2, 1)))
    points += np.repeat(rng.normal(0, 4, (2, len(sizes))), sizes, axis=1)
    points = (np.eye(2) + rng.normal(0, 0.13, (2, 2))) @ points
    points = np.rint(points - points.min(axis=1, keepdims=True)).astype(int)
    return [each.tolist() for each in np.split(points, np.cumsum(sizes)[:-1], axis=1)]


def as_lines(batch: list[tuple[int, bytes, bool, str | None]]) -> bytes:
    rng, lines = np.random.default_rng(batch[0][0]), []
    for number, line, distort, wrong in batch:
        source = orjson.loads(line)
        record = {
            "key_id": str(number),
            "word": wrong or source["word"],
            "swapped": wrong not in (None, source["word"]),
            "drawing": distorted(source["drawing"], rng) if distort else source["drawing"],
        }
        lines.append(orjson.dumps(record) + b"\n")
    return b"".join(lines)


def fill(collection: Collection, size: int) -> None:
    with zipfile.ZipFile(public_data.data_folder() / "quickdraw-simplified.zip") as archive:
        lines = [line for name in archive.namelist() for line in archive.read(name).splitlines()]
    rng = np.random.default_rng(0)
    lines = [lines[i] for i in rng.permutation(len(lines))]
    wrong = {
        int(n): orjson.loads(lines[rng.integers(len(lines))])["word"]
        for n in np.flatnonzero(rng.random(size) < SWAPPED_SHARE)
    }
    wanted = ((n, lines[n % len(lines)], n >= len(lines), wrong.get(n)) for n in range(size))
    with tempfile.TemporaryDirectory() as folder:
        with (source := Path(folder) / "drawings.ndjson").open("wb") as file:
            file.writelines(in_workers(as_lines, batched(wanted, 2_000)))
        import_sources(collection, [source])


def pace(collection: Collection, features: str) -> str:
    """With nothing stored. Workers are started beforehand, and load each network."""
    ids, rates = collection.ids(), {}
    with empty_profile():
        for name, most in ((features, 50_000), ("embedding", EMBEDDED)):
            warm_up, timed = np.split(ids[: most + most // 10], [min(most, len(ids)) // 10])
            describe(collection, name, where=Among(warm_up))
            took = seconds(lambda n=name, t=timed: describe(collection, n, where=Among(t)))
            rates[name] = len(timed) / took
    each = ", ".join(f"{name} {rate:,.0f} a second" for name, rate in rates.items())
    return f"{each}: {rates[features] / rates['embedding']:.1f} times"


def store(collection: Collection, features: str) -> str:
    return f"{describe(collection, features).computed:,} described"


def search(collection: Collection, features: str) -> str:
    index = build_index(collection, features)
    queries = collection.sketches(index.ids[:: len(index.ids) // 20][:20])
    times = [seconds(lambda sketch=sketch: index.like(sketch, 20)) for sketch in queries]
    return f"the 20 most similar in {np.median(times):.3f} s, once indexed"


def like_neighbours(collection: Collection, ids: Ints, positions: Floats) -> str:
    labels = np.array(collection.values("label", ids), object)
    some = np.arange(0, len(ids), len(ids) // 20_000 + 1)
    nearest = KDTree(positions).query(positions[some], 11)[1][:, 1:]
    return f"{np.mean(labels[nearest] == labels[some, None]):.1%} like neighbours"


def map_all(collection: Collection, features: str) -> str:
    layout = make_map(collection, features, anew=True)
    return like_neighbours(collection, layout.ids, layout.positions)


def against_opentsne(collection: Collection, features: str) -> str:
    from openTSNE import TSNE

    ids, made = collection.ids()[:COMPARED_WITH_OPENTSNE], []

    def theirs() -> Floats:
        points = compact_vectors(collection, ids, features, 50)
        return np.asarray(TSNE(n_jobs=WORKERS, random_state=0).fit(points))

    def ours() -> Floats:
        return make_map(collection, features, where=Among(ids), anew=True).positions

    times = [seconds(lambda way=way: made.append(way())) for way in (ours, theirs)]
    shares = [like_neighbours(collection, ids, positions) for positions in made]
    return (
        f"on {len(ids):,}: ours {times[0]:.0f} s, {shares[0]};"
        f" openTSNE {times[1]:.0f} s, {shares[1]}: {times[1] / times[0]:.1f} times"
    )


def audit_all(collection: Collection, features: str) -> str:
    found = audit(collection, features)
    findings, method = found.findings, found.details
    swapped = collection.ids("swapped=yes")
    top = [each.id for each in findings if each.kind == "label"][: len(swapped)]
    share = np.isin(top, swapped).mean()
    return f"{len(findings):,} findings; swapped labels are {share:.0%} of the top. {method}"


def train_linear(collection: Collection, features: str) -> str:
    return train(collection, "gda", features).description


def evaluate_linear(collection: Collection, features: str) -> str:
    return evaluate(collection, "gda", features, folds=5)[0].details


STEPS: dict[str, Callable[[Collection, str], str]] = {
    "pace": pace,
    "store": store,
    "search": search,
    "map": map_all,
    "audit": audit_all,
    "train": train_linear,
    "evaluate": evaluate_linear,
    "opentsne": against_opentsne,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=1_310_000)
    parser.add_argument("--features", default="fast")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    parser.add_argument("--here", action="store_true", help=SUPPRESS)
    options = parser.parse_args()
    with Collection(data_folder() / f"doodles-{options.size}.sketches", create=True) as collection:
        if options.here:
            print(f"{options.steps[0]}: {STEPS[options.steps[0]](collection, options.features)}")
            return
        if collection.count() < options.size:
            fill(collection, options.size)
    for step in options.steps:
        command = [sys.executable, *sys.argv, "--here", "--steps", step]
        with subprocess.Popen(command) as program, peak_memory(program.pid) as megabytes:
            print(f"  {seconds(program.wait):.0f} s in all, {megabytes():,.0f} MB", flush=True)


if __name__ == "__main__":
    main()

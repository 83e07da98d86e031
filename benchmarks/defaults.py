"""What the default features find: styles, the first map's cost, and planted wrong labels."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
from harness import empty_profile, public_data, scratch_collection
from PIL import Image
from sklearn.metrics import adjusted_rand_score

import sketchstudio as ss
from sketchstudio.sketch import Entry, Sketch

POOL, MIXTURES, TRIALS = 20, 30, 3
SWAPPED_SHARE, COPIES = 0.04, 10


def read(archive: str, keep: Callable[[str], bool], lines: int | None = None) -> list[Entry]:
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(public_data.data_folder() / archive) as source:
            for name in filter(keep, source.namelist()):
                path = Path(source.extract(name, folder))
                if lines and path.is_file():
                    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:lines]))
        return public_data.read_all(Path(folder))


def crossings(sketch: Sketch) -> int:
    """How often its lines cross: five times in a pentagram, and never in an outline."""
    starts = np.vstack([stroke[:-1] for stroke in sketch.strokes]).astype(float)
    steps = np.vstack([np.diff(stroke, axis=0) for stroke in sketch.strokes]).astype(float)
    normals = steps[:, ::-1] * (1, -1)
    to_start = ((starts[None] - starts[:, None]) * normals[:, None]).sum(axis=2)
    straddles = to_start * (to_start + normals @ steps.T) < 0
    return int((straddles & straddles.T).sum() // 2)


def agreement(entries: list[Entry], truth: list, features: str | None) -> float:
    """The adjusted Rand index of their styles as one category. Outliers are one more group."""
    with scratch_collection() as collection:
        collection.add(Entry(str(n), each.sketch, "all") for n, each in enumerate(entries))
        found = ss.styles(collection, "all", features)["all"]
        return float(adjusted_rand_score(truth, found.styles.style_of[found.k - 1]))


def mixtures(title: str, entries: list[Entry], each: int) -> None:
    rng, labels = np.random.default_rng(0), np.array([entry.label for entry in entries])
    scores = []
    for number in range(MIXTURES):
        chosen = rng.choice(np.unique(labels), 2 + number % 3, replace=False)
        rows = np.concatenate([rng.permutation(np.flatnonzero(labels == n))[:each] for n in chosen])
        mixed = [entries[row] for row in rows]
        scores.append([agreement(mixed, list(labels[rows]), f) for f in (None, "hog-bof")])
    print(f"mixtures of {title}, default and hog-bof:", np.mean(scores, 0).round(2), flush=True)


def resized(entry: Entry) -> Entry:
    """The same drawing as another file: smaller, and a JPEG."""
    file = io.BytesIO()
    Image.open(io.BytesIO(entry.sketch.picture)).convert("L").resize((400, 400)).save(file, "JPEG")
    return replace(entry, sketch=Sketch(picture=file.getvalue()))


def planted_faults(entries: list[Entry], rng: np.random.Generator) -> tuple[str, int, int, int]:
    names = sorted({entry.label for entry in entries})
    picked = rng.permutation(len(entries))
    swapped, copied = np.split(picked[: int(SWAPPED_SHARE * len(entries)) + COPIES], [-COPIES])
    entries = list(entries)
    for i in swapped:
        entries[i] = replace(
            entries[i], label=rng.choice([n for n in names if n != entries[i].label])
        )
    copies = [
        replace(resized(entries[i]) if n % 2 else entries[i], name=f"copy {n}")
        for n, i in enumerate(copied)
    ]
    with scratch_collection() as collection:
        collection.add(entries + copies)
        findings = ss.audit(collection).findings
    doubted = [each.id - 1 for each in findings if each.kind == "label"]
    duplicates = [each.name.startswith("copy") for each in findings if each.kind == "duplicate"]
    found = int(np.isin(doubted, swapped).sum())
    others = len(doubted) - found
    return f"{found} of {len(swapped)}", others, sum(duplicates), duplicates.count(False)


def cpu_seconds() -> float:
    process = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children(recursive=True)])


def first_maps() -> None:
    doodles = read("quickdraw-simplified.zip", lambda _: True, lines=20)
    for features in (None, "fast"):
        with empty_profile(), scratch_collection() as collection:
            collection.add(doodles)
            started = cpu_seconds()
            used = ss.make_map(collection, features).features
            print(f"map of {len(doodles):,}, {features} ({used}): {cpu_seconds() - started:.0f} s")


def main() -> None:
    stars = read("quickdraw-simplified.zip", lambda name: Path(name).stem == "star")
    is_pentagram = [crossings(each.sketch) >= 3 for each in stars]
    scores = [round(agreement(stars, is_pentagram, f), 2) for f in (None, "hog-bof")]
    print(f"{sum(is_pentagram)} pentagrams in {len(stars)} stars, default and hog-bof: {scores}")

    rng = np.random.default_rng(0)
    pool = set(rng.choice(sorted(set(public_data.tu_berlin_names().values())), POOL, replace=False))
    pictures = read("tu-berlin-png.zip", lambda name: Path(name).parent.name in pool)
    mixtures("TU-Berlin's categories", pictures, 40)
    pool = set(rng.choice(sorted(public_data.tu_berlin_names()), POOL, replace=False))
    doodles = read("quickdraw-simplified.zip", lambda name: Path(name).stem in pool)
    mixtures("unseen doodles", [e for e in doodles if public_data.doodle_role(e) == "test"], 40)

    results = [planted_faults(pictures, np.random.default_rng(seed)) for seed in range(TRIALS)]
    print("swapped labels found, other labels, copies found, other pairs:", *results, flush=True)
    first_maps()


if __name__ == "__main__":
    main()

"""Whether clustering by pose finds what was planted and nothing else, and its speed."""

from collections import Counter

import numpy as np
from harness import scratch_collection, seconds, tu_berlin_collection
from sklearn.metrics import adjusted_rand_score

from sketchstudio.analysis.styles import find_styles
from sketchstudio.arrays import Floats
from sketchstudio.features.bag_of_features import balanced
from sketchstudio.tasks.styles import clustering as styling
from sketchstudio.tasks.vectors import vectors_of

MIXTURES = 60
CLOUDS = 50
ONE_PEAKED = [(80, 2, 0), (80, 50, 1), (80, 50, 2), (80, 200, 0.5), (400, 20, 1)]
"""Points, dimensions, and the power by which the spread falls from axis to axis."""


def cloud_like(vectors: Floats, rng: np.random.Generator) -> Floats:
    """One Gaussian with these vectors' mean and covariance."""
    mixing = rng.normal(size=(len(vectors), len(vectors))) / np.sqrt(len(vectors))
    return vectors.mean(axis=0) + mixing @ (vectors - vectors.mean(axis=0))


def main() -> None:
    rng = np.random.default_rng(0)
    with tu_berlin_collection() as source, scratch_collection() as collection:
        collection.add(source.entries(source.ids()))
        ids, labels = collection.labelled()
        vectors, names = vectors_of(collection, ids, "hog-bof"), np.unique(labels)
        found = []
        everything = seconds(lambda: found.extend(styling.all_styles(collection, "hog-bof")))
        collection.edit.exclude(ids[::80])  # so that nothing saved can be reused
        one = np.median(
            [
                seconds(lambda n=n: styling.category_styles(collection, n, "hog-bof"))
                for n in names[:11]
            ]
        )
    print(f"one category {one:.2f} s, all {len(found)} in {everything:.0f} s")
    print("categories by k:", sorted(Counter(each.k for each in found).items()))
    split = [each for each in found if each.k > 1]
    separate = [each.category for each in split if each.styles.are_separate(each.k)]
    print(f"{len(split)} split, {len(separate)} separate, bears: {'bear (animal)' in separate}")
    print(f"median silhouette {np.median([each.silhouette for each in split]):.2f}")
    print(f"median stability {np.median([each.styles.stability(each.k) for each in split]):.2f}")

    agreement = []
    for trial in range(MIXTURES):
        chosen = rng.choice(names, 2 + trial % 3, replace=False)
        rows = np.concatenate(
            [rng.choice(np.flatnonzero(labels == n), 40, replace=False) for n in chosen]
        )
        styles = find_styles(vectors[rows], balanced)
        agreement.append(adjusted_rand_score(labels[rows], styles.style_of[styles.best_k - 1]))
    print(f"{MIXTURES} mixtures: adjusted Rand index {np.mean(agreement):.2f}")

    clouds = (cloud_like(vectors[labels == name], rng) for name in names[:CLOUDS])
    single = sum(find_styles(cloud, balanced).best_k == 1 for cloud in clouds)
    print(f"Gaussian clouds with a real category's covariance: k = 1 for {single} of {CLOUDS}")
    shapes = {"exponential": rng.exponential, "log-normal": rng.lognormal, "uniform": rng.uniform}
    for name, draw in shapes.items():
        results = [
            find_styles(draw(size=(count, size)) * np.arange(1.0, size + 1) ** -decay)
            for count, size, decay in ONE_PEAKED * (CLOUDS // len(ONE_PEAKED))
        ]
        single = sum(each.best_k == 1 for each in results)
        called = sum(each.are_separate(each.best_k) for each in results)
        print(f"{name} data, of {len(results)}: k = 1 for {single}, separate styles for {called}")
    many = vectors[rng.integers(0, 160, 100_000)] + rng.normal(0, 0.01, (100_000, 500)).astype(
        np.float32
    )
    print(f"100,000 vectors in {seconds(lambda: find_styles(many, balanced)):.1f} s")


if __name__ == "__main__":
    main()

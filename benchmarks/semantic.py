"""SigLIP 2 on TU-Berlin, from words alone and with a classifier. Needs the extra and the model."""

import numpy as np
from harness import public_data, tu_berlin_collection
from sklearn.base import clone

from sketchstudio.arrays import Floats, Labels
from sketchstudio.models.base import Classifier
from sketchstudio.models.catalogue import make_model
from sketchstudio.models.splits import fold_numbers, hold_out
from sketchstudio.tasks.training import recogniser_of_words
from sketchstudio.tasks.vectors import vectors_of

CANDIDATES = (
    *(make_model(name) for name in ("ova-svm", "ridge", "gda-per-category")),
    *(make_model("ova-svm-whitened", {"shrinkage": each}) for each in (0.3, 0.8, 1)),
)


def accuracy(model: Classifier, vectors: Floats, labels: Labels) -> tuple[float, float]:
    """Top-1 and top-5."""
    hits = model.classes_[np.argsort(-model.scores(vectors), axis=1)[:, :5]] == labels[:, None]
    return hits[:, 0].mean(), hits.any(axis=1).mean()


def best_classifier(vectors: Floats, labels: Labels) -> Classifier:
    """Chosen on a fifth of these sketches, then fitted on all of them."""
    train, held = hold_out(labels)
    scores = [
        accuracy(clone(each).fit(vectors[train], labels[train]), vectors[held], labels[held])[0]
        for each in CANDIDATES
    ]
    best = CANDIDATES[np.argmax(scores)]
    print(f"chose {best}, from", ", ".join(f"{score:.1%}" for score in scores))
    return clone(best).fit(vectors, labels)


def main() -> None:
    with tu_berlin_collection() as collection:
        ids, labels = collection.labelled()
        vectors, labels = vectors_of(collection, ids, "siglip"), labels.astype(str)
        test = np.array([public_data.in_test_tenth(entry) for entry in collection.entries(ids)])
    models = {
        "words alone": recogniser_of_words(labels).classifier,
        "ova-svm": make_model("ova-svm").fit(vectors[~test], labels[~test]),
        "chosen classifier": best_classifier(vectors[~test], labels[~test]),
    }
    for name, model in models.items():
        top1, top5 = accuracy(model, vectors[test], labels[test])
        print(f"{name}, test tenth: top-1 {top1:.2%}, top-5 {top5:.2%}")

    folds = fold_numbers(labels, 3)
    results = [
        accuracy(best_classifier(vectors[~held], labels[~held]), vectors[held], labels[held])
        for held in (folds == fold for fold in range(3))
    ]
    (top1, top5), spread = np.mean(results, axis=0), np.std(results, axis=0)[0]
    print(f"chosen classifier, 3 folds: top-1 {top1:.2%} ± {spread:.2%}, top-5 {top5:.2%}")


if __name__ == "__main__":
    main()

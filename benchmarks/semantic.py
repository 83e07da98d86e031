"""SigLIP 2 on the test tenth: from words alone, and with an SVM. Needs the extra and the model."""

import numpy as np
from harness import public_data, tu_berlin_collection

from sketchstudio.models.catalogue import make_model
from sketchstudio.tasks.library import recogniser_of_words
from sketchstudio.tasks.vectors import vectors_of


def main() -> None:
    with tu_berlin_collection() as collection:
        ids, labels = collection.labelled()
        vectors, labels = vectors_of(collection, ids, "siglip"), labels.astype(str)
        test = np.array([public_data.in_test_tenth(entry) for entry in collection.entries(ids)])
    models = {
        "words alone": recogniser_of_words(labels).classifier,
        "ova-svm": make_model("ova-svm").fit(vectors[~test], labels[~test]),
    }
    for name, model in models.items():
        best = model.classes_[np.argsort(-model.scores(vectors[test]), axis=1)[:, :5]]
        hits = best == labels[test, None]
        print(f"{name}: top-1 {hits[:, 0].mean():.2%}, top-5 {hits.any(axis=1).mean():.2%}")


if __name__ == "__main__":
    main()

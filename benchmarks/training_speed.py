"""Import and training from nothing, and the SVM alone, each against the stock way."""

import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from harness import empty_profile, public_data, scratch_collection, seconds
from PIL import Image
from skimage.feature import hog
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from sketchstudio.arrays import Floats, Labels
from sketchstudio.models.catalogue import make_model
from sketchstudio.models.pool import VectorPool
from sketchstudio.sketch import Entry
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.training import train
from sketchstudio.tasks.vectors import vectors_of

CATEGORIES_TIMED = 5


def stock_features(entry: Entry) -> Floats:
    image = Image.open(io.BytesIO(entry.sketch.picture)).convert("L").resize((256, 256))
    return hog(np.asarray(image), orientations=9, pixels_per_cell=(32, 32), cells_per_block=(1, 1))


def stock_svms(vectors: Floats, labels: Labels, svc: SVC) -> float:
    """Seconds for all categories, from a few of them."""
    names = np.unique(labels)
    columns = labels[:, None] == names[:: len(names) // CATEGORIES_TIMED]
    return (
        seconds(lambda: OneVsRestClassifier(svc).fit(vectors, columns))
        * len(names)
        / columns.shape[1]
    )


def main() -> None:
    everything = public_data.tu_berlin()
    training = [entry for entry in everything if not public_data.in_test_tenth(entry)]
    with (
        tempfile.TemporaryDirectory() as folder,
        empty_profile(),
        scratch_collection() as collection,
    ):
        with zipfile.ZipFile(source := Path(folder) / "training.zip", "w") as archive:
            for entry in training:
                archive.writestr(entry.name, entry.sketch.picture)
        models = []
        importing = seconds(lambda: import_sources(collection, [source]))
        learning = seconds(lambda: models.append(train(collection, "ova-svm")))
        ids, labels = collection.labelled()
        vectors, labels = vectors_of(collection, ids, "hog-bof"), labels.astype(str)
        collection.add(entry for entry in everything if public_data.in_test_tenth(entry))
        tenth = collection.ids()[len(ids) :]
        guessed = models[0].classifier.predict(vectors_of(collection, tenth, models[0].features))
        accuracy = np.mean(guessed == collection.values("label", tenth))
    print(
        f"ours: import {importing:.0f} s, training on {models[0].features} {learning:.0f} s;"
        f" test tenth {accuracy:.1%}"
    )

    stock = []
    describing = seconds(lambda: stock.extend(map(stock_features, training)))
    fitting = stock_svms(np.array(stock), labels, SVC(C=10, kernel="poly", degree=2))
    print(f"stock: features {describing:.0f} s, SVMs {fitting:.0f} s")
    print(f"  {(describing + fitting) / (importing + learning):.1f} times as fast", flush=True)

    ours = seconds(lambda: make_model("ova-svm").learn(VectorPool.of(vectors), labels))
    theirs = stock_svms(vectors, labels, SVC(C=10, kernel="poly", degree=2, gamma=1))
    print(
        f"one-vs-all alone: {ours:.1f} s against {theirs:.0f} s, {theirs / ours:.0f} times as fast"
    )


if __name__ == "__main__":
    main()

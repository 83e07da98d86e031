"""Rebuild the shipped one-vs-all SVM from all of TU-Berlin but the test tenth."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from public_data import in_test_tenth, tu_berlin

from sketchstudio.collection import Collection
from sketchstudio.models.model_file import save_model
from sketchstudio.tasks.training import train
from sketchstudio.tasks.training.library import shipped_path


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Collection(Path(folder) / "TU-Berlin.sketches", create=True) as collection,
    ):
        collection.add(entry for entry in tu_berlin() if not in_test_tenth(entry))
        trained = train(collection, "ova-svm", "hog-bof")
    shipped = replace(
        trained,
        title="The paper's SVM",
        trained_on=("tu-berlin",),
        seen=np.empty(0, np.int64),
    )
    save_model(shipped, shipped_path("ova-svm"))


if __name__ == "__main__":
    main()

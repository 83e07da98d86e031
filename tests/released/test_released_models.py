"""Model files as each release wrote them, with the probabilities that release gave."""

import json
from pathlib import Path

import numpy as np
import pytest

from sketchstudio.models.model_file import load_model
from sketchstudio.starter import draw

FILES = sorted(Path(__file__).parent.glob("*/*.sketchmodel"))
# The last two are unknown to the models, so their probabilities are sensitive to any change.
DRAWN = [("house", "front"), ("fish", "simple"), ("mug", "round"), ("sun", "rays"), ("cat", "side")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_released_model_gives_the_answers_it_gave(path):
    expected = json.loads(path.with_name("answers.json").read_text())[path.stem]
    model = load_model(path)
    if model.features == "siglip":  # trained on stand-in vectors, as SigLIP 2 is a 1.5 GB download
        vectors = np.eye(768, dtype=np.float32)[[1, 0, 2, 3, 4]]
    else:
        vectors = model.transformer.transform([draw(*each, 1) for each in DRAWN])
    assert model.categories == ["fish", "house", "mug"]
    # The network's 8-bit arithmetic differs a little between processors.
    tolerance = 0.02 if model.features in ("embedding", "network", "fast") else 0.003
    assert model.probabilities(vectors) == pytest.approx(np.array(expected), abs=tolerance)

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from sketchstudio.analysis.recognisability import LeaveOut, label_probabilities


def test_leaving_a_group_out_equals_fitting_without_it_and_its_copies():
    rng = np.random.default_rng(0)
    labels, vectors = rng.choice(3, 60, p=[0.6, 0.25, 0.15]), rng.normal(size=(60, 6))
    groups, copy_of = np.r_[[0] * 12, np.arange(30) // 3 + 1, np.arange(18) + 20], np.arange(60)
    copy_of[[13, 50]] = 0
    ridge, tested = LeaveOut(vectors, labels), []
    for rows, scores in ridge.scores(groups, copy_of):
        for row, found in zip(rows, scores, strict=True):
            kept = ~np.isin(copy_of, copy_of[groups == groups[row]])
            fitted = Ridge(ridge.penalty).fit(
                vectors[kept], np.eye(3)[labels[kept]], ridge.weights[kept]
            )
            restored = np.bincount(labels) / np.bincount(labels[kept])
            assert found == pytest.approx(fitted.predict(vectors[[row]])[0] * restored)
            tested.append(row)
    assert sorted(tested) == list(range(60))


def test_noise_is_at_chance_in_large_and_small_categories_alike():
    labels, alone = np.repeat([0, 1, 2, 3], [200, 40, 10, 10]), np.arange(260)
    vectors = np.random.default_rng(0).normal(size=(260, 64))
    found = label_probabilities(vectors, labels, alone, alone)
    assert np.bincount(labels, found) / np.bincount(labels) == pytest.approx([0.25] * 4, abs=0.07)

"""A run that a release saved serves everything that a new one does."""

import shutil
from pathlib import Path

import numpy as np

from sketchstudio.collection import Collection
from sketchstudio.tasks.evaluating import compare_runs, evaluate, saved_runs


def test_a_format_1_run_is_compared_and_replaced_like_a_new_one(tmp_path):
    released = Path(__file__).parent / "format-1" / "things.sketches"
    with Collection(shutil.copy(released, tmp_path)) as collection:
        (old,) = saved_runs(collection)
        result = old.evaluation
        assert (old.can_train, result.is_complete, result.baseline_accuracy) == (True, True, 1 / 3)
        assert result.interval[0] < result.test_accuracy <= result.interval[1]
        assert np.array_equal(
            result.true_probability[result.right], result.confidence[result.right]
        )
        (new,) = evaluate(collection, old.model, old.features, folds=result.folds)
        assert (new.title, new.name, len(saved_runs(collection))) == (old.title, old.name, 1)
        assert compare_runs(old, new).sketches == 11

"""Scoring models on sketches that they have not seen."""

from sketchstudio.tasks.evaluating.experiments import Protocol
from sketchstudio.tasks.evaluating.out_of_fold import out_of_fold_scores
from sketchstudio.tasks.evaluating.predictions import (
    Predictions,
    evaluate_predictions,
    run_of_probabilities,
)
from sketchstudio.tasks.evaluating.runs import (
    IN_SAMPLE,
    PairedTest,
    Run,
    Runs,
    compare_runs,
    latest_choices,
    run_named,
    saved_runs,
)
from sketchstudio.tasks.evaluating.scoring import evaluate, evaluate_model
from sketchstudio.tasks.evaluating.slicing import Slices, slices

__all__ = [
    "IN_SAMPLE",
    "PairedTest",
    "Predictions",
    "Protocol",
    "Run",
    "Runs",
    "Slices",
    "compare_runs",
    "evaluate",
    "evaluate_model",
    "evaluate_predictions",
    "latest_choices",
    "out_of_fold_scores",
    "run_named",
    "run_of_probabilities",
    "saved_runs",
    "slices",
]

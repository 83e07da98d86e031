"""Numbers for every sketch that are computed from its vector: predictions and similarity."""

from sketchstudio.tasks.scores.between import GroupSimilarity, similarity_between
from sketchstudio.tasks.scores.predicting import Prediction, growth_of, predict
from sketchstudio.tasks.scores.similarities import SIMILARITY, Similarity, similarity

__all__ = [
    "SIMILARITY",
    "GroupSimilarity",
    "Prediction",
    "Similarity",
    "growth_of",
    "predict",
    "similarity",
    "similarity_between",
]

"""Guessing what sketches show, and explaining a guess."""

from sketchstudio.tasks.classifying.batches import Classified, classify
from sketchstudio.tasks.classifying.explaining import (
    CategoryOcclusion,
    Explanation,
    Prediction,
    category_occlusion,
    explain_patches,
    explain_strokes,
    guesses_along,
    predict,
)
from sketchstudio.tasks.classifying.recognising import Vocabulary, known_categories, recognise

__all__ = [
    "CategoryOcclusion",
    "Classified",
    "Explanation",
    "Prediction",
    "Vocabulary",
    "category_occlusion",
    "classify",
    "explain_patches",
    "explain_strokes",
    "guesses_along",
    "known_categories",
    "predict",
    "recognise",
]

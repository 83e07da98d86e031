"""Training recognisers, and the library that keeps them."""

from sketchstudio.tasks.training.dataset import Dataset
from sketchstudio.tasks.training.fitting import keep_in_library, train
from sketchstudio.tasks.training.library import (
    DEFAULT_MODEL,
    SHIPPED,
    Listed,
    available_models,
    load_recogniser,
    model_path,
    own_path,
    recogniser_of_words,
)
from sketchstudio.tasks.training.splitting import Split, split

__all__ = [
    "DEFAULT_MODEL",
    "SHIPPED",
    "Dataset",
    "Listed",
    "Split",
    "available_models",
    "keep_in_library",
    "load_recogniser",
    "model_path",
    "own_path",
    "recogniser_of_words",
    "split",
    "train",
]

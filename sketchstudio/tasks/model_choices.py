"""The models that a user can choose from, and their parameters."""

from typing import Any

from sketchstudio.models.catalogue import (
    MODELS,
    PAPER_MODELS,
    PARAMETERS,
    editable_parameters,
    make_model,
)
from sketchstudio.models.kernels import MAX_SKETCHES
from sketchstudio.models.model_file import SUFFIX

__all__ = ["MAX_SKETCHES", "MODELS", "PAPER_MODELS", "PARAMETERS", "SUFFIX"]


def default_parameters(model: str) -> dict[str, Any]:
    return editable_parameters(make_model(model))

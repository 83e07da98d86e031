"""Comparing groups of sketches in one measure."""

from sketchstudio.tasks.comparing.comparison import MOST_COLOURS, Comparison
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Choices, Design, choices
from sketchstudio.tasks.comparing.effects import MOST_DIFFERENCES, Effect, effect, effect_in
from sketchstudio.tasks.comparing.reporting import calls_of, methods_of
from sketchstudio.tasks.comparing.saved import SavedComparison, saved_comparisons
from sketchstudio.tasks.comparing.groups import NoSketchesError, compare, compare_groups
from sketchstudio.tasks.comparing.portraits import Portrait, portraits

__all__ = [
    "MOST_COLOURS",
    "RECOGNISABILITY",
    "Choices",
    "Comparison",
    "Design",
    "NoSketchesError",
    "Portrait",
    "Effect",
    "SavedComparison",
    "MOST_DIFFERENCES",
    "effect",
    "effect_in",
    "saved_comparisons",
    "calls_of",
    "methods_of",
    "choices",
    "compare",
    "compare_groups",
    "portraits",
]

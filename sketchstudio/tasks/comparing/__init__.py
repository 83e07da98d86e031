"""Comparing groups of sketches in one measure."""

from sketchstudio.tasks.comparing.comparison import MOST_COLOURS, Comparison
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Choices, Design, choices
from sketchstudio.tasks.comparing.effects import MOST_DIFFERENCES, Effect, effect, effect_in
from sketchstudio.tasks.comparing.groups import NoSketchesError, compare, compare_groups
from sketchstudio.tasks.comparing.portraits import Portrait, portraits
from sketchstudio.tasks.comparing.reporting import calls_of, methods_of, script_of
from sketchstudio.tasks.comparing.saved import SavedComparison, saved_comparisons

__all__ = [
    "MOST_COLOURS",
    "MOST_DIFFERENCES",
    "RECOGNISABILITY",
    "Choices",
    "Comparison",
    "Design",
    "Effect",
    "NoSketchesError",
    "Portrait",
    "SavedComparison",
    "calls_of",
    "choices",
    "compare",
    "compare_groups",
    "effect",
    "effect_in",
    "methods_of",
    "portraits",
    "saved_comparisons",
    "script_of",
]

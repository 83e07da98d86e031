"""Comparing groups of sketches in one measure."""

from sketchstudio.tasks.comparing.comparison import MOST_COLOURS, Comparison
from sketchstudio.tasks.comparing.design import RECOGNISABILITY, Choices, Design, choices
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
    "choices",
    "compare",
    "compare_groups",
    "portraits",
]

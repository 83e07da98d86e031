"""Finding and naming the ways in which a category is drawn."""

from sketchstudio.tasks.styles.clustering import (
    NamedStyle,
    all_styles,
    category_styles,
    name_style,
    named_styles,
    nearest_style,
    save_styles,
    style_portraits,
    style_summaries,
    styles,
    tag_styles,
)
from sketchstudio.tasks.styles.results import (
    ASPECTS,
    AllStyles,
    Aspect,
    CategoryStyles,
    StyleSummary,
)

__all__ = [
    "ASPECTS",
    "AllStyles",
    "Aspect",
    "CategoryStyles",
    "NamedStyle",
    "StyleSummary",
    "all_styles",
    "category_styles",
    "name_style",
    "named_styles",
    "nearest_style",
    "save_styles",
    "style_portraits",
    "style_summaries",
    "styles",
    "tag_styles",
]

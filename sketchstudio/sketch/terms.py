"""The terms in which the code for pictures and for parts speaks."""

from collections.abc import Mapping

INK_LEVEL = 64
"""The least coverage that counts as ink."""
LABEL_SOURCES = ("import", "user", "model")
PARTS_SOURCES = (*LABEL_SOURCES, "synthetic")

Crop = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture's width and height."""
Member = int | tuple[int, float, float]
"""A stroke's index, or that and the two shares of its length between which a piece of it lies."""
Parts = Mapping[str, tuple[Member, ...]]
"""Each part's name, and what belongs to it."""

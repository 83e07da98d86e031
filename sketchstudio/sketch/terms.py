"""The terms in which all the code for pictures speaks."""

INK_LEVEL = 64
"""The least coverage that counts as ink."""

Crop = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture's width and height."""

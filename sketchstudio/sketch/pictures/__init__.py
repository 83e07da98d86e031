"""Finding the drawing in a picture: `files` opens it, and `coverage` lifts the ink off it."""

INK_LEVEL = 64
"""The least coverage that counts as ink."""
Crop = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture's width and height."""

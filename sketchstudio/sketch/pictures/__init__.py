"""Pictures: `files` opens them, `pixels` is what people see, and `lines` what models see."""

INK_LEVEL = 64
"""The least coverage that counts as ink."""
BITMAP_SIZE = 64
"""The longest side of a tiny bitmap, such as Quick, Draw!'s, in which lines blur together."""
Crop = tuple[float, ...]
"""Left, top, right and bottom, as shares of the upright picture's width and height.

A fifth number, if there is one, is the quarter turns clockwise that follow.
"""
CLEAN_UP_VERSION = 4
"""Recorded by caches alone. Raise it when other marks would count as a drawing's lines."""

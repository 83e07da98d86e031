"""Figures, below both front ends: each is described once, then shown in the window or saved.

Importing this package does not load Qt. Making a figure does.
"""

from sketchstudio.figures.plots import Plot, figure, gallery

__all__ = ["Plot", "figure", "gallery"]

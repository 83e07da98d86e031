"""Figures on pyqtgraph: described once, then shown in a `FigureView` or exported.

Only `canvas`, `axis`, `items` and `cloud` import pyqtgraph, and not before the window is up.
"""

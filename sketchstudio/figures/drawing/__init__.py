"""What figures are drawn with and on.

Only `canvas`, `axis`, `items` and `cloud` import pyqtgraph, and not before the window is up.
"""

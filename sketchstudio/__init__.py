"""Sketch Studio: explore and annotate collections of free-hand sketches."""

__version__ = "0.1.0"

"""Figures, below both front ends: each is described once, then shown in the window or saved."""

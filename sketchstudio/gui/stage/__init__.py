"""The stage: sketches replayed large, over whichever view is open."""

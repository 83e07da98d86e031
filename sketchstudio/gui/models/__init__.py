"""The Models view: train, compare, and see what is mistaken for what."""

"""Sketches to vectors: scikit-learn transformers."""

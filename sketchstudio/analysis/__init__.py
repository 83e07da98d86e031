"""Evaluation, styles, explanation and audit: arrays in, plain results out."""

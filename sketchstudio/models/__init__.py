"""Vectors to labels: scikit-learn estimators, and the model file."""

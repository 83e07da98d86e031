"""Comparing groups of sketches: the question, its answer, and what each group looks like."""

"""Bringing another copy's work into a collection, value by value."""

from sketchstudio.collection.merging.merge import merge
from sketchstudio.collection.merging.report import Choices, Conflict, MergeReport, Party, Side

__all__ = ["Choices", "Conflict", "MergeReport", "Party", "Side", "merge"]

"""The inspector: the selected sketch, replayed, annotated and explained."""

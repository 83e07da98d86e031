"""Figures in the window: the widgets that show them, and the dialog that exports them."""

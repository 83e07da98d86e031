"""Merging a colleague's copy: the preview, and the choice in each conflict."""

"""The Review view: label what has no label, and check what has."""

"""How groups of sketches differ."""

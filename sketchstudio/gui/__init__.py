"""The window. Thin: it shows what tasks return, and runs nothing slow on its own thread."""

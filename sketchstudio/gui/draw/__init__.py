"""The Draw view: a canvas, and guesses that follow the pen."""

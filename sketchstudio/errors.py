"""The failures that a user is told about in one line, with no traceback."""


class StudioError(Exception):
    """Something the user can put right. The message names the thing and the cause."""


class BadSketchError(StudioError):
    """Data that does not make a sketch. The message is the cause; callers add the file's name."""

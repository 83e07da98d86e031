"""The failures that a user is told about in one line, with no traceback."""

from pathlib import Path

from sketchstudio.advice import Advice


class StudioError(Exception):
    """Something the user can put right. The message names the thing and the cause."""

    def __init__(self, message: str = "", *, advice: Advice | None = None) -> None:
        super().__init__(message)
        self.advice = advice
        if advice:
            self.add_note(str(advice))  # which a traceback prints, and `str` does not


class BadSketchError(StudioError):
    """Data that does not make a sketch. The message is the cause; callers add the file's name."""


class NotFiniteError(BadSketchError):
    def __init__(self, message: str = "a coordinate is not a finite number") -> None:
        super().__init__(message)


class ConflictError(StudioError):
    """An edit or an undo was refused, because another writer changed its target first."""


class StaleError(StudioError):
    def __init__(self, field: str) -> None:
        super().__init__(
            f"{field} is stale (out of date), as the sketches have changed since it was computed;"
            " run that analysis again"
        )


class FileLostError(StudioError):
    """The open collection's file is no longer at its path, so nothing more can be saved to it."""

    def __init__(self, path: Path, *, replaced: bool) -> None:
        what = "replaced by another file" if replaced else "moved, renamed or deleted"
        super().__init__(f"{path}: it was {what} while open, so changes can no longer be saved")
        self.path, self.replaced = path, replaced

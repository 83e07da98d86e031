"""What every kind of edit shares."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sketchstudio.collection.history import History, Recording, Step
from sketchstudio.collection.rows import ErasedError, Ids, check_known, clean_name
from sketchstudio.errors import StudioError


class Editor:
    def __init__(self, history: History) -> None:
        self._history = history

    @contextmanager
    def _record(
        self, title: str, ids: Ids = (), *, extend: Step | None = None
    ) -> Iterator[Recording]:
        """One undo step on these sketches. Any erased since they were chosen are passed over."""
        with self._history.record(title, extend=extend) as edit:
            with suppress(ErasedError):
                check_known(edit.db, ids)
            yield edit


def required_name(text: str, of: str) -> str:
    if name := clean_name(text):
        return name
    raise StudioError(f"a {of} needs a name")

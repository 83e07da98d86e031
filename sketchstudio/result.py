"""The one shape of every task's result, which each front end only has to show."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from sketchstudio.advice import Advice, advised
from sketchstudio.version import __version__
from sketchstudio.wording import count

if TYPE_CHECKING:
    import pandas as pd

NoteKind = Literal["left_out", "assumed", "caution", "in_sample", "stale", "problem"]
Record = dict[str, Any]
"""One row of a result, with values that JSON can hold."""
_ROWS_DISPLAYED = 12


class Note(str):
    """A sentence about what was left out or is doubtful. Programs should read its `kind`.

    kind: `left_out`, `assumed` (how the input was understood), `caution`, `in_sample`, `stale`,
        or `problem` (a part of the work that failed).
    sketches: how many it concerns, or None.
    advice: the options that it suggests, or None.
    reason: which sketches were left out, as in "with no vector", where the note is only that.
    """

    kind: NoteKind
    sketches: int | None
    advice: Advice | None
    reason: str

    def __new__(
        cls,
        kind: NoteKind,
        text: str,
        sketches: int | None = None,
        advice: Advice | None = None,
        reason: str = "",
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.sketches, note.advice, note.reason = kind, sketches, advice, reason
        return note

    def __reduce__(self) -> Any:
        return Note, (self.kind, str(self), self.sketches, self.advice, self.reason)

    def __repr__(self) -> str:
        return f"Note{(self.kind, advised(self), self.sketches)!r}"


class Call(NamedTuple):
    """The task that made a result, and the options that differed from its defaults."""

    task: str
    options: Mapping[str, Any]

    def as_python(self, collection: str = "c") -> str:
        """The call as source code, for a program that has `import sketchstudio as ss`."""
        options = (f"{name}={value!r}" for name, value in self.options.items())
        return f"ss.{self.task}({', '.join(filter(None, [collection, *options]))})"

    def run(self, *collection: Any, **changes: Any) -> Any:
        """Run the task again, on this collection as it is now."""
        function = getattr(import_module("sketchstudio"), self.task)
        return function(*collection, **{**self.options, **changes})


class Result:
    """What a task returns.

    notes: what was left out or is doubtful.
    collection: the collection that it is about.
    call: the task and options that made it, or None if an earlier release saved it.
    """

    # A subclass gives `records`, `method`, and one line as `__str__`.
    notes: Sequence[Note] = ()
    call: Call | None = None
    collection: Any
    version: str = __version__

    def __init_subclass__(cls) -> None:
        # Or a dataclass, list or dictionary would print everything that it holds.
        cls.__repr__ = cls.__dict__.get("__repr__", Result.__repr__)  # type: ignore[method-assign]

    def __getstate__(self) -> dict[str, Any]:
        """A result can be sent to another process, but an open file cannot."""
        return {name: value for name, value in vars(self).items() if name != "collection"}

    def records(self) -> Iterable[Record]:
        """The rows of `to_frame`, as the command line's `--json` prints them."""
        raise NotImplementedError

    def to_frame(self) -> "pd.DataFrame":
        """The result as a table."""
        return _frame(self.records(), self.notes)

    @property
    def method(self) -> str:
        """How it was made, without the notes."""
        return f"{self}."

    @property
    def details(self) -> str:
        """The method and the notes, as the window shows them."""
        notes = (note for note in self.notes if note.kind != "problem")
        return " ".join([self.method, *notes]).strip()

    @property
    def methods(self) -> str:
        """A paragraph that a paper could use: the method, the notes and the version."""
        return self.methods_with()

    def methods_with(self, *sentences: str) -> str:
        return " ".join([self.details, *sentences, f"Made with Sketch Studio {self.version}."])

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def _repr_html_(self) -> str:
        rows = list(islice(self._displayed(), _ROWS_DISPLAYED + 1))
        table = _frame(rows[:_ROWS_DISPLAYED]).map(_brief).to_html(index=False) if rows else ""
        more = ["Only the first rows are shown: see to_frame()."] * (len(rows) > _ROWS_DISPLAYED)
        below = [*more, *map(advised, self.notes[:_ROWS_DISPLAYED])]
        small = "".join(f"<div><small>{escape(line)}</small></div>" for line in below)
        return f"<p><b>{escape(str(self))}</b></p>{table}{small}"

    def _displayed(self) -> Iterator[Record]:
        return iter(self.records())


def left_out(sketches: int, reason: str, advice: Advice | None = None) -> Note:
    """A note such as "Left out: 3 sketches with no vector."."""
    text = f"Left out: {count(sketches, 'sketch')} {reason}."
    return Note("left_out", text, int(sketches), advice, reason)


def _frame(records: Iterable[Record], notes: Sequence[Note] = ()) -> "pd.DataFrame":
    import pandas as pd  # here, to keep it off the window's start

    frame = pd.DataFrame(list(records))
    frame.attrs["notes"] = list(notes)
    return frame


def _brief(value: Any) -> str:
    if value is None or value != value:
        return ""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 60 else f"{text[:59]}…"

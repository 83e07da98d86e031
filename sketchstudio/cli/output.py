"""Results go to standard output; progress, notes and problems to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import typer
from rich import progress as bars
from rich.console import Console

from sketchstudio.advice import advised
from sketchstudio.progress import Progress
from sketchstudio.result import Result


def print_rows(result: Result, as_json: bool, lines: Callable[[Any], Iterable[object]]) -> object:
    """As JSON, or as the lines that people read. Returns the last."""
    line: object = ""
    for line in map(json.dumps, result.records()) if as_json else lines(result):
        print(line, flush=True)
    return line


def explain(result: Result, last_line: object = "") -> None:
    """Its method, unless that has been said, and its notes."""
    if result.method not in ("", f"{result}.", f"{last_line}."):
        to_stderr(result.method)
    print_notes(result)


def print_notes(result: Result) -> None:
    """A problem among them sets the exit status."""
    for note in result.notes:
        to_stderr(note)
    if any(note.kind == "problem" for note in result.notes):
        raise typer.Exit(1)


def to_stderr(text: object) -> None:
    print(advised(text, as_flags=True), file=sys.stderr)


@contextmanager
def watching() -> Iterator[Progress]:
    """A progress bar, where there is a terminal to show it."""
    console = Console(stderr=True, soft_wrap=True)
    if not console.is_terminal:
        yield Progress()
        return
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=1)
        yield Progress(
            lambda done, message: bar.update(task, completed=done, description=message or None)
        )

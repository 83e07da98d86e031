"""Results go to standard output; progress, notes and problems to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer
from rich import progress as bars
from rich.console import Console

from sketchstudio.advice import advised
from sketchstudio.progress import Progress
from sketchstudio.result import Record, Result


def report(result: Result, as_json: bool, line: Callable[[Record], str] | None = None) -> None:
    """Print a result's rows, each as JSON or by `line`. Without `line`, people get its summary.

    Its method and notes go to standard error, and a problem among them sets the exit status.
    """
    if as_json or line:
        for record in result.records():
            print(line(record) if line and not as_json else json.dumps(record), flush=True)
    else:
        print(result)
    explain(result)


def explain(result: Result) -> None:
    if result.method not in ("", f"{result}."):
        to_stderr(result.method)
    print_notes(result)


def print_notes(result: Result) -> None:
    for note in result.notes:
        to_stderr(note)
    if any(note.kind == "problem" for note in result.notes):
        raise typer.Exit(1)


def emit(as_json: bool, record: dict[str, Any], text: str) -> None:
    print(json.dumps(record) if as_json else text, flush=True)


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

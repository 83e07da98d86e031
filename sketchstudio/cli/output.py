"""Results go to standard output; progress and complaints to standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer
from rich import progress as bars
from rich.console import Console

from sketchstudio.progress import Progress


def emit(as_json: bool, record: dict[str, Any], text: str) -> None:
    print(json.dumps(record) if as_json else text, flush=True)


def complain(problem: object) -> None:
    print(problem, file=sys.stderr)


def fail_on(problems: Sequence[object]) -> None:
    """End a batch that was only partly done."""
    for problem in problems:
        complain(problem)
    if problems:
        raise typer.Exit(1)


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

"""The command line: parse, call a task, print."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from sketchstudio.cli.output import to_stderr
from sketchstudio.errors import StudioError
from sketchstudio.version import __version__
from sketchstudio.workers import share_cores

COMMANDS = {
    "import": "importing.import_",
    "info": "info.info",
    "convert": "exporting.convert",
    "annotate": "annotating.annotate",
    "participant": "info.participant",
    "export": "exporting.export",
    "merge": "team.merge",
    "share": "team.share",
    "erase": "team.erase",
    "ask": "team.ask",
    "agreement": "team.agreement",
    "get": "importing.get",
    "classify": "classifying.classify",
    "describe": "training.describe",
    "split": "training.split",
    "train": "training.train",
    "evaluate": "evaluation.evaluate",
    "slices": "evaluation.slices",
    "compare": "comparing.compare",
    "effect": "comparing.effect",
    "predict": "scores.predict",
    "similarity": "scores.similarity",
    "between": "scores.between",
    "styles": "styles.styles",
    "audit": "reviewing.audit",
    "search": "finding.search",
    "similar": "finding.similar",
    "map": "finding.map_",
    "suggest": "reviewing.suggest",
    "parts": "reviewing.parts",
}
"""Each command's module and function. Only the one that is run is loaded."""


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_options)
    for name in names:
        module, function = COMMANDS[name].split(".")
        app.command(name)(getattr(import_module(f"{__name__}.{module}"), function))
    return app


def _options(version: Annotated[bool, typer.Option("--version")] = False) -> None:
    """Explore and annotate collections of free-hand sketches.

    With no command, or with a collection, folder, zip or file, opens the window.
    """
    if version:
        print(__version__)
        raise typer.Exit


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    app = application([name for name in arguments[:1] if name in COMMANDS] or COMMANDS)
    share_cores()
    try:
        app(arguments, prog_name="sketchstudio")
    except StudioError as error:
        to_stderr(error)
        return 1
    except OSError as error:
        to_stderr(f"{error.filename or 'sketchstudio'}: {error.strerror or error}")
        return 1
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0

"""What makes a function a task: its arguments are checked, and its result knows how it was made."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar

import numpy as np

from sketchstudio.arguments import AtLeast, bind
from sketchstudio.collection import conditions
from sketchstudio.errors import StudioError
from sketchstudio.result import Call, Result

P = ParamSpec("P")
R = TypeVar("R")
Positive = Annotated[int, AtLeast(1)]
Natural = Annotated[int, AtLeast(0)]
_running: ContextVar[Call | None] = ContextVar("running", default=None)


def task(**aliases: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Check a function's arguments against its annotations, and record them in its result.

    `aliases` are other names that the manual has shown for options, each with today's.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @wraps(function)
        def checked(*arguments: Any, **options: Any) -> R:
            options = {aliases.get(name, name): value for name, value in options.items()}
            bound = bind(function, arguments, options, where=conditions)
            call = Call(function.__name__, _changed_options(bound))
            token = _running.set(call)
            try:
                result = function(*bound.args, **bound.kwargs)
            except OSError as error:
                if error.filename is None:
                    raise
                raise StudioError(f"{error.filename}: {error.strerror}") from error
            finally:
                _running.reset(token)
            if isinstance(result, Result):
                vars(result).update(call=call, collection=bound.arguments.get("collection"))
            return result

        checked.aliases = aliases  # type: ignore[attr-defined]
        return checked

    return decorate


def running_call() -> Call | None:
    """The call of the innermost task that this thread is in, to store beside what it saves."""
    return _running.get()


def _changed_options(bound: inspect.BoundArguments) -> dict[str, Any]:
    options = {}
    for name, value in bound.arguments.items():
        default = () if name == "where" else bound.signature.parameters[name].default
        is_default = type(value) is type(default) and value == default
        if name not in ("collection", "progress") and not is_default:
            options[name] = _plain(value)
    return options


def _plain(value: Any) -> Any:
    """The value as a program would write it."""
    if type(value) in (list, tuple):
        return list(map(_plain, value))
    if isinstance(value, np.generic):
        return value.item()
    return str(value) if isinstance(value, Path) else value

"""What makes a function a task: its arguments are checked, and its result knows how it was made."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from difflib import get_close_matches
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import numpy as np

from sketchstudio.collection import conditions
from sketchstudio.errors import StudioError
from sketchstudio.result import Call, Result

P = ParamSpec("P")
R = TypeVar("R")
_STANDS_FOR: dict[Any, Any] = {int: Integral, float: Real, bool: Integral | np.bool_}
_WORDS = {int: "a whole number", float: "a number", bool: "True or False", str: "text"}
_running: ContextVar[Call | None] = ContextVar("running", default=None)


class AtLeast(NamedTuple):
    """The lower limit of an option, as in `Annotated[int, AtLeast(2)]`."""

    least: int


Positive = Annotated[int, AtLeast(1)]
Natural = Annotated[int, AtLeast(0)]


def task(**aliases: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Check a function's arguments against its annotations, and record them in its result.

    `aliases` are other names that the manual has shown for options, each with today's.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)

        @wraps(function)
        def checked(*arguments: Any, **options: Any) -> R:
            options = {aliases.get(name, name): value for name, value in options.items()}
            bound = _bind(function.__name__, signature, arguments, options)
            call = Call(function.__name__, _changed_options(bound))
            token = _running.set(call)
            try:
                result = function(*bound.args, **bound.kwargs)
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


def _bind(
    name: str, signature: inspect.Signature, arguments: tuple[Any, ...], options: dict[str, Any]
) -> inspect.BoundArguments:
    for unknown in options.keys() - signature.parameters.keys():
        close = get_close_matches(unknown, signature.parameters, 1)
        hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(signature.parameters)}"
        raise StudioError(f"{name} has no option {unknown}; {hint}")
    try:
        bound = signature.bind(*arguments, **options)
    except TypeError as error:
        raise StudioError(f"{name}: {error}") from None
    for option, value in bound.arguments.items():
        wanted = signature.parameters[option].annotation
        if option == "where":
            bound.arguments[option] = conditions(value)
        else:
            bound.arguments[option] = _fitted(option, value, wanted)
    return bound


def _fitted(option: str, value: Any, wanted: Any) -> Any:
    for reading in _readings(value):
        if _fits(reading, wanted):
            return reading
    given = repr(value) if isinstance(value, str | Real | None) else _words(type(value))
    raise StudioError(f"{option} must be {_words(wanted)}, not {given}")


def _readings(value: Any) -> Iterator[Any]:
    """What a value can stand for: itself, a list, or a dictionary.

    As on the command line, one text is a list of one, and KEY=VALUE texts are a dictionary.
    """
    yield value
    if isinstance(value, str):
        yield (value := [value])
    elif isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        if hasattr(value, "columns"):  # a DataFrame, whose items would be its headings
            return
        yield (value := value.tolist() if hasattr(value, "tolist") else list(value))
    if isinstance(value, list) and all(isinstance(v, str) and "=" in v for v in value):
        yield dict(each.split("=", 1) for each in value)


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


def _fits(value: Any, wanted: Any) -> bool:
    """Whether a value is of this type. An annotation in quotes is left to the task to check."""
    origin, parts = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Annotated:
        return _fits(value, parts[0]) and value >= parts[1].least
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if origin is not None and issubclass(origin, Iterable) and not issubclass(origin, Mapping):
        return isinstance(value, list | tuple) and all(_fits(each, parts[0]) for each in value)
    kind = origin or wanted
    return (
        kind is Any or not isinstance(kind, type) or isinstance(value, _STANDS_FOR.get(kind, kind))
    )


def _words(wanted: Any) -> str:
    origin, parts = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(_words(part) for part in parts if part is not NoneType))
    if origin is Annotated:
        return f"{_words(parts[0])} of at least {parts[1].least}"
    if origin is Literal:
        return " or ".join(parts)
    if origin is not None and issubclass(origin, Iterable):
        return "a dictionary or KEY=VALUE" if issubclass(origin, Mapping) else "a list"
    name = getattr(wanted, "__name__", str(wanted))
    return _WORDS.get(wanted, f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}")

"""Checking the arguments of the Python API against their annotations."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, wraps
from itertools import islice
from numbers import Integral, Real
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

from sketchstudio.arrays import Ints
from sketchstudio.errors import StudioError

P = ParamSpec("P")
R = TypeVar("R")
_STANDS_FOR: dict[Any, Any] = {int: Integral, float: Real, bool: Integral | np.bool_}
_WORDS = {int: "a whole number", float: "a number", bool: "True or False", str: "text"}
_LISTS = (Iterable, Sequence, list, tuple)
_ITEMS_CHECKED = 100
_signature = cache(inspect.signature)


class AtLeast(NamedTuple):
    """The lower limit of an option, as in `Annotated[int, AtLeast(2)]`."""

    least: int


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Raise `StudioError` for an argument that the function's annotations do not allow."""

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> R:
        bound = bind(function, arguments, options)
        return function(*bound.args, **bound.kwargs)

    return call


def bind(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    **readers: Callable[[Any], Any],
) -> inspect.BoundArguments:
    """A call's arguments by name, each in the form that its annotation asks for.

    `readers` take over the checking of the arguments that they are named after.
    """
    name, signature = function.__name__, _signature(function)
    for unknown in options.keys() - signature.parameters.keys():
        close = get_close_matches(unknown, signature.parameters, 1)
        hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(signature.parameters)}"
        raise StudioError(f"{name} has no option {unknown}; {hint}")
    try:
        bound = signature.bind(*arguments, **options)
    except TypeError as error:
        raise StudioError(f"{name}: {error}") from None
    for option, value in bound.arguments.items():
        wanted, read = signature.parameters[option].annotation, readers.get(option)
        bound.arguments[option] = read(value) if read else fitted(option, value, wanted)
    return bound


def fitted(option: str, value: Any, wanted: Any) -> Any:
    for reading in _readings(value):
        if _fits(reading, wanted):
            _check_indexes(value, wanted)
            return reading
    given = repr(value) if isinstance(value, str | Real | None) else _words(type(value))
    if isinstance(value, list | tuple):
        given = reprlib.repr(value)
    raise StudioError(f"{option} must be {_words(wanted)}, not {given}")


def refuse_row_numbers(ids: Any) -> None:
    """A pandas index or column holds ids only if its name says so: other numbers fit sketches."""
    if hasattr(ids, "to_numpy") and getattr(ids, "name", "id") != "id":
        raise StudioError(
            "these may be row numbers or other values. Use the index of table, or if yours are ids,"
            ' name them: rename("id"), or rename_axis("id") for a frame'
        )


def _check_indexes(value: Any, wanted: Any) -> None:
    """Check an index that stands for ids now, as a list or a dictionary no longer has its name."""
    parts = get_args(wanted)
    if Ints in parts:
        refuse_row_numbers(value)
    elif get_origin(wanted) is Mapping and parts[0] is int:
        refuse_row_numbers(getattr(value, "index", None))
    elif get_origin(wanted) is Mapping and hasattr(value, "items"):
        for _, each in value.items():
            _check_indexes(each, parts[1])


def _readings(value: Any) -> Iterator[Any]:
    """What a value can stand for: itself, a list, or a dictionary.

    As on the command line, one text is a list of one, and KEY=VALUE texts are a dictionary.
    """
    yield value
    if isinstance(value, bytes | Mapping) or not isinstance(value, Iterable):
        return
    if not hasattr(value, "columns"):  # as a list, a DataFrame would be its headings
        plain = value.tolist() if hasattr(value, "tolist") else value
        items = (
            list(plain) if isinstance(plain, Iterable) and not isinstance(plain, str) else [plain]
        )
        yield items
        if items and all(isinstance(each, str) and "=" in each for each in items):
            yield dict(each.split("=", 1) for each in items)
    if hasattr(value, "items"):  # a Series or a DataFrame
        yield dict(value.items())


def _fits(value: Any, wanted: Any) -> bool:
    """Whether a value is of this type. An annotation in quotes is left to the function to check."""
    origin, parts = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Annotated:
        return _fits(value, parts[0]) and value >= parts[1].least
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if origin in (*_LISTS, Mapping):
        is_kind = isinstance(value, Mapping if origin is Mapping else list | tuple)
        return is_kind and all(_fits(each, parts[0]) for each in islice(value, _ITEMS_CHECKED))
    kind = origin or wanted
    is_unchecked = kind in (Any, inspect.Parameter.empty) or not isinstance(kind, type)
    return is_unchecked or isinstance(value, _STANDS_FOR.get(kind, kind))


def _words(wanted: Any) -> str:
    origin, parts = get_origin(wanted), get_args(wanted)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(_words(part) for part in parts if part is not NoneType))
    if origin is Annotated:
        return f"{_words(parts[0])} of at least {parts[1].least}"
    if origin is Literal:
        return " or ".join(parts)
    if origin in _LISTS:
        return "a list" if parts[0] is Any else f"a list (each {_words(parts[0])})"
    if origin is Mapping:
        by_name = parts[0] is str
        return "a dictionary " + ("or KEY=VALUE" if by_name else f"(each key {_words(parts[0])})")
    name = getattr(wanted, "__name__", str(wanted))
    return _WORDS.get(wanted, f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}")

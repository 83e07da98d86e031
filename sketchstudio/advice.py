"""Options that an error or a note suggests, kept as data for each front end to spell."""

from collections.abc import Iterator, Mapping
from typing import Any


class Advice:
    """Alternative sets of a task's keyword arguments. The window has controls instead."""

    def __init__(self, *choices: Mapping[str, Any], lead: str = "Give") -> None:
        self.choices, self.lead = choices, lead

    def __str__(self) -> str:
        """As Python keywords."""
        spelled = (", ".join(f"{k}={v!r}" for k, v in each.items()) for each in self.choices)
        return f"{self.lead} {' or '.join(spelled)}"

    def as_flags(self) -> str:
        spelled = (" ".join(_flags(each)) for each in self.choices)
        return f"{self.lead} {' or '.join(spelled)}"


def advised(message: object, *, as_flags: bool = False) -> str:
    """An error, note or notice with its advice, if it has any."""
    advice: Advice | None = getattr(message, "advice", None)
    if advice is None:
        return str(message)
    return f"{str(message).removesuffix('.')}. {advice.as_flags() if as_flags else advice}"


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):  # columns={"x": "a"} is --column x=a
            yield from (f"{flag.removesuffix('s')} {_word(v, f'{k}=')}" for k, v in value.items())
        else:
            yield flag if value is True else f"{flag} {_word(value)}"


def _word(value: Any, prefix: str = "") -> str:
    text = prefix + (",".join(value) if isinstance(value, list | tuple) else str(value))
    is_plain = text and all(letter.isalnum() or letter in "=,_.-" for letter in text)
    return text if is_plain else f'"{text}"'

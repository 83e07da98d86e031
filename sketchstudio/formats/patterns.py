"""Patterns that read fields from a file's path, and finding one that fits some names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from sketchstudio.errors import StudioError

_PLACEHOLDER = re.compile(r"\{([^{}:]*)(:d)?\}")
_MOST_READINGS = 200
_MOST_PLACEHOLDERS = 20
_MOST_PARTS = 12
_LEAST_FITTING = 0.9


class Pattern:
    """A pattern such as "{split}/{label}/{}", for the last parts of a path less its suffix."""

    def __init__(self, text: str) -> None:
        text = text.replace("\\", "/").strip("/")
        pieces = _PLACEHOLDER.split(text)
        self._literals: list[str] = pieces[::3]
        self._names: list[str] = [name.strip() for name in pieces[1::3]]
        self._are_digits = [bool(mark) for mark in pieces[2::3]]
        self.depth = text.count("/") + 1
        self.fields = [name for name in self._names if name]
        if re.search("[{}]", "".join(self._literals)) or not self.fields:
            raise StudioError(
                f'the pattern "{text}" needs names in braces, as in "{{label}}_{{age}}"'
            )
        if len(set(self.fields)) < len(self.fields):
            raise StudioError(f'the pattern "{text}" has a name twice')
        if len(self._names) > _MOST_PLACEHOLDERS:
            raise StudioError(f"a pattern has at most {_MOST_PLACEHOLDERS} names")
        for index, between in enumerate(self._literals[1:-1]):
            if not between and self._are_digits[index] == self._are_digits[index + 1]:
                raise StudioError(f'the pattern "{text}" needs something between its names')

    def match(self, parts: Sequence[str], suffix: str = "") -> dict[str, str] | None:
        """The values in a path whose last part has no suffix. The pattern may have it, though."""
        path = "/".join(parts[-self.depth :])
        if suffix and self._literals[-1].lower().endswith(suffix):
            path += self._literals[-1][-len(suffix) :]
        if not path.startswith(self._literals[0]):
            return None
        possible = self._readings(path, len(self._literals[0]), 0, set())
        readings = list(islice(possible, _MOST_READINGS))
        if not readings:
            return None
        best = readings[0] if len(readings) == 1 else min(readings, key=self._oddness)
        return {name: value for name, value in zip(self._names, best, strict=True) if name}

    def _readings(
        self, path: str, start: int, index: int, dead_ends: set[tuple[int, int]]
    ) -> Iterator[tuple[str, ...]]:
        """Every way to fill the names from `index` on, with the early ones shortest first."""
        if index == len(self._names):
            if start == len(path):
                yield ()
            return
        if (start, index) in dead_ends:
            return
        after, is_dead_end = self._literals[index + 1], True
        end = start if self._names[index] else start - 1
        while (end := path.find(after, end + 1)) >= 0:
            value = path[start:end]
            if "/" in value or (self._are_digits[index] and not value.isdigit()):
                break
            for rest in self._readings(path, end + len(after), index + 1, dead_ends):
                is_dead_end = False
                yield value, *rest
        if is_dead_end:
            dead_ends.add((start, index))

    def _oddness(self, reading: tuple[str, ...]) -> tuple[int, int]:
        """Which value holds a separator: hardly one that starts with a number, and a label of
        plain words sooner than any other. So `dining_07`, `alarm_clock` and `E1c_15` stay whole."""
        marks = {mark for between in self._literals[1:-1] for mark in (between[:1], between[-1:])}
        separator = "|".join(re.escape(mark) for mark in marks if mark and not mark.isalnum())
        numbered = label_words = 0
        for name, value in zip(self._names, reading, strict=True):
            words = re.split(separator, value) if separator else [value]
            if len(words) > 1 and words[0].isdigit():
                numbered += 1
            if name == "label" and all(word.isalpha() for word in words):
                label_words = len(words)
        return numbered, -label_words


def suggested_pattern(stems: Sequence[str]) -> str | None:
    """A pattern for names such as cat_age4_12.

    A camera's IMG_0412 has no part that says anything.
    """
    for separator in "_- ":
        names = [stem.split(separator) for stem in stems if not re.search("[{}]", stem)]
        width = min(Counter(map(len, names)).most_common(1), default=(0, 0))[0]
        enough = sum(len(name) >= width for name in names)
        if not 1 < width <= _MOST_PARTS or 5 * enough < 4 * len(stems):
            continue
        parts = [set(part) for part in zip(*(n for n in names if len(n) == width), strict=True)]
        count = sum(len(name) == width for name in names)
        words = [values for values in parts if len(values) > 1 and _are_words(values)]
        repeated = [values for values in parts if 1 < len(values) < count]
        if not words and all(value.isdigit() for values in repeated for value in values):
            continue
        label = max(words, key=lambda values: (len(values) < count, len(values)), default=None)
        pieces: list[str] = []
        for number, values in enumerate(parts, 1):
            piece = "{label}" if values is label else _piece(values, number)
            pieces.append(f"{{part{number}}}" if "{" in piece and piece in pieces else piece)
        if _fits_nearly_all(pattern := separator.join(pieces), stems):
            return pattern
    return None


def _fits_nearly_all(text: str, stems: Sequence[str]) -> bool:
    try:
        pattern = Pattern(text)
    except StudioError:
        return False
    return sum(pattern.match([stem]) is not None for stem in stems) >= _LEAST_FITTING * len(stems)


def _are_words(values: set[str]) -> bool:
    return all(re.fullmatch(r"[^\W\d_]+([ '-][^\W\d_]+)*", value) for value in values)


def _piece(values: set[str], number: int) -> str:
    if len(values) == 1 and not min(values).isdigit():
        return min(values)
    starts = {value.rstrip("0123456789") for value in values}
    if len(starts) == 1 and (start := min(starts)).isalpha() and start not in values:
        return f"{start}{{{start}}}"
    return f"{{part{number}}}"

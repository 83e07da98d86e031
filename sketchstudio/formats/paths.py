"""What a file's path says: its category and split, or the fields of a pattern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sketchstudio.errors import StudioError

Folders = tuple[str, ...]

_SPLITS = {name: name for name in ("train", "test", "val", "valid", "validation", "dev", "eval")}
_SPLITS |= {"training": "train", "testing": "test"}
# Folders that say what kind of file they hold, and not what is drawn.
_CONTAINER = re.compile(
    r"(image|img|picture|sketch|drawing|svg|png|jpe?g|csv|json|file|label|annotation)(e?s)?|data"
)
_PLACEHOLDER = re.compile(r"\{([^{}:]*)(:d)?\}")
_MOST_READINGS = 200
_MOST_PLACEHOLDERS = 20


class FolderTree:
    """A folder's meaning depends on those beside it: `train` beside `cat` is a category."""

    def __init__(self, folders: Iterable[Folders]) -> None:
        self._children: dict[Folders, set[str]] = defaultdict(set)
        self._above_categories: set[Folders] = set()
        """The folders that have a split which holds folders of categories."""
        for path in set(folders):
            names = [name.casefold() for name in path]
            for depth, name in enumerate(names):
                self._children[path[:depth]].add(name)
                if name in _SPLITS and not all(map(_CONTAINER.fullmatch, names[depth + 1 :])):
                    self._above_categories.add(path[:depth])
        self._known: dict[Folders, tuple[str | None, str | None]] = {}

    def category_and_split(self, path: Folders) -> tuple[str | None, str | None]:
        if path not in self._known:
            category = split = None
            for depth, name in enumerate(path):
                if split is None and self._is_split(path[: depth + 1], category):
                    split = _SPLITS[name.casefold()]
                    if path[:depth] in self._above_categories:
                        category = None  # what lies above is the name of the data set
                elif not self._is_container(path[: depth + 1]):
                    category = name
            self._known[path] = category, split
        return self._known[path]

    def _is_split(self, path: Folders, category_above: str | None) -> bool:
        name, beside = path[-1].casefold(), self._children[path[:-1]]
        if name not in _SPLITS:
            return False
        if len(beside) > 1:
            splits = len(beside & _SPLITS.keys())
            return splits > 1 and 2 * splits > len(beside)
        return name != "train" or bool(category_above) or path[:-1] in self._above_categories

    def _is_container(self, path: Folders) -> bool:
        names = self._children[path[:-1]]
        return all(map(_CONTAINER.fullmatch, names))


class Pattern:
    """Such as "{split}/{label}/{}": matched against the last parts of a path, less its suffix."""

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
        readings = list(
            islice(self._readings(path, len(self._literals[0]), 0, set()), _MOST_READINGS)
        )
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
        marks = {literal[:1] for literal in self._literals[1:-1]} | {
            literal[-1:] for literal in self._literals[1:-1]
        }
        separator = "|".join(re.escape(mark) for mark in marks if mark and not mark.isalnum())
        numbered = label_words = 0
        for name, value in zip(self._names, reading, strict=True):
            words = re.split(separator, value) if separator else [value]
            if len(words) > 1 and words[0].isdigit():
                numbered += 1
            if name == "label" and all(word.isalpha() for word in words):
                label_words = len(words)
        return numbered, -label_words

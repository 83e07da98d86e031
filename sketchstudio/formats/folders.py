"""What the folders above a file say: its category, and its split."""

import re
from collections import defaultdict
from collections.abc import Iterable

Folders = tuple[str, ...]

_SPLITS = {name: name for name in ("train", "test", "val", "valid", "validation", "dev", "eval")}
_SPLITS |= {"training": "train", "testing": "test"}
# Folders that say what kind of file they hold, and not what is drawn.
_CONTAINER = re.compile(
    r"(image|img|picture|sketch|drawing|svg|png|jpe?g|csv|json|file|label|annotation)(e?s)?|data"
)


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

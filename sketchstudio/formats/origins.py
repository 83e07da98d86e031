"""Each file's name, category and fields, from where it lies in its source."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from sketchstudio.formats.catalogue import ZIP
from sketchstudio.formats.files import File
from sketchstudio.formats.format import Origin, tidy
from sketchstudio.formats.patterns import Pattern

Folders = tuple[str, ...]

_SPLITS = {name: name for name in ("train", "test", "val", "valid", "validation", "dev", "eval")}
_SPLITS |= {"training": "train", "testing": "test"}
# Folders that say what kind of file they hold, and not what is drawn.
_CONTAINER = re.compile(
    r"(image|img|picture|sketch|drawing|svg|png|jpe?g|csv|json|file|label|annotation)(e?s)?|data"
)


class Origins:
    def __init__(self, source: Path, files: Sequence[File], pattern: str | None) -> None:
        self._pattern = Pattern(pattern) if pattern else None
        self._above: Folders = ()
        if pattern:  # it may reach up into the source's own path
            above = Path(os.path.normpath(source.absolute()))
            above = above.parent if files and files[0].is_source else above
            self._above = _folders(tidy(above.as_posix()).strip("/") + "/")
        self._tree = FolderTree(self._unmatched(_folders(file.name)) for file in files)

    def of(self, file: File) -> Origin:
        folders, stem = _folders(file.name), file.name.rpartition("/")[2][: -len(file.suffix)]
        category, split = self._tree.category_and_split(self._unmatched(folders))
        fields = {"split": split} if split else {}
        if self._pattern is None:
            return Origin(file.name, category, stem, fields)
        if "label" in self._pattern.fields:
            category = None
        values = self._pattern.match([*self._above, *folders, stem], file.suffix)
        if values is None:
            return Origin(file.name, category, stem, fields, fits_pattern=False)
        label = values.pop("label", None)
        return Origin(file.name, label or category, stem, fields | values, label)

    def _unmatched(self, folders: Folders) -> Folders:
        """The folders that the pattern leaves to speak for themselves."""
        if self._pattern is None or "label" in self._pattern.fields:
            return folders
        return folders[: max(len(folders) - self._pattern.depth + 1, 0)]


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


def _folders(name: str) -> Folders:
    """A zip counts as the folder that it would be unpacked into."""
    folders: list[str] = []
    unpacked = None
    for step in name.split("/")[:-1]:
        if step != unpacked:
            folders.append(step[: -len(ZIP)] if step.lower().endswith(ZIP) else step)
        unpacked = folders[-1] if step.lower().endswith(ZIP) else None
    return tuple(folders)

"""Each file's name, category and fields, from where it lies in its source."""

import os
from collections.abc import Sequence
from pathlib import Path

from sketchstudio.formats.catalogue import ZIP
from sketchstudio.formats.files import File
from sketchstudio.formats.folders import Folders, FolderTree
from sketchstudio.formats.format import Origin, tidy
from sketchstudio.formats.patterns import Pattern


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


def _folders(name: str) -> Folders:
    """A zip counts as the folder that it would be unpacked into."""
    folders: list[str] = []
    unpacked = None
    for step in name.split("/")[:-1]:
        if step != unpacked:
            folders.append(step[: -len(ZIP)] if step.lower().endswith(ZIP) else step)
        unpacked = folders[-1] if step.lower().endswith(ZIP) else None
    return tuple(folders)

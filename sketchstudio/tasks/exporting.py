"""Writing a collection, or part of it, for other programs."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from sketchstudio.collection import Collection, Ids
from sketchstudio.errors import StudioError
from sketchstudio.formats import DRAWING_SUFFIXES
from sketchstudio.formats.tables import table_bytes, write_table
from sketchstudio.locations import atomically, safe_name
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.tasks.converting import encoded
from sketchstudio.workers import batched, in_workers

COLUMNS = ("name", "label", "tags", "note", "imported_label", "label_source", "excluded")
TABLE_NAME = "annotations.csv"


def export(
    collection: Collection,
    target: Path,
    ids: Ids | None = None,
    *,
    as_png: bool = False,
    progress: Progress = SILENT,
) -> int:
    """To `.csv`, `.ndjson`, `.zip` or a new folder: all of it, or if anything fails, nothing.

    Folders hold SVG, or PNG for pictures and with `as_png`. Returns the number of sketches.
    """
    ids = collection.ids() if ids is None else ids
    check_not_a_source(collection, target)
    counted = zip(
        progress.track(range(len(ids)), "Exporting"), collection.entries(ids), strict=True
    )
    entries = (entry for _, entry in counted)
    match target.suffix.lower():
        case ".csv":
            write_table(target, COLUMNS, (_row(entry.name, entry) for entry in entries))
        case ".ndjson":
            with atomically(target) as staged, staged.open("wb") as file:
                file.writelines(encoded(entry, ".ndjson") for entry in entries)
        case ".zip":
            with (
                atomically(target) as staged,
                zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive,
            ):
                for name, data in _files(entries, as_png, progress):
                    archive.writestr(name, data)
        case _:
            _write_folder(target, _files(entries, as_png, progress))
    return len(ids)


def check_not_a_source(collection: Collection, target: Path) -> None:
    if not target.is_file():
        return
    place, sources = target.resolve(), collection.sources()
    could_be_imported = target.name.lower().endswith(DRAWING_SUFFIXES)
    if place in (collection.path.resolve(), *sources) or (
        could_be_imported and not set(place.parents).isdisjoint(sources)
    ):
        raise StudioError(f"{target}: that is a source of this collection; choose another name")


def is_exported_table(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline().strip() == ",".join(COLUMNS)


def _row(name: str, entry: Entry) -> Sequence[object]:
    source = entry.label_source if entry.label else ""
    tags = ", ".join(entry.tags)
    return name, entry.label, tags, entry.note, entry.imported_label, source, int(entry.excluded)


def _write_folder(target: Path, files: Iterable[tuple[str, bytes]]) -> None:
    if target.name.lower().endswith(
        (*DRAWING_SUFFIXES, ".json", ".tsv", ".xlsx", ".txt", ".sketches")
    ):
        raise StudioError(f"{target}: export to .csv, .ndjson, .zip or a folder")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise StudioError(f"{target}: already exists; export to a new or empty folder")
    target = target.resolve()
    with atomically(target) as staged:
        for name, data in files:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(data)
        if target.exists():
            target.rmdir()


def _files(
    entries: Iterable[Entry], as_png: bool, progress: Progress
) -> Iterator[tuple[str, bytes]]:
    """Category folders, then a table with what file names cannot say."""
    names, rows = _FileNames(), []

    def named() -> Iterator[tuple[str, Entry]]:
        for entry in entries:
            name = names.choose(entry, ".png" if as_png or entry.sketch.picture else ".svg")
            rows.append([*_row(name, entry), entry.name])
            yield name, entry

    for files in in_workers(_encode, batched(named(), 100), progress):
        yield from files
    yield TABLE_NAME, table_bytes([*COLUMNS, "original_name"], rows)


def _encode(batch: list[tuple[str, Entry]]) -> list[tuple[str, bytes]]:
    return [(name, encoded(entry, PurePosixPath(name).suffix)) for name, entry in batch]


class _FileNames:
    """Paths that stay inside the export, and apart even where the disk ignores case."""

    def __init__(self) -> None:
        self._folders: dict[str | None, str] = {None: ""}
        self._taken = {TABLE_NAME}

    def choose(self, entry: Entry, suffix: str) -> str:
        if entry.label not in self._folders:
            self._folders[entry.label] = self._unique(safe_name(str(entry.label)), "") + "/"
        path = PurePosixPath(entry.name)
        stem = path.stem if path.suffix.lower() in DRAWING_SUFFIXES else path.name
        return self._unique(self._folders[entry.label] + safe_name(stem), suffix)

    def _unique(self, start: str, suffix: str) -> str:
        names = (f"{start}-{n}{suffix}" if n > 1 else start + suffix for n in count(1))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

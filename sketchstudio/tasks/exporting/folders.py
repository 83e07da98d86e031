"""Category folders of SVG and PNG files, with a table of what file names cannot say."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePosixPath

from sketchstudio.arrays import Ints
from sketchstudio.cells import cell_text, is_yes
from sketchstudio.collection import Collection
from sketchstudio.collection.fields import BUILT_IN, MEASURES
from sketchstudio.collection.rows import split_tags
from sketchstudio.errors import BadSketchError
from sketchstudio.formats import DRAWING_SUFFIXES, Unreadable
from sketchstudio.formats.files import names_in
from sketchstudio.formats.png import to_square_png
from sketchstudio.formats.tables import TableError, open_table, read_table, table_bytes
from sketchstudio.locations import safe_name
from sketchstudio.progress import Progress
from sketchstudio.sketch import Entry
from sketchstudio.sketch.ratings import RATINGS_KEY, Rated, ratings_from, ratings_record
from sketchstudio.tasks.exporting.converting import encoded
from sketchstudio.tasks.exporting.table import FIRST_COLUMNS, ORIGINAL_NAME, ExportedTable
from sketchstudio.wording import numbered_names
from sketchstudio.workers import batched, in_workers

TABLE_NAME = "annotations.csv"
_MOVED = "/"  # before the name of a file that has since been put in another folder
_FIRST = [*FIRST_COLUMNS, ORIGINAL_NAME]


def folder_files(
    collection: Collection,
    ids: Ints,
    as_png: bool,
    size: int | None,
    by: str | None,
    progress: Progress,
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. With `by`, each value of that field has its own folders."""
    names, paths = _FileNames(), []
    [values] = collection.columns([by], ids, as_given=True).values() if by else [[None] * len(ids)]

    def named() -> Iterator[tuple[str, Entry]]:
        entries = progress.part(0, 0.95).stream(collection.entries(ids), len(ids), "Exporting")
        for entry, value in zip(entries, values, strict=True):
            folders = tuple(filter(None, [cell_text(value), entry.label]))
            suffix = ".svg" if entry.sketch.has_strokes and not as_png else ".png"
            paths.append(names.choose(folders, entry.name, suffix))
            yield paths[-1], entry

    for files in in_workers(partial(_encode, size), batched(named(), 100), progress):
        yield from files
    table, cut = ExportedTable(collection, typed=False), len(FIRST_COLUMNS)
    rows = zip(paths, table.rows(ids, progress.part(0.95, 1)), strict=True)
    header = [*_FIRST, *table.header[cut:]]
    lines = ([path, *row[1:cut], row[0], *row[cut:]] for path, row in rows)
    if ratings := collection.ratings.of(ids):  # before the checksums, like all that is not edited
        header.insert(-1, RATINGS_KEY)
        packed = (json.dumps(ratings_record(ratings[i])) if i in ratings else None for i in ids)
        lines = ([*line[:-1], cell, line[-1]] for line, cell in zip(lines, packed, strict=True))
    yield TABLE_NAME, table_bytes(header, lines)


def as_exported(found: Iterable[Entry | Unreadable]) -> Iterator[Entry | Unreadable]:
    """Give the sketches of an exported folder or zip their names, annotations and fields back."""
    rows_of = cache(_exported_rows)
    for item in found:
        rows = rows_of(item.source) if isinstance(item, Entry) and item.source else {}
        moved = _MOVED + PurePosixPath(item.name).name if rows else ""
        if isinstance(item, Entry) and (row := rows.get(item.name) or rows.get(moved)):
            try:
                entry = _restored(item, *row)
            except BadSketchError as error:
                yield Unreadable(item.name, str(error))
            else:
                is_moved = item.name not in rows
                yield replace(entry, label=item.label, label_source="user") if is_moved else entry
        else:
            yield item


def _exported_rows(source: str) -> dict[str, tuple[list[str], list[str]]]:
    """Each file's header and cells. Any other source has none."""
    with suppress(OSError, KeyError, TableError, zipfile.BadZipFile), ExitStack() as stack:
        if Path(source).is_dir():
            table = read_table(Path(source, TABLE_NAME))
        else:
            archive = stack.enter_context(zipfile.ZipFile(source))
            table = open_table(lambda: archive.open(TABLE_NAME), TABLE_NAME)
        if table.header[: len(_FIRST)] == _FIRST:
            rows = {row.cells[0]: (table.header, row.cells) for row in table.rows()}
            present = names_in(Path(source))
            gone = [path for path in rows if path not in present]
            files = Counter(PurePosixPath(path).name for path in gone)
            return rows | {
                _MOVED + file: rows[path]
                for path in gone
                if files[file := PurePosixPath(path).name] == 1
            }
    return {}


def _restored(entry: Entry, header: list[str], row: list[str]) -> Entry:
    _, label, tags, note, imported_label, source, excluded, name = row[: len(_FIRST)]
    end = header.index(MEASURES[0].name) if MEASURES[0].name in header else len(header)
    built_in = {field.name for field in BUILT_IN}
    own = zip(header[len(_FIRST) : end], row[len(_FIRST) : end], strict=True)
    if source not in ("user", "model"):
        source = "import" if label == imported_label else "user"
    return replace(
        entry,
        name=name or entry.name,
        label=label or None,
        tags=tuple(split_tags([tags])),
        note=note,
        excluded=is_yes(excluded),
        label_source=source,
        imported_label=imported_label or None,
        fields={heading: cell or None for heading, cell in own if heading not in built_in},
        ratings=_ratings(row[header.index(RATINGS_KEY)]) if RATINGS_KEY in header else {},
    )


def _ratings(cell: str) -> dict[str, Rated]:
    try:
        return ratings_from(json.loads(cell or "{}"))
    except ValueError as error:
        raise BadSketchError(f"its {RATINGS_KEY} in {TABLE_NAME} is not JSON") from error


def _encode(size: int | None, batch: list[tuple[str, Entry]]) -> list[tuple[str, bytes]]:
    if size:
        return [(name, to_square_png(entry.sketch, size)) for name, entry in batch]
    return [(name, encoded(entry, PurePosixPath(name).suffix)) for name, entry in batch]


class _FileNames:
    """Paths that stay inside the export, and apart even where the disk ignores case."""

    def __init__(self) -> None:
        self._folders: dict[tuple[str, ...], str] = {(): ""}
        self._taken = {TABLE_NAME}

    def choose(self, folders: tuple[str, ...], name: str, suffix: str) -> str:
        path = PurePosixPath(name)
        stem = path.stem if path.suffix.lower() in DRAWING_SUFFIXES else path.name
        return self._unique(self._folder(folders) + safe_name(stem), suffix)

    def _folder(self, names: tuple[str, ...]) -> str:
        if names not in self._folders:
            start = self._folder(names[:-1]) + safe_name(names[-1])
            self._folders[names] = self._unique(start, "") + "/"
        return self._folders[names]

    def _unique(self, start: str, suffix: str) -> str:
        names = (stem + suffix for stem in numbered_names(start, "{}-{}"))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

"""Writing a collection, or part of it, for other programs."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import SUFFIX, Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.formats import DRAWING_SUFFIXES, SUFFIXES
from sketchstudio.formats.tables import WRITTEN_SUFFIXES, read_table, write_table
from sketchstudio.locations import atomically
from sketchstudio.progress import SILENT, Progress
from sketchstudio.tasks.exporting import stroke_table
from sketchstudio.tasks.exporting.columns import is_exported
from sketchstudio.tasks.exporting.converting import encoded
from sketchstudio.tasks.exporting.folders import folder_files
from sketchstudio.tasks.exporting.table import ExportedTable

TARGETS = (*WRITTEN_SUFFIXES, ".npz", ".ndjson", ".zip")


def export(
    collection: Collection,
    target: Path | str,
    where: Filter = None,
    *,
    features: str | None = None,
    as_png: bool = False,
    strokes: bool = False,
    progress: Progress = SILENT,
) -> int:
    """Write the scope whole or, if anything fails, not at all. Returns the number of sketches.

    `.csv`, `.xlsx` and `.parquet` get the table, `.npz` the vectors of `features`, and `.ndjson`
    the sketches. A `.zip` or a new folder gets SVG files, or PNG for pictures and with `as_png`.
    With `strokes` a table has one row per stroke, with its part.
    """
    target, ids = Path(target), collection.ids(where)
    suffix = target.suffix.lower()
    check_not_a_source(collection, target)
    if strokes:
        if suffix not in WRITTEN_SUFFIXES:
            raise StudioError(f"{target}: a table of strokes is {', '.join(WRITTEN_SUFFIXES)}")
        header, types = list(stroke_table.COLUMNS), list(stroke_table.COLUMNS.values())
        write_table(target, header, stroke_table.stroke_rows(collection, ids, progress), types)
    elif suffix in WRITTEN_SUFFIXES:
        table = ExportedTable(collection, typed=suffix != ".csv")
        rows = table.rows(ids, progress, days=suffix == ".xlsx")
        write_table(target, table.header, rows, table.types(ids) if suffix == ".parquet" else None)
    elif suffix == ".npz":
        _write_vectors(collection, target, ids, features, progress)
    elif suffix == ".ndjson":
        with atomically(target) as staged, staged.open("wb") as file:
            for entry in progress.stream(collection.entries(ids), len(ids), "Exporting"):
                file.write(encoded(entry, ".ndjson"))
    elif suffix == ".zip":
        with (
            atomically(target) as staged,
            zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive,
        ):
            for name, data in folder_files(collection, ids, as_png, progress):
                archive.writestr(name, data)
    else:
        _write_folder(target, folder_files(collection, ids, as_png, progress))
    return len(ids)


def check_not_a_source(collection: Collection, target: Path) -> None:
    if not target.is_file():
        return
    place, sources = target.resolve(), collection.sources()
    in_a_source = not set(place.parents).isdisjoint(sources)
    if place in (collection.path.resolve(), *sources) or (in_a_source and _may_be_read(target)):
        raise StudioError(f"{target}: that is a source of this collection; choose another name")


def _may_be_read(path: Path) -> bool:
    """Whether importing its folder could take sketches from it. Our own tables hold none."""
    name = path.name.lower()
    if name.endswith(DRAWING_SUFFIXES) or not name.endswith(SUFFIXES):
        return name.endswith(SUFFIXES)
    try:
        header = read_table(path).header
        return not is_exported(header) and header != list(stroke_table.COLUMNS)
    except StudioError:
        return True


def _write_vectors(
    collection: Collection, target: Path, ids: Ints, features: str | None, progress: Progress
) -> None:
    from sketchstudio.tasks.vectors import (
        STRONGEST_SHIPPED,  # loads scikit-learn
        vectors_of,  # loads scikit-learn
    )

    features = features or STRONGEST_SHIPPED
    names = np.array(collection.values("name", ids), str)
    vectors = vectors_of(collection, ids, features, progress)
    with atomically(target) as staged, staged.open("wb") as file:
        np.savez(file, names=names, vectors=vectors, features=features)


def _write_folder(target: Path, files: Iterable[tuple[str, bytes]]) -> None:
    if target.name.lower().endswith((*SUFFIXES, ".txt", SUFFIX)):
        raise StudioError(f"{target}: export to {', '.join(TARGETS)} or a folder")
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise StudioError(f"{target}: already exists; export to a new or empty folder")
    target = target.resolve()
    with atomically(target) as staged:
        for name, data in files:
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(data)
        if target.exists():
            target.rmdir()

"""Writing a collection, or part of it, for other programs."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sketchstudio.arrays import Ints
from sketchstudio.collection import INCLUDED, SUFFIX, Among, Collection, Filter, Where, conditions
from sketchstudio.errors import StudioError
from sketchstudio.formats import DRAWING_SUFFIXES, SUFFIXES
from sketchstudio.formats.tables import WRITTEN_SUFFIXES, read_table, write_table
from sketchstudio.locations import atomically
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Record, Result
from sketchstudio.tasks.exporting import stroke_table
from sketchstudio.tasks.exporting.columns import is_exported
from sketchstudio.tasks.exporting.converting import encoded
from sketchstudio.tasks.exporting.folders import folder_files
from sketchstudio.tasks.exporting.rating_table import rating_rows, ratings_header
from sketchstudio.tasks.exporting.table import ExportedTable
from sketchstudio.tasks.task import task
from sketchstudio.wording import count

TARGETS = (*WRITTEN_SUFFIXES, ".npz", ".ndjson", ".zip")


class Exported(int, Result):
    """The number of sketches that were written. It counts and prints as that number."""

    target: Path
    __str__ = __repr__ = int.__repr__

    def records(self) -> list[Record]:
        return [{"exported": int(self)}]

    @property
    def method(self) -> str:
        return f"Wrote {count(self, 'sketch')} to {self.target}."


@task(as_png="png")
def export(
    collection: Collection,
    target: Path | str,
    where: Filter = None,
    *,
    category: str | None = None,
    tag: str | None = None,
    clean: bool = False,
    png: bool = False,
    strokes: bool = False,
    ratings: bool = False,
    features: str | None = None,
    progress: Progress = SILENT,
) -> Exported:
    """Write sketches, their table or their vectors: whole or, if anything fails, not at all.

    Pictures go out as you see them: cropped, and without metadata.

    target: `.csv`, `.xlsx` and `.parquet` get the table, `.npz` vectors, and `.ndjson` the
        sketches. A `.zip` or a new folder gets SVG files, and PNG files for pictures.
    where, category, tag: which sketches. It is an error if there are none.
    clean: leave out excluded sketches.
    png: fill a folder or zip with PNG files only.
    strokes: write a table with a row for each stroke, with its part.
    ratings: write a table with a row for each sketch and rater.
    features: which vectors an `.npz` gets.
    """
    path = Path(target)
    is_table = path.suffix.lower() in WRITTEN_SUFFIXES
    if ratings and strokes:
        raise StudioError("a table has rows of ratings or of strokes, not both")
    if (ratings or strokes) and not is_table:
        what = "ratings" if ratings else "strokes"
        raise StudioError(f"{path}: a table of {what} is {', '.join(WRITTEN_SUFFIXES)}")
    check_not_a_source(collection, path)
    named = [Where(n, "=", value) for n, value in [("label", category), ("tags", tag)] if value]
    ids = scope_ids(collection, conditions(where, named, INCLUDED if clean else None))
    written = Exported(_write_ratings(collection, path, ids) if ratings else len(ids))
    written.target = path
    if strokes:
        header, types = list(stroke_table.COLUMNS), list(stroke_table.COLUMNS.values())
        write_table(path, header, stroke_table.stroke_rows(collection, ids, progress), types)
    elif not ratings:
        _write(collection, path, ids, png, features, progress)
        if path.suffix.lower() not in (".npz", ".ndjson"):
            written.notes = collection.results.stale_notes(collection.fields().values())
    return written


@task()
def export_ratings(collection: Collection, target: Path | str, where: Filter = None) -> Exported:
    """Write a table with a row for each sketch and rater, which `annotate` reads back.

    target: a `.csv`, `.xlsx` or `.parquet` file.
    where: which sketches.
    """
    return export(collection, target, where, ratings=True)


def scope_ids(collection: Collection, where: Filter) -> Ints:
    """The ids of what is to be written. Conditions that no sketch meets are taken for a slip."""
    ids = collection.ids(where)
    if (scope := conditions(where)) and not len(ids):
        raise StudioError(f"no sketch has {' and '.join(map(str, scope))}")
    return ids


def _write_ratings(collection: Collection, target: Path, ids: Ints) -> int:
    if not (rows := rating_rows(collection, Among(ids))):
        raise StudioError("none of these sketches has a rating")
    write_table(target, ratings_header(collection), rows)
    return len({name for name, *_ in rows})


def _write(
    collection: Collection,
    target: Path,
    ids: Ints,
    as_png: bool,
    features: str | None,
    progress: Progress,
) -> None:
    suffix = target.suffix.lower()
    if suffix in WRITTEN_SUFFIXES:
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
    # These load scikit-learn.
    from sketchstudio.tasks.vectors import STRONGEST_SHIPPED, has_vector, vectors_of

    features = features or STRONGEST_SHIPPED
    ids = ids[has_vector(collection, ids, features)]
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

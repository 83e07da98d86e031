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
from sketchstudio.result import Note, Record, Result
from sketchstudio.tasks.exporting import training_sets
from sketchstudio.tasks.exporting.converting import encoded
from sketchstudio.tasks.exporting.folders import folder_files
from sketchstudio.tasks.exporting.table import (
    STROKE_COLUMNS,
    ExportedTable,
    is_exported,
    is_stroke_table,
    rating_rows,
    ratings_header,
    stroke_rows,
)
from sketchstudio.tasks.task import task
from sketchstudio.wording import count

TARGETS = (*WRITTEN_SUFFIXES, ".npz", ".ndjson", ".zip")
SIZES = range(8, 4097)
_FORMS = {
    "strokes": ("a table of strokes", WRITTEN_SUFFIXES),
    "ratings": ("a table of ratings", WRITTEN_SUFFIXES),
    "drawings": ("a table with the drawings", (".parquet",)),
    "stroke3": ("a file of stroke-3 arrays", (".npz",)),
}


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
    size: int | None = None,
    by: str | None = None,
    stroke3: bool = False,
    drawings: bool = False,
    strokes: bool = False,
    ratings: bool = False,
    features: str | None = None,
    progress: Progress = SILENT,
) -> Exported:
    """Write sketches, their table or their vectors: whole or, if anything fails, not at all.

    Pictures go out as you see them: cropped, and without metadata. `size`, `by`, `stroke3` and
    `drawings` make a training set, which never has excluded sketches.

    target: `.csv`, `.xlsx` and `.parquet` get the table, `.npz` vectors, and `.ndjson` the
        sketches. A `.zip` or a new folder gets SVG files, and PNG files for pictures.
    where, category, tag: which sketches. It is an error if there are none.
    clean: leave out excluded sketches.
    png: fill a folder or zip with PNG files only.
    size: make them squares of so many pixels.
    by: a field, such as `split`, whose every value gets its own category folders.
    stroke3: write an `.npz` of sketch-rnn's arrays, divided by the field `split` or by `by`.
    drawings: add each sketch's strokes and pens, or its picture, to a `.parquet` table.
    strokes: write a table with a row for each stroke, with its part.
    ratings: write a table with a row for each sketch and rater.
    features: which vectors an `.npz` gets.
    """
    path = Path(target)
    suffix = path.suffix.lower()
    _check_form(path, strokes=strokes, ratings=ratings, stroke3=stroke3, drawings=drawings)
    is_folder = suffix == ".zip" or suffix not in TARGETS
    if not is_folder and (size is not None or (by and not stroke3)):
        raise StudioError(f"{path}: {'by' if size is None else 'size'} is for a folder or a .zip")
    if size is not None and size not in SIZES:
        raise StudioError(f"size must be from {SIZES[0]} to {SIZES[-1]:,} pixels, not {size}")
    check_not_a_source(collection, path)
    named = [Where(n, "=", value) for n, value in [("label", category), ("tags", tag)] if value]
    ids = scope_ids(collection, conditions(where, named, INCLUDED if clean else None))
    by = by or ("split" if stroke3 and collection.fields().find("split") else None)
    notes: list[Note] = []
    if size or by or stroke3 or drawings:
        ids, notes = training_sets.fit_to_train(collection, ids, by, needs_strokes=stroke3)
    number = len(ids)
    if ratings:
        number = _write_ratings(collection, path, ids)
    elif strokes:
        header, types = list(STROKE_COLUMNS), list(STROKE_COLUMNS.values())
        write_table(path, header, stroke_rows(collection, ids, progress), types)
    elif stroke3:
        notes += training_sets.write_stroke3(collection, path, ids, by, progress)
    elif suffix == ".npz":
        number = _write_vectors(collection, path, ids, features, progress)
    elif suffix == ".ndjson":
        _write_lines(collection, path, ids, progress)
    else:
        if is_folder:
            write = _write_zip if suffix == ".zip" else _write_folder
            write(path, folder_files(collection, ids, png or bool(size), size, by, progress))
        elif drawings:
            training_sets.write_with_drawings(collection, path, ids, progress)
        else:
            _write_table(collection, path, ids, progress)
        notes += collection.results.stale_notes(collection.fields().values())
    written = Exported(number)
    written.target, written.notes = path, notes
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


def _check_form(path: Path, **forms: bool) -> None:
    chosen = [name for name, is_chosen in forms.items() if is_chosen]
    if len(chosen) > 1:
        raise StudioError(f"a file has {' or '.join(chosen[:2])}, not both")
    for name in chosen:
        what, suffixes = _FORMS[name]
        if path.suffix.lower() not in suffixes:
            raise StudioError(f"{path}: {what} is {', '.join(suffixes)}")


def _write_table(collection: Collection, target: Path, ids: Ints, progress: Progress) -> None:
    suffix = target.suffix.lower()
    table = ExportedTable(collection, typed=suffix != ".csv")
    rows = table.rows(ids, progress, days=suffix == ".xlsx")
    write_table(target, table.header, rows, table.types(ids) if suffix == ".parquet" else None)


def _write_lines(collection: Collection, target: Path, ids: Ints, progress: Progress) -> None:
    entries = training_sets.with_numbers(collection, ids)
    with atomically(target) as staged, staged.open("wb") as file:
        for entry in progress.stream(entries, len(ids), "Exporting"):
            file.write(encoded(entry, ".ndjson"))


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
        return not is_exported(header) and not is_stroke_table(header)
    except StudioError:
        return True


def _write_vectors(
    collection: Collection, target: Path, ids: Ints, features: str | None, progress: Progress
) -> int:
    # These load scikit-learn.
    from sketchstudio.tasks.vectors import default_features, has_vector, vectors

    features = features or default_features(collection, worth_a_wait=True)
    ids = ids[has_vector(collection, ids, features)]
    names = np.array(collection.values("name", ids), str)
    rows = vectors(collection, features, where=Among(ids), progress=progress)
    with atomically(target) as staged, staged.open("wb") as file:
        np.savez(file, names=names, vectors=rows, features=features)
    return len(ids)


def _write_zip(target: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with (
        atomically(target) as staged,
        zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, data in files:
            archive.writestr(name, data)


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

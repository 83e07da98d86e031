"""One sketch, or a stream of them, written in another format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from PIL import Image

from sketchstudio.errors import BadSketchError, StudioError
from sketchstudio.formats import Skipped, Unreadable, ndjson, png, read_sources, svg
from sketchstudio.formats.gif import to_gif
from sketchstudio.formats.notices import Notice
from sketchstudio.locations import atomically, write_file
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Entry
from sketchstudio.sketch.originals import stamped
from sketchstudio.sketch.passing_on import passed_on
from sketchstudio.sketch.pictures.files import encode
from sketchstudio.tasks.exporting.training_sets import with_numbers_inferred
from sketchstudio.tasks.task import task

TARGETS = (".svg", ".ndjson", ".png", ".gif")


@dataclass(frozen=True, repr=False)
class Conversion(Result):
    """The file that was written. Notes of the kind `problem` say what had to be left out."""

    written: Path
    notes: Sequence[Note] = ()

    def records(self) -> list[Record]:
        return [{"written": str(self.written)}]

    def __str__(self) -> str:
        return f"Wrote {self.written}"


@task()
def convert(
    source: Path | str, target: Path | str, *, ink: bool = False, progress: Progress = SILENT
) -> Conversion:
    """Write the sketch in a file in another format.

    source: a file, folder or zip. Only `.ndjson` can take more than one sketch.
    target: an `.svg`, `.ndjson`, `.png` or animated `.gif` file.
    ink: write what the models see, black on white, as a `.png`.
    """
    source, target, notices = Path(source), Path(target), list[Notice]()
    _check_suffix(target)
    if ink and target.suffix.lower() != ".png":
        raise StudioError(f"{target}: ink is a picture, so the name must end in .png")
    if target.exists() and target.resolve().is_relative_to(source.resolve()):
        raise StudioError(f"{target}: that is a source, which is never overwritten")
    found = read_sources([source], progress=progress, notify=notices.append)
    if target.suffix.lower() == ".ndjson":
        is_typed = source.suffix.lower() == ".ndjson"
        problems = _write_strokes(found if is_typed else with_numbers_inferred(found), target)
    else:
        problems = []
        _write_one(found, source, target, ink, progress)
    notes = [Note("left_out" if isinstance(n, Skipped) else "assumed", str(n)) for n in notices]
    return Conversion(target, notes + [Note("problem", str(each)) for each in problems])


def _write_one(
    found: Iterator[Entry | Unreadable],
    source: Path,
    target: Path,
    as_ink: bool,
    progress: Progress,
) -> None:
    first, *others = islice(found, 2)
    if isinstance(first, Unreadable):
        raise StudioError(str(first))
    if others:
        raise StudioError(
            f"{source}: holds several sketches, and {target.suffix} only one;"
            " import it, then export to a folder"
        )
    if as_ink:
        from sketchstudio.sketch.ink import ink  # slow to load, and no other target needs it

        write_file(target, encode(Image.fromarray(255 - ink(first.sketch))))
    else:
        save_sketch(first, target, progress)


def save_sketch(entry: Entry, path: Path, progress: Progress = SILENT) -> None:
    """Write a sketch in the format that the path's suffix names."""
    _check_suffix(path)
    try:
        write_file(path, encoded(entry, path.suffix.lower(), progress))
    except BadSketchError as error:
        raise StudioError(f"{entry.name}: {error}") from error


def encoded(entry: Entry, suffix: str, progress: Progress = SILENT) -> bytes:
    """The file that holds a sketch, with no more of its picture than the user sees."""
    sketch = entry.sketch
    if suffix == ".gif":
        return to_gif(sketch, progress)
    if suffix == ".png":
        own = None if sketch.medium.artwork else passed_on(sketch, as_png=True).picture
        return own or stamped(png.to_png(sketch), sketch)
    if sketch.picture:
        entry = replace(entry, sketch=passed_on(sketch))
    return svg.to_svg(entry) if suffix == ".svg" else ndjson.to_line(entry).encode() + b"\n"


def _check_suffix(path: Path) -> None:
    if path.suffix.lower() not in TARGETS:
        raise StudioError(f"{path}: the name must end in one of {', '.join(TARGETS)}")


def _write_strokes(found: Iterator[Entry | Unreadable], target: Path) -> list[Unreadable]:
    problems = []
    with atomically(target) as staged, staged.open("wb") as file:
        for item in found:
            if isinstance(item, Unreadable):
                problems.append(item)
            elif item.sketch.has_strokes:
                file.write(encoded(item, ".ndjson"))
            else:
                problems.append(Unreadable(item.name, "a picture has no strokes to write"))
        if not file.tell():
            raise StudioError(str(problems[0]))
    return problems

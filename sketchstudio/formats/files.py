"""Finding the files in a folder or a zip, and in the zips inside, in a stable order."""

import io
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.catalogue import TEXT_TABLE_SUFFIXES, ZIP, suffix_of
from sketchstudio.formats.encoding import DOS, encoding_of
from sketchstudio.formats.format import tidy
from sketchstudio.formats.limits import (
    MAX_INNER_ZIP_BYTES,
    MAX_INNER_ZIPS,
    MAX_ZIP_DEPTH,
    MEGABYTE,
    check_size,
)
from sketchstudio.formats.notices import FILE_FAILURES, Notice, Skipped, Unreadable, reason_for
from sketchstudio.progress import SILENT, Progress

_DIGITS = re.compile(r"([0-9]+)")
_NAME_IS_UTF8 = 0x800
_ENCRYPTED = 0x1
# What systems and this program leave beside a user's files is not worth a mention.
_LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*|.*\.sketches(-wal|-shm|-journal)?",
    re.DOTALL,
)
_EXPORTED_TABLE = "annotations.csv"

Opener = Callable[[], IO[bytes]]


class File(NamedTuple):
    name: str
    """The path below the source, with forward slashes."""
    suffix: str
    size: int
    open: Opener
    is_source: bool = False
    """Whether the user has named this very file."""


@dataclass(frozen=True)
class Text(Skipped):
    """A `.txt` file, which may say something about the drawings beside it."""

    open: Opener


Found = list[File | Notice]


@contextmanager
def files_in(source: Path, progress: Progress = SILENT) -> Iterator[Found]:
    """The files of a folder or zip, or the one file given. They open while the block runs."""
    with closing(_Lister(progress)) as lister:
        if source.is_dir():
            yield _in_order(lister.folder(source))
        else:
            yield lister.source(source.name, source.stat().st_size, partial(io.FileIO, source))


def names_in(source: Path) -> set[str]:
    """The paths of the files that a source has now: none, if it is gone."""
    with suppress(*FILE_FAILURES), files_in(source) as found:
        return {file.name for file in found}
    return set()


@contextmanager
def files_in_memory(data: bytes, name: str) -> Iterator[Found]:
    with closing(_Lister(SILENT)) as lister:
        yield lister.source(Path(name).name, len(data), partial(io.BytesIO, data))


class _Zip(NamedTuple):
    open: Opener
    depth: int
    """How many zips it lies in."""


class _Lister:
    """Keeps one zip open at each depth, as a folder may hold more than a process can open."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._open: dict[int, tuple[_Zip, ZipFile, ExitStack]] = {}
        self._inner_zips = self._inner_bytes = 0

    def close(self) -> None:
        for _, _, stack in self._open.values():
            stack.close()

    def source(self, name: str, size: int, opener: Opener) -> Found:
        if name.lower().endswith(ZIP):
            return _in_order(self._zip(_Zip(opener, 0), ""))
        suffix = suffix_of(name) or Path(name).suffix.lower()
        if not suffix_of(name) and suffix not in TEXT_TABLE_SUFFIXES:
            raise BadSketchError("not a kind of file that holds sketches")
        return [File(tidy(name), suffix, size, opener, is_source=True)]

    def folder(
        self, folder: Path, below: str = "", ancestors: tuple[Path, ...] = ()
    ) -> Iterator[File | Notice]:
        real = folder.resolve()
        if real in ancestors:  # a link that leads back up
            return
        self._progress.check()
        with os.scandir(folder) as listing:
            children = [child for child in listing if not _LITTER.fullmatch(child.name)]
        for child in children:
            name = below + child.name
            try:
                if child.name.startswith("."):
                    yield Skipped(tidy(name), "hidden")
                elif child.is_dir():
                    yield from self.folder(Path(child.path), f"{name}/", (*ancestors, real))
                elif not suffix_of(name) and not name.lower().endswith(ZIP):
                    yield _unknown(
                        name, partial(io.FileIO, child.path) if child.is_file() else None
                    )
                elif (size := child.stat().st_size) or child.is_file():
                    yield from self._file(name, size, partial(io.FileIO, child.path), 0)
                else:
                    yield Skipped(tidy(name), "not an ordinary file")
            except OSError as error:
                yield Unreadable(tidy(name), reason_for(error))

    def _file(self, name: str, size: int, opener: Opener, depth: int) -> Found:
        if name == _EXPORTED_TABLE and self._is_exported_table(opener):
            return []
        if suffix := suffix_of(name):
            return [File(tidy(name), suffix, size, opener)]
        if not name.lower().endswith(ZIP):
            return [_unknown(name, opener)]
        try:
            if depth:
                self._count_inner_zip(size, depth)
            found = list(self._zip(_Zip(opener, depth), f"{name}/"))
        except FILE_FAILURES as error:
            return [Unreadable(tidy(name), reason_for(error))]
        return found or [Skipped(tidy(name), "an empty zip")]

    def _is_exported_table(self, opener: Opener) -> bool:
        """Told by its header, as a study may have given its drawings' table that name."""
        with opener() as file:
            return b"label_source" in file.read(1000)

    def _count_inner_zip(self, size: int, depth: int) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise BadSketchError(f"zips are nested more than the limit of {MAX_ZIP_DEPTH} deep")
        self._inner_zips += 1
        if self._inner_zips > MAX_INNER_ZIPS:
            raise BadSketchError(f"more than the limit of {MAX_INNER_ZIPS:,} zips inside zips")
        check_size(self._inner_bytes + size, MAX_INNER_ZIP_BYTES)
        self._inner_bytes += size

    def _zip(self, place: _Zip, below: str) -> Iterator[File | Notice]:
        members = self._archive(place).infolist()
        encoding = _name_encoding(members)
        for member in members:
            self._progress.check()
            path = _raw_name(member).decode(encoding, "replace") or member.filename
            steps = [step for step in re.split(r"[/\\]", path) if step not in ("", ".", "..")]
            if not steps or path.endswith(("/", "\\")) or any(map(_LITTER.fullmatch, steps)):
                continue
            name = below + "/".join(steps)
            if any(step.startswith(".") for step in steps):
                yield Skipped(tidy(name), "hidden")
            elif member.flag_bits & _ENCRYPTED:
                yield Unreadable(tidy(name), "protected by a password")
            else:
                opener = partial(self._member, place, member)
                yield from self._file(name, member.file_size, opener, place.depth + 1)

    def _member(self, place: _Zip, member: ZipInfo) -> IO[bytes]:
        return self._archive(place).open(member)

    def _archive(self, place: _Zip) -> ZipFile:
        if held := self._open.get(place.depth):
            if held[0] is place:
                return held[1]
            self._open.pop(place.depth)[2].close()
        with ExitStack() as stack:
            file = stack.enter_context(place.open())
            if place.depth:  # a zip is read out of order, which is slow inside another
                copy = stack.enter_context(tempfile.TemporaryFile())
                while block := file.read(MEGABYTE):
                    self._progress.check()
                    copy.write(block)
                file = copy
            archive = stack.enter_context(ZipFile(file))
            self._open[place.depth] = place, archive, stack.pop_all()
        return archive


def _unknown(name: str, opener: Opener | None) -> Skipped:
    reason = "not a kind of file that holds sketches"
    if opener and name.endswith(".txt"):
        return Text(tidy(name), reason, opener)
    return Skipped(tidy(name), reason)


def _raw_name(member: ZipInfo) -> bytes:
    """The bytes of a name whose encoding the zip does not state. Empty when it does."""
    stated = member.flag_bits & _NAME_IS_UTF8 or member.filename != member.orig_filename
    return b"" if stated else member.filename.encode("cp437")


def _name_encoding(members: list[ZipInfo]) -> str:
    steps = {step for member in members for step in _raw_name(member).split(b"/")}
    sample = b" ".join(sorted(step for step in steps if not step.isascii()))
    return encoding_of(sample, DOS) or "cp437"


def _in_order(found: Iterator[File | Notice]) -> Found:
    return sorted(found, key=lambda file: _natural_order(file.name))


def _natural_order(name: str) -> tuple[str, str]:
    """Folder by folder, with 2 before 10."""
    padded = _DIGITS.sub(lambda number: number[0].zfill(20), name)
    return padded.casefold().replace("/", "\0"), name

"""Finding the readable files in a folder or a zip, in a stable order."""

import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from sketchstudio.errors import BadSketchError
from sketchstudio.formats.catalogue import ZIP, suffix_of
from sketchstudio.formats.encoding import DOS, encoding_of
from sketchstudio.formats.format import Origin, Unreadable, tidy

_DIGITS = re.compile(r"([0-9]+)")
_NAME_IS_UTF8 = 0x800
_ENCRYPTED = 0x1


class File(NamedTuple):
    origin: Origin
    suffix: str
    size: int
    open: Callable[[], IO[bytes]]


Found = list[File | Unreadable]


@contextmanager
def files_in(source: Path) -> Iterator[Found]:
    """The files of a folder or zip, or the one file given. They open while the block runs."""
    if source.is_dir():
        yield sorted(_in_folder(source), key=_natural_order)
    elif _is_zip(source.name):
        with ZipFile(source) as archive:
            yield _in_zip(archive)
    else:
        yield [_file(source.name, source.stat().st_size, partial(io.FileIO, source))]


@contextmanager
def files_in_memory(data: bytes, name: str) -> Iterator[Found]:
    if _is_zip(name):
        with ZipFile(io.BytesIO(data)) as archive:
            yield _in_zip(archive)
    else:
        yield [_file(Path(name).name, len(data), partial(io.BytesIO, data))]


def _is_zip(name: str) -> bool:
    return name.lower().endswith(ZIP)


def _file(path: str, size: int, open_file: Callable[[], IO[bytes]]) -> File:
    name = tidy(path)
    suffix = suffix_of(name)
    if suffix is None:
        raise BadSketchError("not a kind of file that holds sketches")
    *folders, leaf = name.split("/")
    origin = Origin(name, folders[-1] if folders else None, leaf[: -len(suffix)])
    return File(origin, suffix, size, open_file)


def _in_folder(
    folder: Path, below: str = "", ancestors: tuple[Path, ...] = ()
) -> Iterator[File | Unreadable]:
    real = folder.resolve()
    if real in ancestors:  # a link that leads back up
        return
    with os.scandir(folder) as listing:
        children = [child for child in listing if not _is_hidden(child.name)]
    for child in children:
        name = below + child.name
        try:
            if child.is_dir():
                yield from _in_folder(Path(child.path), f"{name}/", (*ancestors, real))
            elif suffix_of(name):
                yield _file(name, child.stat().st_size, partial(io.FileIO, child.path))
        except OSError as error:
            yield Unreadable(tidy(name), error.strerror or str(error))


def _in_zip(archive: ZipFile) -> Found:
    encoding = _name_encoding(archive.infolist())
    found: Found = []
    for member in archive.infolist():
        name = _raw_name(member).decode(encoding, "replace") or member.filename
        steps = [step for step in re.split(r"[/\\]", name) if step not in ("", ".", "..")]
        if not suffix_of(name) or any(map(_is_hidden, steps)):
            continue
        path = "/".join(steps)
        if member.flag_bits & _ENCRYPTED:
            found.append(Unreadable(tidy(path), "protected by a password"))
        else:
            found.append(_file(path, member.file_size, partial(archive.open, member)))
    return sorted(found, key=_natural_order)


def _raw_name(member: ZipInfo) -> bytes:
    """The bytes of a name whose encoding the zip does not state. Empty when it does."""
    stated = member.flag_bits & _NAME_IS_UTF8 or member.filename != member.orig_filename
    return b"" if stated else member.filename.encode("cp437")


def _name_encoding(members: list[ZipInfo]) -> str:
    steps = {step for member in members for step in _raw_name(member).split(b"/")}
    sample = b" ".join(sorted(step for step in steps if not step.isascii()))
    return encoding_of(sample, DOS) or "cp437"


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _natural_order(file: File | Unreadable) -> tuple[str, str]:
    """Folder by folder, with 2 before 10."""
    name = file.origin.name if isinstance(file, File) else file.name
    padded = _DIGITS.sub(lambda number: number[0].zfill(20), name)
    return padded.casefold().replace("/", "\0"), name

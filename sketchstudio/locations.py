"""Where shipped files, the user's own files and caches live, and how a file is written safely."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

from sketchstudio.errors import StudioError

_RESERVED = re.compile(r"(__MACOSX|con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_STAGING = re.compile(r"\.partial-(\d{1,9})-[0-9a-f]{8}")
_PACKAGE = Path(__file__).parent
_INSTALLED = _PACKAGE / "resources"
RESOURCES = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "resources"
MANUAL = RESOURCES.with_name("docs")
_USUAL_DATA = platformdirs.user_data_path("sketchstudio", False)
_USUAL_CACHE = platformdirs.user_cache_path("sketchstudio", False)


def data_folder(name: str = "") -> Path:
    """The folder for what the user made: collections, models, settings."""
    return _ensure("data", _USUAL_DATA, name)


def cache_folder(name: str = "") -> Path:
    """The folder for what can be computed or downloaded again."""
    return _ensure("cache", _USUAL_CACHE, name)


def cache_size() -> int:
    return sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())


def clear_cache() -> None:
    for folder in cache_folder().iterdir():
        shutil.rmtree(folder, ignore_errors=True)


def _ensure(kind: str, usual: Path, name: str) -> Path:
    home = os.environ.get("SKETCHSTUDIO_HOME")
    folder = Path(home, kind, name) if home else usual / name
    if not folder.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or folder, which becomes `path` only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_leftovers(path.parent.absolute())
        staging = path.parent / f".partial-{os.getpid()}-{secrets.token_hex(4)}"
        staging.mkdir()  # not a private temporary folder, whose permissions Windows would pass on
        try:
            yield staging / path.name
            _flush(staging / path.name)
            (staging / path.name).replace(path)
            _flush_listing(path.parent)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise StudioError(f"{path}: cannot be written: {error.strerror or error}") from error


def write_file(path: Path, data: bytes) -> None:
    with atomically(path) as staged:
        staged.write_bytes(data)


def safe_name(text: str) -> str:
    """A user's text as one file name that every system accepts, and that is never hidden."""
    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$', "_", text)
    name = name.encode(errors="replace")[:150].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if not name or _RESERVED.match(name) else name


@cache
def _clear_leftovers(folder: Path) -> None:
    """What a killed process was writing here."""
    for path in folder.glob(".partial-*-*"):
        if match := _STAGING.fullmatch(path.name):
            import psutil

            if not psutil.pid_exists(int(match[1])):
                shutil.rmtree(path, ignore_errors=True)


def _flush(path: Path) -> None:
    """Or a power cut could leave the new name on an empty file."""
    if path.is_dir() and hasattr(os, "sync"):
        os.sync()  # once, which for thousands of files is far quicker
        return
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("rb+") as opened:
            os.fsync(opened.fileno())


def _flush_listing(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

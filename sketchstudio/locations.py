"""Where shipped files, the user's own files and caches live, and how a file is written safely."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from sketchstudio.errors import StudioError

_RESERVED = re.compile(r"(__MACOSX|con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_PACKAGE = Path(__file__).parent
_INSTALLED = _PACKAGE / "resources"
RESOURCES = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "resources"


def data_folder(name: str = "") -> Path:
    """For what the user made: collections, models, settings."""
    return _ensure("data", platformdirs.user_data_path("sketchstudio", False), name)


def cache_folder(name: str = "") -> Path:
    """For what can be computed or downloaded again."""
    return _ensure("cache", platformdirs.user_cache_path("sketchstudio", False), name)


def _ensure(kind: str, usual: Path, name: str) -> Path:
    home = os.environ.get("SKETCHSTUDIO_HOME")
    folder = (Path(home) / kind if home else usual) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a place to write a file or folder, which becomes `path` only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
        try:
            yield staging / path.name
            (staging / path.name).replace(path)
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

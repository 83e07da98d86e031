"""What the window remembers between runs. A damaged setting counts as one that was never made."""

import json
from functools import cache
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings

from sketchstudio.locations import cache_folder, data_folder

T = TypeVar("T", str, int, QByteArray)
_MOST_RECENT = 8
_LARGEST = 2**31 - 1  # that a Qt control takes


def setting(name: str, default: T) -> T:
    value = _store(data_folder()).value(name)
    if isinstance(default, int):
        digits = str(value)
        return min(int(digits), _LARGEST) if digits.isdecimal() and len(digits) < 20 else default
    return value if isinstance(value, type(default)) else default


def save_setting(name: str, value: str | int | QByteArray) -> None:
    _store(data_folder()).setValue(name, value)


def flush_settings() -> None:
    _store(data_folder()).sync()


def recent_collections() -> list[Path]:
    try:
        names = json.loads(setting("recent", "[]"))
    except ValueError:
        return []
    if not isinstance(names, list):
        return []
    return [Path(name) for name in names if isinstance(name, str) and "\0" not in name]


def add_recent_collection(path: Path) -> None:
    others = [each for each in recent_collections() if each != path]
    save_setting("recent", json.dumps([str(each) for each in [path, *others][:_MOST_RECENT]]))
    flush_settings()


def places_file() -> Path:
    """The file of remembered views.

    It is in the cache, which erasing empties, as a filter may name the participant who withdrew.
    """
    return cache_folder("places") / "places.json"


def forget_places() -> None:
    places_file().unlink(missing_ok=True)


@cache
def _store(folder: Path) -> QSettings:
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)

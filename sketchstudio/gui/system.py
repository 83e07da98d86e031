"""Whether a window can open here, found out before Qt aborts blaming the wrong library.

Run as a script, it prints the Debian packages that are missing.
"""

import ctypes
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

_QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_WITHOUT = "The commands work without one: sketchstudio --help"


def why_no_window() -> str | None:
    if sys.platform != "linux":
        return None
    if os.environ.get("WAYLAND_DISPLAY") and not _wayland_answers():
        # Left over from an earlier login, and Qt would abort on it rather than use X.
        del os.environ["WAYLAND_DISPLAY"]
        os.environ.pop("XDG_SESSION_TYPE", None)
        if os.environ.get("QT_QPA_PLATFORM", "").startswith("wayland"):
            del os.environ["QT_QPA_PLATFORM"]
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    uses_x = (os.environ.get("QT_QPA_PLATFORM") or usual).startswith("xcb")
    display = os.environ.get("DISPLAY")
    if uses_x and not display:
        return f"There is no display to open a window on (DISPLAY is not set). {_WITHOUT}"
    if missing := missing_packages(uses_x):
        return (
            "The window needs system libraries that are missing. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {' '.join(missing)}"
        )
    if uses_x and not _x_server_answers():
        return f"The display {display} does not answer. {_WITHOUT}"
    return None


def missing_packages(uses_x: bool = True) -> list[str]:
    needed = _QT_LIBRARIES | (_X_LIBRARIES if uses_x else {})
    return [package for library, package in needed.items() if not _loads(library)]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _wayland_answers() -> bool:
    path = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ["WAYLAND_DISPLAY"])
    with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(path))
        return True
    return False


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


if __name__ == "__main__" and sys.platform == "linux":
    print(*missing_packages())

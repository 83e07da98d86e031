"""Sketch Studio: explore and annotate collections of free-hand sketches."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from sketchstudio.version import __version__ as __version__

if TYPE_CHECKING:
    from sketchstudio.api import *  # noqa: F403

# Libraries read these as they load, and every process of ours imports this package first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    """The API loads on first use, as the window and the workers start faster without it."""
    if name in ("Among", "Collection", "Search", "Where"):  # which need no scikit-learn
        return getattr(import_module(f"{__name__}.collection"), name)
    is_public = name == "__all__" or not name.startswith("_")
    if is_public and name.isidentifier() and not find_spec(f"{__name__}.{name}"):
        api = import_module(f"{__name__}.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__getattr__("__all__")]

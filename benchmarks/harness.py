"""What the benchmarks share: the data, a place to work, a stopwatch and a watch on the window."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from joblib.externals.loky import get_reusable_executor

from sketchstudio.collection import Collection
from sketchstudio.locations import data_folder as profile_folder
from sketchstudio.tasks.importing import import_sources
from sketchstudio.workers import share_cores

# The splits are defined once, beside the recipes that must respect them.
sys.path.append(str(Path(__file__).parents[1] / "packaging" / "recipes"))
# Never the user's own profile. Features cached here carry over from one benchmark to the next.
os.environ.setdefault("SKETCHSTUDIO_HOME", str(Path(tempfile.gettempdir()) / "sketchstudio-bench"))
share_cores()

import public_data  # noqa: E402

__all__ = ["public_data"]


def tu_berlin_collection() -> Collection:
    collection = Collection(profile_folder() / "tu-berlin.sketches", create=True)
    if collection.overview().sketches < 20_000:
        import_sources(collection, [public_data.data_folder() / "tu-berlin-png.zip"])
    return collection


@contextmanager
def scratch_collection() -> Iterator[Collection]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Collection(Path(folder) / "scratch.sketches", create=True) as collection,
    ):
        yield collection


@contextmanager
def empty_profile() -> Iterator[None]:
    """With nothing cached."""
    usual = os.environ["SKETCHSTUDIO_HOME"]
    with tempfile.TemporaryDirectory() as os.environ["SKETCHSTUDIO_HOME"]:
        get_reusable_executor().shutdown()  # running workers would go on using the usual cache
        yield
    os.environ["SKETCHSTUDIO_HOME"] = usual


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


@contextmanager
def peak_memory(process_id: int | None = None) -> Iterator[Callable[[], float]]:
    """Yields a function for the most megabytes that a process and its workers have held."""
    peak, stop, process = 0, threading.Event(), psutil.Process(process_id)

    def watch() -> None:
        nonlocal peak
        while not stop.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))

    threading.Thread(target=watch, daemon=True).start()
    yield lambda: peak / 1e6
    stop.set()

"""Using every core: processes for Python-heavy loops, and threads for the rest."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar, cast

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor
from joblib.externals.loky.backend import resource_tracker as loky_tracker
from threadpoolctl import threadpool_limits

from sketchstudio.errors import StudioError
from sketchstudio.progress import SILENT, Cancelled, Progress

T = TypeVar("T")
R = TypeVar("R")

WORKERS: int = min(cpu_count(), 8)
_IDLE_SECONDS = 15
_ONE_THREAD_EACH = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Stops glibc from handing each temporary array back to the system, which doubles a feature's cost.
_KEEP_MEMORY = dict.fromkeys(["MALLOC_TOP_PAD_", "MALLOC_MMAP_THRESHOLD_"], str(1 << 24))

# An idle worker that leaves just as work arrives is replaced, and no work is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")


def share_cores() -> None:
    """Leave cores for threads and workers, which BLAS would otherwise spin on while it waits."""
    threadpool_limits(max(WORKERS // 2, 1), "blas")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def in_workers(
    work: Callable[[T], R], items: Iterable[T], progress: Progress = SILENT, *, local: int = 2
) -> Iterator[R]:
    """Map `work` over `items`, in order, reading only a few items ahead.

    With `local` items or fewer the work is done here, as that is quicker than starting workers.
    """
    remaining = iter(items)
    first = list(islice(remaining, local + 1))
    if len(first) > local:
        yield from in_order(_shared_workers, work, chain(first, remaining), 2 * WORKERS, progress)
        return
    for item in first:
        progress.check()
        yield work(item)


def in_order(
    executor: Executor, work: Callable[[T], R], items: Iterable[T], ahead: int, progress: Progress
) -> Iterator[R]:
    """Map on any executor with `ahead` items in flight. Cancelling does not wait for them."""
    submitted = (executor.submit(work, item) for item in items)
    pending: deque[Future[R]] = deque()
    try:
        pending.extend(islice(submitted, ahead))
        while pending:
            progress.check()
            if wait([pending[0]], timeout=0.05).done:
                pending.extend(islice(submitted, 1))
                yield pending.popleft().result()
    except BrokenExecutor as error:
        progress.check()
        raise StudioError("a worker process was ended, perhaps for lack of memory") from error
    finally:
        for future in pending:
            future.cancel()


def on_threads(work: Callable[[T], R], items: Sequence[T], progress: Progress) -> list[R]:
    """Map work that releases the GIL and shares large arrays, as libsvm and BLAS do."""
    with ThreadPoolExecutor(WORKERS) as threads:
        results = in_order(threads, work, items, 4 * WORKERS, progress)
        return [result for _, result in zip(progress.track(items), results, strict=True)]


@contextmanager
def own_process(progress: Progress) -> Iterator[Callable[[Callable[[Any], Any], Any], Any]]:
    """Yield `run(work, item)`, for calls too long to wait out: cancelling ends their process."""
    env = {"OMP_WAIT_POLICY": "passive"}
    process = _Processes(cache(partial(ProcessPoolExecutor, 1, env=env)))
    try:
        yield lambda work, item: next(in_order(process, work, [item], 1, progress))
    finally:
        process.shutdown()


def in_own_process(work: Callable[[T], R], item: T, progress: Progress) -> R:
    with own_process(progress) as run:
        return cast(R, run(work, item))


def stop_workers() -> None:
    """End the workers for good, abandoning what cancelled work left them doing."""
    _shared_workers.shutdown()


def _hold_interrupts() -> None:
    """Processes that this thread starts inherit it, so Ctrl+C cannot catch one as it loads."""
    if hasattr(signal, "pthread_sigmask"):
        for tracker in (resource_tracker, loky_tracker):
            tracker.ensure_running()  # starting one later would release them
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


class _Processes(Executor):
    """Worker processes that start when first needed, leave Ctrl+C to us, and end with us.

    loky is given only what it can start at once, as it fails when it is killed with work waiting.
    Each piece has a thread: Ctrl+C inside loky's submit would leave it waiting for ever.
    """

    def __init__(self, start: Callable[..., ProcessPoolExecutor]) -> None:
        self._start = start
        self._pool: ProcessPoolExecutor | None = None
        self._threads = ThreadPoolExecutor(2 * WORKERS, initializer=_hold_interrupts)
        self._handing_over, self._has_stopped = threading.Lock(), False

    def submit(self, work: Callable[..., R], /, *arguments: Any, **keywords: Any) -> Future[R]:
        try:
            return self._threads.submit(self._run, partial(work, *arguments, **keywords))
        except RuntimeError as error:  # it has been shut down
            raise Cancelled from error

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._has_stopped = True
        with self._handing_over:
            if self._pool:
                self._pool.shutdown(kill_workers=True)
        self._threads.shutdown()

    def _run(self, work: Callable[[], R]) -> R:
        with self._handing_over:
            if self._has_stopped:
                raise Cancelled
            self._pool = self._start(initializer=_become_worker, initargs=(os.getpid(),))
            future: Future[R] = self._pool.submit(work)
            while not (future.running() or future.done()):
                time.sleep(0.0005)
        return future.result()


_shared_workers = _Processes(
    partial(
        get_reusable_executor, WORKERS, timeout=_IDLE_SECONDS, env=_ONE_THREAD_EACH | _KEEP_MEMORY
    )
)


def _become_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
        threading.Thread(target=end_with_parent, daemon=True).start()

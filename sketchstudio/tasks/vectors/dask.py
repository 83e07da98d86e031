"""A user's Dask cluster, as somewhere to send batches of sketches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from sketchstudio.errors import StudioError
from sketchstudio.progress import Progress
from sketchstudio.workers import in_order

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")


def on_dask(
    address: str,
    work: Callable[[tuple[S, T]], R],
    shared: S,
    items: Iterable[T],
    progress: Progress,
) -> Iterator[R]:
    """Map `work` over `(shared, item)`, in order.

    `shared` is sent once, so workers need this package but none of the user's files.
    """
    try:
        from distributed import Client
    except ImportError as error:
        raise StudioError('a cluster needs the dask extra: pip install ".[dask]"') from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudioError(f"{address}: no Dask scheduler answers there") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise StudioError(f"{address}: the cluster has no workers")
        (sent,) = client.scatter([shared], broadcast=True, hash=False)
        pairs = ((sent, item) for item in items)
        yield from in_order(client.get_executor(pure=False), work, pairs, 4 * threads, progress)

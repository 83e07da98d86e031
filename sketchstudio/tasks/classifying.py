"""Guessing what is in files, as a stream: here, in worker processes or on a Dask cluster."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import NamedTuple

from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import feature_set
from sketchstudio.formats import Unreadable, read_sources
from sketchstudio.models.recogniser import Guess, Recogniser
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.library import DEFAULT_MODEL, load_recogniser
from sketchstudio.workers import batched, in_order, in_workers

_BATCH = 32
_Answers = list[tuple[list[Guess], bool]]
_Work = tuple[Recogniser | str, int, list[bytes]]


class Classified(NamedTuple):
    name: str
    guesses: list[Guess]
    in_sample: bool
    """The model learned from this very sketch."""


def classify(
    sources: Sequence[Path],
    model: str | Recogniser = DEFAULT_MODEL,
    *,
    top: int = 5,
    dask: str | None = None,
    progress: Progress = SILENT,
) -> Iterator[Classified | Unreadable]:
    """One result for each sketch, in input order, holding only a few batches at a time."""
    recogniser = load_recogniser(model) if isinstance(model, str) else model
    features = feature_set(recogniser.features)
    found = read_sources(sources, progress=progress)
    if features.needs_strokes:
        found = map(_refuse_picture, found)
    batches, to_send = tee(batched(found, _BATCH))
    packed = ([e.sketch.to_bytes() for e in batch if isinstance(e, Entry)] for batch in to_send)

    if dask:
        results = _on_dask(dask, recogniser, top, packed, progress)
    elif isinstance(model, str) and not features.too_large_for_workers:
        results = in_workers(_guess, ((model, top, batch) for batch in packed), progress)
    else:
        results = (_guess((recogniser, top, batch)) for batch in packed)
    for guesses, batch in zip(map(iter, results), batches, strict=True):
        for item in batch:
            yield Classified(item.name, *next(guesses)) if isinstance(item, Entry) else item


def _refuse_picture(item: Entry | Unreadable) -> Entry | Unreadable:
    if isinstance(item, Entry) and not item.sketch.has_strokes:
        return Unreadable(item.name, "a picture has no stroke order, which this model needs")
    return item


def _guess(work: _Work) -> _Answers:
    model, top, packed = work
    recogniser = load_recogniser(model) if isinstance(model, str) else model
    sketches = list(map(Sketch.from_bytes, packed))
    guesses = recogniser.guess(sketches, top) if sketches else []
    return list(zip(guesses, map(recogniser.has_seen, sketches), strict=True))


def _on_dask(
    address: str,
    recogniser: Recogniser,
    top: int,
    packed: Iterable[list[bytes]],
    progress: Progress,
) -> Iterator[_Answers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise StudioError('--dask needs the dask extra: pip install ".[dask]"') from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudioError(f"{address}: no Dask scheduler answers there") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise StudioError(f"{address}: the cluster has no workers")
        # Sent once, so workers need this package but none of the user's files.
        (shared,) = client.scatter([recogniser], broadcast=True, hash=False)
        work = ((shared, top, batch) for batch in packed)
        yield from in_order(client.get_executor(pure=False), _guess, work, 4 * threads, progress)

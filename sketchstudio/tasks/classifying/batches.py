"""Guessing what is in files and collections, as a stream: here, in workers or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, tee
from pathlib import Path
from typing import NamedTuple

from sketchstudio.collection import SUFFIX, Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import feature_set
from sketchstudio.formats import Notice, Unreadable, read_sources
from sketchstudio.models.recogniser import Recogniser, Recognition
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.tasks.training import DEFAULT_MODEL, load_recogniser
from sketchstudio.tasks.vectors import on_dask
from sketchstudio.workers import batched, in_workers

_BATCH = 32
_Answers = list[tuple[Recognition, bool]]
_Work = tuple[tuple[Recogniser | str, Sequence[str] | None, int], list[bytes]]


class Classified(NamedTuple):
    name: str
    recognition: Recognition
    in_sample: bool
    """The model learned from this very sketch."""


def classify(
    sources: Sequence[Path | str],
    model: str | Recogniser = DEFAULT_MODEL,
    *,
    top: int = 5,
    among: Sequence[str] | None = None,
    where: Filter = None,
    dask: str | None = None,
    notify: Callable[[Notice], None] = lambda notice: None,
    progress: Progress = SILENT,
) -> Iterator[Classified | Unreadable]:
    """One result for each sketch, in input order, holding only a few batches at a time.

    `among` limits the guesses to these categories. `where` chooses the sketches of collections.
    """
    recogniser = _recogniser(model, among)
    features = feature_set(recogniser.features)
    found = _read(list(map(Path, sources)), where, notify, progress)
    if features.needs_strokes:
        found = map(_refuse_picture, found)
    batches, to_send = tee(batched(found, _BATCH))
    packed = ([e.sketch.to_bytes() for e in batch if isinstance(e, Entry)] for batch in to_send)

    if dask:
        results = on_dask(dask, _guess, (recogniser, None, top), packed, progress)
    elif isinstance(model, str) and not features.too_large_for_workers:
        results = in_workers(_guess, (((model, among, top), b) for b in packed), progress)
    else:
        results = (_guess(((recogniser, None, top), batch)) for batch in packed)
    for guesses, batch in zip(map(iter, results), batches, strict=True):
        for item in batch:
            yield Classified(item.name, *next(guesses)) if isinstance(item, Entry) else item


def _recogniser(model: str | Recogniser, among: Sequence[str] | None) -> Recogniser:
    recogniser = load_recogniser(model) if isinstance(model, str) else model
    return recogniser if among is None else recogniser.among(among)


def _read(
    sources: list[Path], where: Filter, notify: Callable[[Notice], None], progress: Progress
) -> Iterator[Entry | Unreadable]:
    if where and (files := [source for source in sources if not _is_collection(source)]):
        raise StudioError(f"{files[0]}: only a collection can be filtered, so import it first")
    done = 0
    for are_collections, run in groupby(sources, _is_collection):
        paths = list(run)
        part = progress.part(done / len(sources), (done + len(paths)) / len(sources))
        done += len(paths)
        if are_collections:
            for index, path in enumerate(paths):
                yield from _read_collection(path, where, part.step(index, len(paths)))
        else:
            yield from read_sources(paths, notify=notify, progress=part)


def _is_collection(source: Path) -> bool:
    return source.suffix.lower() == SUFFIX and not source.is_dir()


def _read_collection(path: Path, where: Filter, progress: Progress) -> Iterator[Entry]:
    with Collection(path) as collection:
        ids = collection.ids(where)
        for start in progress.track(range(0, len(ids), _BATCH), "Guessing"):
            some = ids[start : start + _BATCH]
            yield from map(Entry, collection.values("name", some), collection.sketches(some))


def _refuse_picture(item: Entry | Unreadable) -> Entry | Unreadable:
    if isinstance(item, Entry) and not item.sketch.has_strokes:
        return Unreadable(item.name, "a picture has no stroke order, which this model needs")
    return item


def _guess(work: _Work) -> _Answers:
    (model, among, top), packed = work
    recogniser = _recogniser(model, among)
    sketches = list(map(Sketch.from_bytes, packed))
    found = recogniser.recognise(sketches, top) if sketches else []
    return list(zip(found, map(recogniser.has_seen, sketches), strict=True))

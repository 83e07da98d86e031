"""Guessing what is in sketches, as a stream: here, in workers or on a Dask cluster."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import groupby, islice, tee
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from sketchstudio.arrays import Pixels
from sketchstudio.collection import SUFFIX, Collection, Filter
from sketchstudio.errors import StudioError
from sketchstudio.features.catalogue import feature_set
from sketchstudio.formats import Notice, Skipped, Unreadable, read_bytes, read_sources
from sketchstudio.models.recogniser import Recogniser, Recognition
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.ink import NO_LINES, has_ink
from sketchstudio.tasks.task import Positive, task
from sketchstudio.tasks.training import DEFAULT_MODEL, load_recogniser, recogniser_of_words
from sketchstudio.tasks.vectors import on_dask
from sketchstudio.wording import percent
from sketchstudio.workers import batched, in_workers

Source: TypeAlias = Path | str | Sketch | Entry | Collection | np.ndarray
_BATCH = 32
_SMALLEST_SIDE = 8
_Answers = list[tuple[Recognition, bool] | None]
_Work = tuple[tuple[Recogniser | str, Sequence[str] | None, int], list[bytes]]


class Classified(NamedTuple):
    name: str
    recognition: Recognition
    in_sample: bool
    """The model learned from this very sketch."""

    def record(self) -> Record:
        guesses, unknown = self.recognition
        return {
            "name": self.name,
            "predictions": [{"label": label, "probability": round(p, 6)} for label, p in guesses],
            "sure": self.recognition.is_sure,
            "unknown": round(unknown, 6),
            "in_sample": self.in_sample,
        }

    def __str__(self) -> str:
        found = self.recognition
        guesses = ", ".join(f"{label} {percent(p)}" for label, p in found.guesses)
        doubt = " (nothing I know)" if found.is_unknown else "" if found.is_sure else " (not sure)"
        return f"{self.name}: {guesses}{doubt}{' (in-sample)' * self.in_sample}"


class Classifications(Result, Iterator[Classified | Unreadable]):
    """An iterator of each sketch's guesses, which are worked out as they are needed.

    Looking at it, as `to_frame` does, uses none of them up.
    """

    def __init__(
        self, items: Iterator[Classified | Unreadable], model: Recogniser, notes: list[Note]
    ) -> None:
        self._items, self._model, self.notes = items, model, notes

    def __next__(self) -> Classified | Unreadable:
        return next(self._items)

    def __str__(self) -> str:
        first = list(islice(self._looked_at(), 2))
        return str(first[0]) if len(first) == 1 else f"Guesses by {self._model.title}"

    def records(self) -> Iterator[Record]:
        return (item.record() for item in self._looked_at() if isinstance(item, Classified))

    @property
    def method(self) -> str:
        return f"Guesses by {self._model.title}. {self._model.description}".strip()

    def _displayed(self) -> Iterator[Record]:
        for record in self.records():
            guesses = (f"{e['label']} {percent(e['probability'])}" for e in record["predictions"])
            yield record | {"predictions": ", ".join(guesses)}

    def _looked_at(self) -> Iterator[Classified | Unreadable]:
        self._items, ahead = tee(self._items)
        return ahead


@task()
def classify(
    sources: Source | Sequence[Source],
    model: str | Path | Recogniser = DEFAULT_MODEL,
    *,
    top: Positive = 5,
    among: str | Sequence[str] | None = None,
    labels: str | Sequence[str] | None = None,
    where: Filter = None,
    dask: str | None = None,
    progress: Progress = SILENT,
) -> Classifications:
    """Guess what each sketch shows, in input order, holding only a few batches at a time.

    sources: one or a list of sketches, pictures as arrays, collections, files, folders or zips.
    model: a shipped model's name, a model file, or what `train` returned.
    top: how many guesses for each.
    among: only these of the model's categories, as a list or as "cat,dog".
    labels: choose among any words with SigLIP 2, in place of a model.
    where: which sketches of a collection.
    dask: the address of a Dask scheduler to compute on.
    """
    if labels and model != DEFAULT_MODEL:
        raise StudioError("give labels or a model, not both: SigLIP 2 chooses among the labels")
    model = recogniser_of_words(_words(labels)) if labels else model
    model, among = str(model) if isinstance(model, Path) else model, among and _words(among)
    given = [sources] if isinstance(sources, Source) else sources
    listed = [Path(each) if isinstance(each, str) else each for each in given]
    if where and (others := [each for each in listed if not _is_collection(each)]):
        raise StudioError(f"{others[0]}: only a collection can be filtered, so import it first")
    notes: list[Note] = []

    def noted(item: Classified | Unreadable) -> Classified | Unreadable:
        if isinstance(item, Unreadable):
            notes.append(Note("problem", str(item)))
        return item

    def notify(notice: Notice) -> None:
        notes.append(Note("left_out" if isinstance(notice, Skipped) else "assumed", str(notice)))

    found = _read(listed, where, notify, progress)
    guessed = map(noted, _classified(found, model, among, top, dask, progress))
    return Classifications(guessed, _recogniser(model, among), notes)


def _words(given: str | Sequence[str]) -> list[str]:
    words = given.split(",") if isinstance(given, str) else given
    return [word.strip() for word in words if word.strip()]


def _classified(
    found: Iterator[Entry | Unreadable],
    model: str | Recogniser,
    among: Sequence[str] | None,
    top: int,
    dask: str | None,
    progress: Progress,
) -> Iterator[Classified | Unreadable]:
    recogniser = _recogniser(model, among)
    features = feature_set(recogniser.features)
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
            if not isinstance(item, Entry):
                yield item
            elif answer := next(guesses):
                yield Classified(item.name, *answer)
            else:
                yield Unreadable(item.name, NO_LINES)


def _recogniser(model: str | Recogniser, among: Sequence[str] | None) -> Recogniser:
    recogniser = load_recogniser(model) if isinstance(model, str) else model
    return recogniser if among is None else recogniser.among(among)


def _read(
    sources: Sequence[Source], where: Filter, notify: Callable[[Notice], None], progress: Progress
) -> Iterator[Entry | Unreadable]:
    """Files that follow each other are read together, so that workers can share them out."""
    done = 0
    for are_files, run in groupby(sources, lambda s: isinstance(s, Path) and not _is_collection(s)):
        some: list[Any] = list(run)
        if are_files:
            part = progress.part(done / len(sources), (done + len(some)) / len(sources))
            yield from read_sources(some, notify=notify, progress=part)
        for place, source in enumerate([] if are_files else some, done):
            if _is_collection(source):
                yield from _read_collection(source, where, progress.step(place, len(sources)))
            elif isinstance(source, np.ndarray):
                yield from _read_array(source, f"sketch {place + 1}")
            else:
                yield source if isinstance(source, Entry) else Entry(f"sketch {place + 1}", source)
        done += len(some)


def _is_collection(source: Source) -> bool:
    if isinstance(source, Path):
        return source.suffix.lower() == SUFFIX and not source.is_dir()
    return isinstance(source, Collection)


def _read_collection(
    source: Path | Collection, where: Filter, progress: Progress
) -> Iterator[Entry]:
    with Collection(source) if isinstance(source, Path) else nullcontext(source) as collection:
        ids = collection.ids(where)
        for start in progress.track(range(0, len(ids), _BATCH), "Guessing"):
            some = ids[start : start + _BATCH]
            yield from map(Entry, collection.values("name", some), collection.sketches(some))


def _read_array(pixels: Pixels, name: str) -> Iterator[Entry | Unreadable]:
    is_picture = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if pixels.dtype != np.uint8 or not is_picture or min(pixels.shape[:2]) < _SMALLEST_SIDE:
        raise StudioError(
            "an array must be one picture, of uint8; for strokes, use Sketch.from_strokes"
        )
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "png")
    return (replace(item, name=name) for item in read_bytes(file.getvalue(), "array.png"))


def _refuse_picture(item: Entry | Unreadable) -> Entry | Unreadable:
    if isinstance(item, Entry) and not item.sketch.has_strokes:
        return Unreadable(item.name, "a picture has no stroke order, which this model needs")
    return item


def _guess(work: _Work) -> _Answers:
    (model, among, top), packed = work
    recogniser = _recogniser(model, among)
    sketches = list(map(Sketch.from_bytes, packed))
    inked = list(filter(has_ink, sketches))
    found = dict(zip(inked, recogniser.recognise(inked, top) if inked else [], strict=True))
    return [
        (found[each], recogniser.has_seen(each)) if each in found else None for each in sketches
    ]

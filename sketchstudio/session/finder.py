"""Finding sketches by likeness or by words, with an index that is built only when needed."""

from collections.abc import Callable
from functools import partial

from sketchstudio.arrays import Floats, Ints
from sketchstudio.collection import Collection
from sketchstudio.progress import Progress
from sketchstudio.session.session import Change, Session
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.exploring import Index, build_index, index_if_quick, likeness_features

_RESULTS = 200
Then = Callable[[], object]
Ranked = tuple[Ints, Floats]
"""Ids and their cosines, most similar first."""


class Finder:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.index: Index | None = None
        self._word_index: Index | None = None
        self._builds = 0
        self._version = 0
        self._then: Then | None = None
        self._index_job, self._find_job = session.job_slot(), session.job_slot()
        self._features_job = session.job_slot()
        session.opened.connect(self._forget)
        session.data_changed.connect(self._forget_if_changed)

    def if_indexed(self, then: Then, otherwise: Then) -> None:
        """Index on the quiet if that is quick."""
        if self.index:
            then()
            return

        def found(index: Index | None) -> None:
            self.index = index
            then() if index else otherwise()

        if not self._builds and not self._index_job.is_busy:
            self._index_job.run(index_if_quick, found, on_error=lambda _: otherwise())

    def when_indexed(self, then: Then) -> None:
        """Index, however long it takes."""
        self._then = then
        if self.index:
            then()
        elif not self._builds:
            self._build()

    def browse_like(self, sketch: Sketch, name: str) -> None:
        def search() -> None:
            if index := self.index:
                title = f"Most like {name}, among {index.scope}"
                self._browse(lambda _: (index.like(sketch, _RESULTS), title))

        self.when_indexed(search)

    def browse_words(self, words: str) -> None:
        scope, version = self._session.scope, self._version
        where = scope.replacing(scope.picked, None).conditions

        def matches(index: Index, collection: Collection) -> tuple[Ranked, str]:
            some = index.within(collection.ids(where)) if where else index
            return some.matching(words, _RESULTS), f"Best matches for “{words}”, among {some.scope}"

        def search(index: Index) -> None:
            if version == self._version:
                self._word_index = index
            self._browse(partial(matches, index))

        if self._word_index:
            search(self._word_index)
        else:
            self._session.start(
                "Reading with SigLIP 2", lambda c, p: build_index(c, "siglip", p), search
            )

    def _browse(self, search: Callable[[Collection], tuple[Ranked, str]]) -> None:
        """`search` gives the sketches and their title."""

        def find(collection: Collection, _: Progress) -> tuple[Ints, str, dict[int, str]]:
            ranked, title = search(collection)
            return ranked[0], title, scored_captions(collection, ranked)

        browse = self._session.browse
        self._find_job.run(find, lambda found: browse(found[0], found[1], captions=found[2]))

    def _build(self) -> None:
        version = self._version

        def built(index: Index) -> None:
            if version != self._version:  # sketches came or went meanwhile
                self._build()
                return
            self.index = index
            if self._then:
                self._then()

        def ended() -> None:
            self._builds -= 1

        self._builds += 1
        self._session.start("Indexing", lambda c, p: build_index(c, None, p), built, on_end=ended)

    def _forget(self) -> None:
        """Making it again takes seconds, as only new drawings have to be described."""
        self._index_job.cancel()
        self.index = self._word_index = None
        self._version += 1

    def _forget_if_changed(self, change: Change) -> None:
        if change.resized or change.recropped:
            self._forget()
        elif self.index:
            self._features_job.run(lambda c, _: likeness_features(c), self._follow_map)

    def _follow_map(self, features: str) -> None:
        if self.index and self.index.features != features:
            self.index = None


def scored_captions(collection: Collection, ranked: Ranked) -> dict[int, str]:
    """Each sketch's label and cosine, by id."""
    ids, cosines = ranked
    rows = zip(ids.tolist(), collection.values("label", ids), cosines.tolist(), strict=True)
    return {each: f"{label or ''} {cosine:.2f}".strip() for each, label, cosine in rows}

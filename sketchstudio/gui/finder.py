"""Finding sketches by likeness or by words, with an index that is built only when needed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection, Query
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.similarity import Index, build_index, index_if_quick

if TYPE_CHECKING:
    from sketchstudio.gui.workspace import Workspace

_RESULTS = 200
Then = Callable[[], object]


class Finder:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace = workspace
        self.index: Index | None = None
        self._word_index: Index | None = None
        self._indexing = False
        self._then: Then | None = None
        self._count = 0
        workspace.opened.connect(self._forget)
        workspace.changed.connect(self._forget_if_resized)

    def if_indexed(self, then: Then, otherwise: Then) -> None:
        """Index on the quiet if that is quick."""
        if self.index:
            then()
            return

        def found(index: Index | None) -> None:
            self.index = index
            then() if index else otherwise()

        if not self._indexing and not self._workspace.jobs.is_busy("index"):
            self._workspace.ask("index", index_if_quick, found, on_error=lambda _: otherwise())

    def when_indexed(self, then: Then) -> None:
        """Index, however long it takes."""
        self._then = then
        if self.index:
            then()
        elif not self._indexing:
            self._indexing = True
            self._workspace.start(
                "Indexing",
                lambda collection, progress: build_index(collection, None, progress),
                self._indexed,
                on_end=lambda: setattr(self, "_indexing", False),
            )

    def browse_like(self, sketch: Sketch, name: str) -> None:
        def search() -> None:
            if index := self.index:
                title = f"Most like {name}, among {index.scope}"
                self._browse(lambda _: (index.like(sketch, _RESULTS), title))

        self.when_indexed(search)

    def browse_words(self, words: str, category: str | None) -> None:
        def matches(index: Index, collection: Collection) -> tuple[Ints, str]:
            some = index.within(collection.ids(Query(category))) if category else index
            where = f"{some.scope} of {category}" if category else some.scope
            return some.matching(words, _RESULTS), f"Best matches for “{words}”, among {where}"

        def search(index: Index) -> None:
            self._word_index = index
            self._browse(partial(matches, index))

        if self._word_index:
            search(self._word_index)
        else:
            self._workspace.start(
                "Reading with SigLIP 2", lambda c, p: build_index(c, "siglip", p), search
            )

    def _browse(self, search: Callable[[Collection], tuple[Ints, str]]) -> None:
        """`search` gives the ids and their title."""
        show = self._workspace.browse_requested.emit
        self._workspace.ask("find", lambda c, _: search(c), lambda found: show(*found))

    def _indexed(self, index: Index) -> None:
        self.index = index
        if self._then:
            self._then()

    def _forget(self) -> None:
        self._workspace.jobs.cancel("index")
        self.index = self._word_index = None

    def _forget_if_resized(self) -> None:
        if self._count != self._workspace.overview.sketches:
            self._count = self._workspace.overview.sketches
            self._forget()

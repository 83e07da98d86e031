"""Finding sketches by likeness or by words, with an index that is built only when needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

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
                self._browse(lambda: index.like(sketch, _RESULTS), f"Most like {name}", index)

        self.when_indexed(search)

    def browse_words(self, words: str) -> None:
        def search(index: Index) -> None:
            self._word_index = index
            self._browse(
                lambda: index.matching(words, _RESULTS), f"Best matches for “{words}”", index
            )

        if self._word_index:
            search(self._word_index)
        else:
            self._workspace.start(
                "Reading with SigLIP 2", lambda c, p: build_index(c, "siglip", p), search
            )

    def _browse(self, search: Callable[[], object], title: str, index: Index) -> None:
        show = self._workspace.browse_requested.emit
        self._workspace.ask(
            "find", lambda *_: search(), lambda ids: show(ids, f"{title}, among {index.scope}")
        )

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

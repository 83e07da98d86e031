"""What the open collection has that is like the drawing: its style, and similar sketches."""

from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.gui.widgets.controls import ElidedLabel, button, text, tool
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.models.recogniser import Recognition
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.session.finder import Finder, scored_captions
from sketchstudio.sketch import Sketch
from sketchstudio.tasks.styles import NamedStyle, nearest_style
from sketchstudio.wording import count

_MOST_SIMILAR = 60


class SimilarPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._similar_job = session.job_slot(self)
        self._style_job = session.job_slot(self)
        self._session = session
        self._sketch: Sketch | None = None
        self._category: str | None = None
        self._is_far_fetched = False
        self.similar = SketchStrip(session, "Similar sketches", 72, captions=True, grows=True)
        self.style_title = ElidedLabel(role="heading")
        self.style_members = SketchStrip(session, "Sketches in the nearest style", 52)
        self._index = button("", self._insist, "magnify")
        show_styles = tool("Open in Styles", "arrow-right", self._open_styles)
        self._style = panel(
            column(row((self.style_title, 1), show_styles), self.style_members, spacing=2)
        )
        self._more = tool("Show more in Browse", "arrow-right", self._browse)
        heading = row((text("Similar sketches", "heading"), 1), self._more)
        matches = column(heading, self._index, (self.similar, 1), spacing=2)
        self.setLayout(column((matches, 1), self._style))
        self.follow(None, None)

    def follow(self, sketch: Sketch | None, found: Recognition | None) -> None:
        category = found.guesses[0].label if found and found.is_sure else None
        self._sketch, self._category = sketch, category
        self._is_far_fetched = found is not None and found.is_unknown
        self._similar_job.cancel()
        self._style_job.cancel()
        self._more.setEnabled(sketch is not None)
        if sketch and category and category in self._session.overview.categories:
            self._style_job.run(
                lambda c, progress: nearest_style(c, category, sketch, progress), self._show_style
            )
        else:
            self._show_style(None)
        if sketch is None:
            self._say("The collection's closest matches appear here")
        elif self._is_far_fetched:
            self._say("Close matches are unlikely", "Search anyway")
        else:
            self.similar.hint = "Looking…"
            self.similar.viewport().update()
            self._session.shared(Finder).if_indexed(self._search, self._offer_index)

    def _say(self, hint: str, offer: str = "") -> None:
        """In place of the similar sketches. The button called `offer` searches all the same."""
        self._index.setText(offer)
        self._index.setVisible(bool(offer))
        self.similar.hint = hint
        self.similar.clear()

    def _insist(self) -> None:
        self._is_far_fetched = False
        self._session.shared(Finder).when_indexed(self._search)

    def _search(self) -> None:
        if self._is_far_fetched:  # the drawing changed while the index was being built
            return
        sketch, index = self._sketch, self._session.shared(Finder).index
        self._index.hide()
        if sketch is None or index is None:
            return

        def find(collection: Collection, _: Progress) -> tuple[Ints, dict[int, str]]:
            ranked = index.like(sketch, _MOST_SIMILAR)
            return ranked[0], scored_captions(collection, ranked)

        def show(found: tuple[Ints, dict[int, str]]) -> None:
            self.similar.caption_with("label", found[1])
            self.similar.show_ids(found[0])

        self.similar.hint = "The collection is empty"
        self._similar_job.run(find, show)

    def _offer_index(self) -> None:
        offer = f"Index {count(self._session.overview.sketches, 'sketch')}"
        self._say("A large collection is indexed once, when you ask", offer)

    def _show_style(self, nearest: NamedStyle | None) -> None:
        self._style.setVisible(nearest is not None)
        if nearest:
            self.style_title.setText(f"Nearest {nearest.found.category}: {nearest.title}")
            self.style_members.show_ids(nearest.members)

    def _open_styles(self) -> None:
        self._session.styles_requested.emit(self._category or "")

    def _browse(self) -> None:
        if self._sketch:
            self._session.shared(Finder).browse_like(self._sketch, "your drawing")

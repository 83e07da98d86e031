"""The map of everything."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedLayout

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.gui.theme import SERIES_LENGTH, series
from sketchstudio.gui.widgets.controls import ElidedLabel, button, column, panel, row, tool
from sketchstudio.gui.widgets.feature_choice import FeatureChoice
from sketchstudio.gui.widgets.scatter import SketchScatter
from sketchstudio.gui.widgets.view import EmptyState, View
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.similarity import MOST_MAPPED, SketchMap, make_map, saved_map

_HELP = "Drag to lasso, scroll to zoom, right-drag to pan. A chosen category lights up."
_ABOUT = (
    "Lays the collection out so that similar sketches lie together, coloured by category."
    f" Past {MOST_MAPPED:,} sketches it shows a sample."
)


class CollectionScatter(SketchScatter):
    def lassoed(self, ids: Ints) -> None:
        self._session.browse(ids, "Lassoed on the map", select=True)


class MapPanel(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._map_job = session.job_slot(self)
        self.scatter = CollectionScatter(session, "Map")
        self._about = ElidedLabel(role="muted")
        self._features = FeatureChoice(session, self.make, automatic=True)
        self.maker = button("Make the map", self.make, primary=True)
        self._remake = tool("Make the map again", "refresh", self.make)
        footer = row(
            (self._about, 1),
            self._features,
            self._remake,
            tool("Show the whole map", "fit-to-screen-outline", self.scatter.show_all),
            tool("Export the map", "export-variant", lambda: self.scatter.export(session)),
            spacing=2,
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(EmptyState("scatter-plot-outline", "No map yet", _ABOUT, self.maker))
        self._pages.addWidget(
            panel(column((self.scatter, 1), ElidedLabel(_HELP, "muted"), footer, spacing=4))
        )

    def reset(self) -> None:
        self._pages.setCurrentIndex(0)

    def refresh(self) -> None:
        categories = list(self.session.overview.categories)
        self._map_job.run(partial(_coloured_map, categories), self._show)

    def make(self) -> None:
        features = self._features.value
        self._set_busy(True)
        self.session.start(
            "Making the map",
            lambda collection, progress: make_map(collection, features, progress),
            lambda _: self.invalidate(),
            on_end=lambda: self._set_busy(False),
        )

    def _set_busy(self, busy: bool) -> None:
        self.maker.setText("Making the map…" if busy else "Make the map")
        for each in (self.maker, self._remake, self._features):
            each.setEnabled(not busy)

    def _show(self, found: tuple[SketchMap, Ints] | None) -> None:
        self._pages.setCurrentIndex(int(found is not None))
        if found:
            layout, groups = found
            colours = [series(i) for i in range(SERIES_LENGTH)]
            self.scatter.plot(
                layout.ids,
                layout.positions,
                np.where(groups < 0, -1, groups % SERIES_LENGTH),
                colours,
            )
            stale = "Out of date: sketches have come or gone. " * layout.stale
            self._about.setText(stale + layout.description)


def _coloured_map(
    categories: list[str], collection: Collection, progress: Progress
) -> tuple[SketchMap, Ints] | None:
    if (layout := saved_map(collection)) is None:
        return None
    labels = collection.column("label", layout.ids)
    numbers = {name: number for number, name in enumerate(categories)}
    return layout, np.array([numbers.get(label, -1) for label in labels], int)

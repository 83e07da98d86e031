"""The map of the collection, beside the sketches or in their place."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from sketchstudio.arrays import Ints, Mask
from sketchstudio.collection import Among, Collection
from sketchstudio.figures.scatter import SketchScatter, map_figure
from sketchstudio.gui.fields.choice import FieldChoice
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.scatter_view import ScatterView
from sketchstudio.gui.widgets.controls import ElidedLabel, text, tool
from sketchstudio.gui.widgets.layouts import column, panel, row
from sketchstudio.gui.widgets.panes import in_proportion
from sketchstudio.gui.widgets.result_pages import Offer, ResultPages
from sketchstudio.gui.widgets.vector_choice import VectorChoice
from sketchstudio.gui.widgets.view import View
from sketchstudio.progress import Progress
from sketchstudio.session import Scope, Session
from sketchstudio.tasks.exploring import SketchMap, make_map, saved_map

_HELP = "Scroll to zoom in on the sketches, drag to lasso, right-drag to pan."
_AGAIN = "Map the scope again"
_ABOUT = "Lays the sketches in the scope out so that similar ones lie together."
_Loaded = tuple[SketchMap, SketchScatter]


class MapPanel(View):
    """Sketches outside the scope are faint. A lasso is a condition that the next one replaces."""

    legend_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._map_job, self._scope_job = session.job_slot(self), session.job_slot(self)
        self._lasso: Among | None = None
        self._is_stale = False
        self._neighbour: QWidget | None = None
        self.scatter = ScatterView(session, "Map")
        self.colour_by = FieldChoice(session, "Colour the map by", "label", self.invalidate)
        self.fill = tool("Fill the view", "arrow-expand-horizontal", self._share, checkable=True)
        self._about = ElidedLabel(role="muted")
        self._features = VectorChoice(session, self.make)
        self._features.setMaximumWidth(185)
        self._remake = tool(_AGAIN, "refresh", self.make)
        header = row(
            text("Colour ", "muted"),
            (self.colour_by, 1),
            tool("Show the whole map", "fit-to-screen-outline", self.scatter.show_all),
            self.fill,
            tool("Export the map", "export-variant", lambda: export_view(self.scatter, session)),
            spacing=2,
        )
        footer = row((self._about, 1), self._features, self._remake, spacing=2)
        shown = panel(column(header, (self.scatter, 1), ElidedLabel(_HELP, "muted"), spacing=4))
        self._pages = ResultPages(session, "scatter-plot-outline", shown)
        self.setLayout(column((self._pages, 1), footer, spacing=4))

        self.scatter.picked.connect(lambda ids: session.select(ids, source=self.scatter))
        self.scatter.lassoed.connect(self._narrow)
        session.selection_changed.connect(self._show_selection)
        session.scope_changed.connect(self._follow_scope)

    @property
    def legend(self) -> dict[str, int]:
        """Each category's place in the series of colours, while the map shows them."""
        figure = self.scatter.figure
        if self.isHidden() or figure is None or figure.colouring.title != "label":
            return {}
        return dict(zip(figure.colouring.names, figure.group_shades.tolist(), strict=True))

    def beside(self, sketches: QWidget) -> QSplitter:
        """The map and the sketches side by side. The map starts hidden."""
        self._neighbour, split = sketches, in_proportion("map", self, sketches, 0.64)
        self.hide()
        return split

    def reset(self) -> None:
        self.scatter.show_figure(None)
        self.legend_changed.emit()
        self._about.clear()
        self.fill.setChecked(False)
        self._invite()

    def refresh(self) -> None:
        self._scope_job.cancel()
        self._map_job.read(partial(_load, self.colour_by.value or "label"), self._show)

    def make(self) -> None:
        features, where = self._features.value, self.session.scope.conditions
        anew = not self._is_stale
        self._set_busy(True)
        self.session.start(
            "Making the map",
            lambda c, progress: make_map(c, features, where=where, anew=anew, progress=progress),
            lambda _: self.session.refresh(),
            on_end=lambda: self._set_busy(False),
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._share()
        self._show_selection()

    def hideEvent(self, event: QHideEvent) -> None:
        self._share()

    def _share(self) -> None:
        if self._neighbour:
            self._neighbour.setHidden(self.fill.isChecked() and not self.isHidden())

    def _set_busy(self, busy: bool) -> None:
        self._remake.setEnabled(not busy)
        self._features.setEnabled(not busy)
        if not self._pages.shows_result:
            self._invite()

    def _invite(self) -> None:
        if self._remake.isEnabled():
            self._pages.say("No map yet", _ABOUT, [Offer("Make the map", self.make)])
        else:
            self._pages.say("Making the map…", _ABOUT)

    def _show(self, loaded: _Loaded | None) -> None:
        if loaded is None:
            self.reset()
            return
        layout, figure = loaded
        self._is_stale = layout.stale
        self._remake.setToolTip("Bring the map up to date" if layout.stale else _AGAIN)
        self._about.setText(("Out of date. " if layout.stale else "") + layout.method)
        self._mask(figure)

    def _follow_scope(self, scope: Scope) -> None:
        if self._lasso not in scope.conditions:
            self._lasso = None
        if self.isVisible() and self.scatter.figure and not self._map_job.is_busy:
            self._mask(self.scatter.figure)
        else:
            self.invalidate()

    def _mask(self, figure: SketchScatter) -> None:
        """Show the figure once it is known which of its sketches are in the scope."""
        lasso = self._lasso
        others = self.session.scope.replacing(lasso, None).conditions

        def read(collection: Collection, _: Progress) -> tuple[Mask, Mask | None]:
            ids = figure.ids
            in_scope = np.isin(ids, collection.ids(others)) if others else np.ones(len(ids), bool)
            return in_scope, None if lasso is None else np.isin(ids, lasso.ids)

        def show(masks: tuple[Mask, Mask | None]) -> None:
            last, (figure.in_scope, figure.lassoed) = self.scatter.figure, masks
            same = last is not None and np.array_equal(last.points[:50], figure.points[:50])
            self._pages.show_result()
            self.scatter.show_figure(figure, keep_view=same)
            self.legend_changed.emit()
            self.session.restrict_selection(figure.ids[figure.shown], source=self.scatter)
            self._show_selection()

        self._scope_job.read(read, show)

    def _show_selection(self) -> None:
        if self.isVisible():
            self.scatter.show_selection(self.session.selection, self.session.current)

    def _narrow(self, ids: Ints) -> None:
        if not len(ids):
            self.session.status_message.emit("No sketch of the scope lies in that lasso")
            return
        last, self._lasso = self._lasso, Among(ids, "Lassoed on the map")
        self.session.set_scope(self.session.scope.replacing(last, self._lasso))
        self.session.browse_requested.emit(not self.fill.isChecked())
        if self.fill.isChecked():
            self.scatter.setFocus()


def _load(field: str, collection: Collection, _: Progress) -> _Loaded | None:
    if (layout := saved_map(collection)) is None:
        return None
    return layout, map_figure(layout, collection, field)

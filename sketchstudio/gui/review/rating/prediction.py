"""A number predicted for every sketch: how well, and whether more ratings would still help."""

from PySide6.QtCore import Signal

from sketchstudio.collection import Collection, Condition
from sketchstudio.figures.scores import GrowthFigure, PredictionFigure
from sketchstudio.gui.plots.export import export_view
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.analysis_view import AnalysisView
from sketchstudio.gui.widgets.controls import Choice, button, text
from sketchstudio.gui.widgets.grid import SketchGrid
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row
from sketchstudio.gui.widgets.result_pages import ResultPages
from sketchstudio.gui.widgets.view import copy_text
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.scores import Prediction, growth_of, predict

_TILE = 170


class PredictionPanel(AnalysisView):
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._check_job = session.job_slot(self)
        self._asked: tuple[str, tuple[Condition, ...]] | None = None
        self.field = Choice("Number to predict", {}, self._start).keep_narrow(16)
        self.sentence, self._notes = text("", "heading", wrap=True), text("", "muted", wrap=True)
        self.dots = FigureView[PredictionFigure](session, "Predicted against given")
        self.growth = FigureView[GrowthFigure](session, "Growth of r")
        self.grid = SketchGrid(session, "The dot's sketch", _TILE)
        self.grid.hint = "Click a dot to see its sketch"
        self.grid.setMinimumHeight(_TILE + 50)
        side = column(text("Would more ratings help?", "heading"), (self.growth, 1), (self.grid, 1))
        headline = panel(column(self.sentence, margin=9), "note")
        results = panel(column(headline, (row((self.dots, 5), (side, 3)), 1), self._notes))
        self.pages = ResultPages(session, "chart-line", results)
        back = button("Back", self.closed.emit, "arrow-left")
        export = button("Export…", lambda: export_view(self.dots, session), "export-variant")
        copy = button("Copy methods", self._copy_methods)
        top = row(back, text("Predict", "heading"), self.field, STRETCH, copy, export)
        self.setLayout(column(top, (self.pages, 1)))
        self.dots.clicked.connect(self._follow_click)

    def follow(self, name: str | None) -> None:
        fields = self.session.fields.values()
        own = (each for each in fields if each.is_users or each.question)
        self.field.offer([each.name for each in own if each.type == "number"])
        self.field.show_value(name)
        self._start()

    def reset(self) -> None:
        self.pages.cancel()
        self._asked = None

    def refresh(self) -> None:
        """Storing the predictions is itself a change, so they are made again only if stale."""
        if self._asked and self._asked[1] != self.session.scope.conditions:
            self._start()
        elif self._asked and (figure := self.dots.figure):
            self._check_job.read(
                lambda c, _: c.results.is_stale(figure.found.provenance),
                lambda is_stale: self._start() if is_stale else None,
            )

    def _start(self) -> None:
        self._check_job.cancel()
        self.dots.show_figure(None)
        self.grid.clear()
        if self.field.value is None:
            self.pages.say("Nothing to learn from", "Rate sketches on a scale, or apply a table.")
            return
        self._asked = name, where = self.field.value, self.session.scope.conditions

        def work(collection: Collection, progress: Progress) -> GrowthFigure:
            found = predict(collection, name, where=where, progress=progress.part(0, 0.8))
            progress.publish(found)
            return GrowthFigure(found, growth_of(found, progress.part(0.8, 1)))

        self.pages.say("Learning…")
        self.pages.run(
            f"Predicting {name}",
            work,
            self.growth.show_figure,
            retry=self._start,
            on_partial=self._show,
            on_error=lambda error: self.pages.say("Nothing is predicted", str(error)),
        )

    def _show(self, found: Prediction) -> None:
        self.sentence.setText(f"{found}.")
        self._notes.setText(found.details)
        self.dots.show_figure(PredictionFigure(found))
        self.growth.show_figure(None)
        self.pages.show_result()
        self.session.refresh()

    def _copy_methods(self) -> None:
        if figure := self.dots.figure:
            copy_text(self.session, figure.found.methods, "the methods")

    def _follow_click(self, x: float, y: float) -> None:
        figure, canvas = self.dots.figure, self.dots.canvas
        if figure and (place := figure.row_at(canvas, canvas.position(x, y))) is not None:
            found, figure.marked = figure.found, place
            caption = f"{found.actual[place]:.3g}, predicted {found.held_out[place]:.3g}"
            self.grid.captions = {int(found.ids[place]): caption}
            self.grid.show_ids(found.ids[[place]])
            self.session.select(self.grid.ids, source=self.grid)
            self.dots.redraw()

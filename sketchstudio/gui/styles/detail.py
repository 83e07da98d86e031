"""Everything about one category's styles."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.traits import Portrait
from sketchstudio.figures.charts import CurveChart
from sketchstudio.figures.styles import (
    ContactSheet,
    OcclusionFigure,
    SilhouettePlot,
    category_map,
    silhouette_against_k,
)
from sketchstudio.gui.plots.export import export_figure, export_view
from sketchstudio.gui.plots.scatter_view import ScatterView
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.styles.row import StyleRow
from sketchstudio.gui.widgets.controls import (
    ElidedLabel,
    button,
    menu_tool,
    set_optional_text,
    text,
)
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.layouts import STRETCH, column, panel, row, scrolling
from sketchstudio.session import Session
from sketchstudio.tasks import styles
from sketchstudio.tasks.classifying import CategoryOcclusion, category_occlusion
from sketchstudio.tasks.styles import CategoryStyles, NamedStyle
from sketchstudio.tasks.training import load_recogniser
from sketchstudio.wording import count

_MAP_HELP = "Drag to lasso. Ctrl and the wheel zoom, a right drag pans, and 0 shows it all."
_UNSTABLE = 0.6


class StyleDetail(QWidget):
    k_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._names_job, self._portraits_job = session.job_slot(self), session.job_slot(self)
        self._session = session
        self.found: CategoryStyles | None = None
        self.rows: list[StyleRow] = []
        self._titles: list[str] = []
        self.title, self.summary = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.notes = text(wrap=True)
        self.chart = FigureView[CurveChart](session, "Silhouette against k")
        self.silhouettes = FigureView[SilhouettePlot](session, "Silhouette of each sketch")
        self.map = ScatterView(session, "Map of the category")
        self.map.wheel_needs_ctrl = True
        self.outliers = SketchStrip(session, "Outliers", 58)
        about_outliers = text("Outliers: too far from the rest to belong to a style", "muted")
        self._outliers = panel(column(about_outliers, self.outliers, spacing=4))
        self._rows = column(spacing=14)
        self.scores = text(role="muted", wrap=True)
        self._plots = panel(column(self.scores, row((self.chart, 1), (self.silhouettes, 1))))
        self._plots.hide()
        self.tuner = button("Number of styles", self._toggle_plots, "chart-line")
        self.tuner.setCheckable(True)
        self.tuner.setToolTip("Show the silhouettes, and choose another number")
        for figure, height in ((self.chart, 230), (self.silhouettes, 230), (self.map, 400)):
            figure.setFixedHeight(height)
        actions = {
            "Tag sketches with their style's name": self.tag,
            "Average occlusion map…": self.explain,
            "Export a contact sheet…": self.export_sheet,
            "Export silhouette against k…": lambda: export_view(self.chart, session),
            "Export the silhouette plot…": lambda: export_view(self.silhouettes, session),
            "Export the map…": lambda: export_view(self.map, session),
        }
        header = row(
            (column(self.title, self.summary, spacing=0), 1),
            self.tuner,
            menu_tool("Tag, explain or export", "dots-vertical", actions),
        )
        with_help = column(self.map, text(_MAP_HELP, "muted", wrap=True))
        parts = (self._plots, self.notes, self._rows, self._outliers, with_help)
        self.scroll_area = scrolling(column(*parts, STRETCH, spacing=12))
        self.setLayout(column(header, (self.scroll_area, 1)))
        self.chart.clicked.connect(lambda x, _: self._choose_k(round(x)))
        self.chart.stepped.connect(lambda step: self.found and self._choose_k(self.found.k + step))
        self.silhouettes.clicked.connect(self._pick_bar)
        for signal in (self.map.picked, self.map.lassoed):
            signal.connect(lambda ids: session.select(ids, source=self.map))
        session.selection_changed.connect(self._show_selection)
        session.closing.connect(self._commit_names)

    def show_styles(self, found: CategoryStyles) -> None:
        set_optional_text(self.notes, " ".join(_notes(found)))
        last, self.found = self.found, found
        if last is None or _identity(last) != _identity(found):
            self._rebuild(found)
        self._names_job.read(lambda c, _: replace(found, collection=c).names(), self._show_names)

    def tag(self) -> None:
        if not any(each.name.text() for each in self.rows):
            self._session.status_message.emit("Name a style first: its name becomes the tag")
        elif found := self.found:
            self._commit_names()
            self._session.edit(
                lambda c: styles.tag_styles(c, found),
                lambda _: self._session.status_message.emit("Tagged the named styles"),
            )

    def export_sheet(self) -> None:
        if found := self.found:
            styles = [NamedStyle(found, number, title) for number, title in enumerate(self._titles)]
            export_figure(self, self._session, ContactSheet(styles))

    def explain(self) -> None:
        if self.found is None:
            return
        category, model, session = self.found.category, self._session.model, self._session
        where = session.scope.conditions

        def show(occlusion: CategoryOcclusion) -> None:
            title = f"What makes a {category}"
            view = FigureView[OcclusionFigure](session, title)
            view.setMinimumSize(460, 400)
            view.show_figure(OcclusionFigure(title, occlusion))
            sample = count(occlusion.sketches, "sketch")
            about = f"Orange is where covering costs Draw's model most, over {sample}."
            if occlusion.in_sample:
                about += f" {occlusion.in_sample} of them are in-sample."
            dialog = Dialog(self, title, (view, 1), text(about, "muted", wrap=True))
            dialog.add_button(button("Export…", lambda: export_view(view, session)))
            dialog.present()

        session.start(
            "Averaging occlusion maps",
            lambda c, p: category_occlusion(c, category, load_recogniser(model), p, where=where),
            show,
        )

    def _toggle_plots(self) -> None:
        self._plots.setVisible(self.tuner.isChecked())
        self.scroll_area.verticalScrollBar().setValue(0)

    def _rebuild(self, found: CategoryStyles) -> None:
        self._commit_names()
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self.rows = [StyleRow(self._session, found, style) for style in range(len(found.clusters))]
        for each in self.rows:
            self._rows.addWidget(each)
        self.title.setText(found.category)
        self.summary.setText(_summary(found))
        self.scores.setText(_scores(found))
        self.outliers.directions = found.by_process
        self.outliers.show_ids(found.outliers)
        self._outliers.setVisible(len(found.outliers) > 0)
        self.chart.show_figure(silhouette_against_k(found))
        for source in (self.map, self.silhouettes):
            self._session.restrict_selection(found.ids, source=source)
        self._plot(found, [None] * found.k)
        self._portraits_job.run(lambda c, _: styles.style_portraits(c, found), self._show_portraits)

    def _plot(self, found: CategoryStyles, names: list[str | None]) -> None:
        self._titles, last = _titles(names), self.map.figure
        self.silhouettes.show_figure(SilhouettePlot(found, self._titles))
        same = last is not None and np.array_equal(np.sort(last.ids), found.ids)
        self.map.show_figure(category_map(found, self._titles), keep_view=same)
        self._show_selection()

    def _choose_k(self, k: int) -> None:
        if self.found and k != self.found.k and 1 <= k <= self.found.styles.max_k:
            self.k_chosen.emit(k)

    def _pick_bar(self, x: float, y: float) -> None:
        if (figure := self.silhouettes.figure) and 0 <= y < len(figure.ids):
            self._session.select(figure.ids[[int(y)]], source=self.silhouettes)

    def _show_selection(self) -> None:
        if self.isVisible() or not len(self._session.selection):
            self.map.show_selection(self._session.selection, self._session.current)

    def _commit_names(self) -> None:
        for each in self.rows:
            each.commit_name()

    def _show_names(self, names: list[str | None]) -> None:
        for each, name in zip(self.rows, names, strict=True):
            each.show_name(name)
        if self.found and _titles(names) != self._titles:
            self._plot(self.found, names)

    def _show_portraits(self, portraits: list[Portrait]) -> None:
        for each, portrait in zip(self.rows, portraits, strict=True):
            each.portray(portrait)


def _identity(found: CategoryStyles) -> tuple[object, ...]:
    return found.key, found.k, found.provenance.stamp


def _titles(names: list[str | None]) -> list[str]:
    return [name or f"style {number}" for number, name in enumerate(names, 1)]


def _summary(found: CategoryStyles) -> str:
    sketches = count(len(found.ids), "sketch")
    parts = [f"{found.headline} in {sketches}" + (" of the scope" if found.is_part else "")]
    if found.k != found.styles.best_k:
        parts.append(f"your choice ({found.styles.best_k} is suggested)")
    return " · ".join(parts)


def _scores(found: CategoryStyles) -> str:
    scores = {"Silhouette": found.silhouette, "Stability": found.stability}
    parts = [f"{name} {score:.2f}." for name, score in scores.items() if score is not None]
    return " ".join([*parts, "Click a k on the left to choose it, or a bar to see its sketch."])


def _notes(found: CategoryStyles) -> list[str]:
    notes = []
    if found.k == found.styles.best_k == 1 and found.styles.max_k > 1:
        notes.append("No split stands out. To see one anyway, set the number of styles.")
    elif found.k > 1 and not found.separate:
        stretches = "two ends" if found.k == 2 else "parts"
        notes.append(f"No clear gap lies between these, so they may be {stretches} of one range.")
    if found.stability is not None and found.stability < _UNSTABLE:
        notes.append("The split is unstable: leaving some sketches out changes it.")
    if found.sampled:
        notes.append(f"Found on a sample of {found.sampled:,}; the rest joined the nearest style.")
    if found.by_process:
        notes.append("A dot and an arrow mark the start. Strokes run from blue to orange.")
    return notes

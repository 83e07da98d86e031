"""Everything about one category's styles."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QWidget

from sketchstudio.analysis.traits import Portrait
from sketchstudio.arrays import Ints, Pixels
from sketchstudio.collection import Collection
from sketchstudio.gui.dialogs import Dialog
from sketchstudio.gui.styles.figures import (
    SHEET_COLUMNS,
    CategoryMap,
    ContactSheet,
    OcclusionFigure,
    SilhouettePlot,
)
from sketchstudio.gui.styles.row import StyleRow
from sketchstudio.gui.theme import series
from sketchstudio.gui.widgets.chart import Chart
from sketchstudio.gui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    menu_tool,
    panel,
    row,
    scrolling,
    text,
)
from sketchstudio.gui.widgets.grid import SketchStrip
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.sketch.ink import ink
from sketchstudio.tasks import styling
from sketchstudio.tasks.explaining import CategoryOcclusion, category_occlusion
from sketchstudio.tasks.library import load_recogniser
from sketchstudio.tasks.styling import CategoryStyles
from sketchstudio.wording import count

_CHANCE = "Grey dashes are what data with no structure scores. A split has to be well above them."


class StyleDetail(QWidget):
    k_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._names_job = session.job_slot(self)
        self._sheet_job = session.job_slot(self)
        self._portraits_job = session.job_slot(self)
        self._countries_job = session.job_slot(self)
        self._session = session
        self.found: CategoryStyles | None = None
        self.rows: list[StyleRow] = []
        self.countries: Table | None = None
        self.title, self.summary = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.chart, self.silhouettes = (
            Chart("Silhouette against k: click to choose", "{:.2f}"),
            SilhouettePlot(),
        )
        self.map = CategoryMap(session)
        self.outliers = SketchStrip(session, "Outliers", 58)
        self._outliers = panel(
            column(
                text("Outliers: too far from the rest to belong to a style", "muted"),
                self.outliers,
                spacing=4,
            )
        )
        self._rows = column(spacing=14)
        self._by_country = column(text("Styles by country", "heading"), spacing=4)
        self._countries = panel(self._by_country)
        for figure, height in ((self.chart, 160), (self.silhouettes, 160), (self.map, 340)):
            figure.setFixedHeight(height)
        actions = {
            "Tag sketches with their style's name": self.tag,
            "Average occlusion map…": self.explain,
            "Export a contact sheet…": self.export_sheet,
            "Export silhouette against k…": lambda: self.chart.export(session),
            "Export the silhouette plot…": lambda: self.silhouettes.export(session),
            "Export the map…": lambda: self.map.export(session),
        }
        header = row(
            (column(self.title, self.summary, spacing=0), 1),
            menu_tool("Tag, explain or export", "dots-vertical", actions),
        )
        plots = row((self.chart, 1), (self.silhouettes, 1))
        self.scroll_area = scrolling(
            column(
                self._rows,
                self._outliers,
                plots,
                text(_CHANCE, "muted", wrap=True),
                self.map,
                text(CategoryMap.HELP, "muted", wrap=True),
                self._countries,
                STRETCH,
                spacing=12,
            )
        )
        self.setLayout(column(header, (self.scroll_area, 1)))
        self.chart.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.chart.picked.connect(self.k_chosen)
        self.silhouettes.picked.connect(
            lambda sketch_id: session.select([sketch_id], source=self.silhouettes)
        )
        session.closing.connect(self._commit_names)

    def show_styles(self, found: CategoryStyles) -> None:
        last, self.found = self.found, found
        same = last and (last.category, last.features, last.k) == (
            found.category,
            found.features,
            found.k,
        )
        if not (last and same and np.array_equal(last.ids, found.ids)):
            self._rebuild(found)
        self._names_job.run(lambda c, _: styling.style_names(c, found), self._show_names)

    def tag(self) -> None:
        if not any(each.name.text() for each in self.rows):
            self._session.status_message.emit("Name a style first: its name becomes the tag")
        elif found := self.found:
            self._commit_names()
            self._session.edit(
                lambda c: styling.tag_styles(c, found),
                lambda _: self._session.status_message.emit("Tagged the named styles"),
            )

    def export_sheet(self) -> None:
        if (found := self.found) is None:
            return
        names = (each.name.text() or f"style {number}" for number, each in enumerate(self.rows, 1))
        titles = [
            f"{found.category}: {name} ({len(ids):,} of {len(found.ids):,})"
            for name, ids in zip(names, found.clusters, strict=True)
        ]

        def inks(collection: Collection, _: Progress) -> list[list[Pixels]]:
            return [
                list(map(ink, collection.sketches(ids[: 2 * SHEET_COLUMNS])))
                for ids in found.clusters
            ]

        def export(styles: list[list[Pixels]]) -> None:
            sheet = ContactSheet(found.category, list(zip(titles, styles, strict=True)))
            sheet.export(self._session, self)

        self._sheet_job.run(inks, export)

    def explain(self) -> None:
        if self.found is None:
            return
        category, model = self.found.category, self._session.model

        def show(occlusion: CategoryOcclusion) -> None:
            figure = OcclusionFigure(category, occlusion)
            sample = count(occlusion.sketches, "sketch")
            about = f"Orange is where covering costs Draw's model most, over {sample}."
            about += f" {occlusion.in_sample} of them are in-sample." * bool(occlusion.in_sample)
            dialog = Dialog(
                self, f"What makes a {category}", (figure, 1), text(about, "muted", wrap=True)
            )
            dialog.add_button(button("Export…", lambda: figure.export(self._session)))
            dialog.present()

        self._session.start(
            "Averaging occlusion maps",
            lambda c, p: category_occlusion(c, category, load_recogniser(model), p),
            show,
        )

    def _rebuild(self, found: CategoryStyles) -> None:
        self._commit_names()
        for old in (*self.rows, *filter(None, [self.countries])):
            old.hide()
            old.deleteLater()
        self.rows, self.countries = [], None
        self._countries.hide()
        for style, ids in enumerate(found.clusters):
            self.rows.append(self._make_row(found, style, ids))
            self._rows.addWidget(self.rows[-1])
        styles = found.styles
        self.title.setText(found.category)
        self.summary.setText(_summary(found))
        self.outliers.show_ids(found.outliers)
        self._outliers.setVisible(len(found.outliers) > 0)
        scores = np.array([styles.silhouette(k) for k in range(1, styles.max_k + 1)], float)
        self.chart.plot(scores, found.k, styles.reference)
        self.silhouettes.plot(found)
        self.map.plot(
            found.ids,
            styles.positions,
            styles.style_of[found.k - 1],
            [series(i) for i in range(found.k)],
        )
        self._portraits_job.run(
            lambda c, _: styling.style_portraits(c, found), self._show_portraits
        )
        self._countries_job.run(
            lambda c, _: styling.styles_by_country(c, found), self._show_countries
        )

    def _make_row(self, found: CategoryStyles, style: int, ids: Ints) -> StyleRow:
        made = StyleRow(self._session, f"Style {style + 1}", series(style), ids, len(found.ids))
        made.named.connect(
            lambda name: self._session.edit(lambda c: styling.name_style(c, found, style, name))
        )
        return made

    def _commit_names(self) -> None:
        for each in self.rows:
            each.commit_name()

    def _show_names(self, names: list[str | None]) -> None:
        for each, name in zip(self.rows, names, strict=True):
            each.show_name(name)

    def _show_portraits(self, portraits: list[Portrait]) -> None:
        for each, portrait in zip(self.rows, portraits, strict=True):
            each.portray(portrait)

    def _show_countries(self, members: dict[str, list[Ints]]) -> None:
        if not members or len(self.rows) == 1:
            return
        columns = [
            Column(f"Style {number}", "{:.0%}".format) for number in range(1, len(self.rows) + 1)
        ]
        table = Table(
            "Styles by country",
            [Column("Country", wide=True), Column("Sketches", "{:,}".format), *columns],
        )
        totals = {country: sum(map(len, styles)) for country, styles in members.items()}
        table.fill(
            [Row(c, (c, totals[c], *(len(ids) / totals[c] for ids in members[c]))) for c in members]
        )
        table.setFixedHeight(min(len(members), 7) * 26 + 40)
        browse = self._session.browse

        def open_cell(index: QModelIndex) -> None:
            country, style = table.rows[index.row()].key, index.column() - 2
            browse(
                members[country][style] if style >= 0 else np.concatenate(members[country]),
                f"From {country}",
            )

        table.clicked.connect(open_cell)
        table.activated.connect(open_cell)
        self.countries = table
        self._by_country.addWidget(table)
        self._countries.show()


def _summary(found: CategoryStyles) -> str:
    parts = [f"{count(found.k, 'style')} in {count(len(found.ids), 'sketch')}"]
    parts += [] if found.silhouette is None else [f"silhouette {found.silhouette:.2f}"]
    parts += [f"your choice; the rule says {found.styles.best_k}"] * (
        found.k != found.styles.best_k
    )
    return " · ".join(parts)

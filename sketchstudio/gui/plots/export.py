"""Exporting a figure from the window: its size and labels, then the file."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.figures.drawing.base import Figure, Millimetres
from sketchstudio.figures.drawing.elements import Labels
from sketchstudio.figures.drawing.page import Inks, Page, load_inks, write_figure_table, write_page
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import Choice, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.session import Session
from sketchstudio.session.jobs import Job
from sketchstudio.tasks.exporting import FIGURE_KINDS, SIDE_LIMITS

_WIDTHS = {"One column": 85, "Two columns": 175}
_LABELS = ("Title", "Horizontal axis", "Vertical axis")
_ABOUT = "On white, as PDF, SVG or PNG at 300 dpi. Save it as CSV for the table behind it."


class FigureExportDialog(Dialog):
    def __init__(self, parent: QWidget, figure: Figure, own: Labels, *, zoomed: bool) -> None:
        """`own` has the labels that can be rewritten, as the figure would have them."""
        width, height = figure.size
        sizes = {"Suggested": figure.size}
        sizes |= {title: (wide, height * wide / width) for title, wide in _WIDTHS.items()}
        if figure.full_size and figure.full_size != figure.size:
            sizes["Large enough to name everything"] = figure.full_size
        self._sizes = sizes
        self.preset = Choice("Size", sizes.keys(), self._apply_preset)
        self.sides = [number(name, 0, *SIDE_LIMITS, " mm") for name in ("Width", "Height")]
        self.part = QCheckBox("Only the part in view")
        self.part.setChecked(zoomed and all(figure.zoomed_axes))
        self._own, self.texts = own, dict[str, TextField]()
        for name, default, written in zip(_LABELS, own, figure.labels, strict=True):
            if default is not None:
                self.texts[name] = field = TextField(name, placeholder="None")
                field.setText(default if written is None else written)
        fields = form({"Size": self.preset, "Width and height": row(*self.sides), **self.texts})
        content = column(fields, self.part, text(_ABOUT, "muted", wrap=True))
        super().__init__(parent, f"Export: {figure.name}", content, action="Export…")
        self.part.setVisible(zoomed)
        self._apply_preset()

    @property
    def chosen_size(self) -> Millimetres:
        return self.sides[0].value(), self.sides[1].value()

    @property
    def labels(self) -> Labels:
        typed = (self.texts[name].text() if name in self.texts else None for name in _LABELS)
        return Labels(*(None if a == b else a for a, b in zip(typed, self._own, strict=True)))

    def _apply_preset(self) -> None:
        for box, side in zip(self.sides, self._sizes[self.preset.value], strict=True):
            box.setValue(round(side))


def export_view(view: FigureView[Any], session: Session) -> None:
    if view.figure:
        export_figure(view.window(), session, view.figure, view.zoomed_view, view.canvas.own_labels)
        view.redraw()
    else:
        session.status_message.emit("There is no figure to export yet")


def export_figure(
    parent: QWidget,
    session: Session,
    figure: Figure,
    part: QRectF | None = None,
    own_labels: Labels | None = None,
) -> None:
    """`part` is the range in view, if the figure is zoomed."""
    dialog = FigureExportDialog(parent, figure, own_labels or Labels(), zoomed=part is not None)
    if not dialog.ask():
        return
    figure.labels = dialog.labels
    size, part = dialog.chosen_size, part if dialog.part.isChecked() else None
    if path := ask_save(parent, "Export the figure", figure.name, FIGURE_KINDS):
        _save(session, figure, path, size, part)


def _save(
    session: Session, figure: Figure, path: Path, size: Millimetres, part: QRectF | None
) -> None:
    if (collection := session.collection) is None:
        return
    if path.suffix.lower() == ".csv":
        session.save_file(path, lambda _: write_figure_table(path, figure, collection))
        return
    page = Page(figure, size, part)

    def write(inks: Inks) -> None:
        rendered = page.render(path.suffix, inks)
        session.save_file(path, lambda _: write_page(path, rendered))

    job = Job("Exporting the figure", write, on_end=page.close)
    session.jobs.start(lambda _: load_inks(collection.sketches, page.wanted), job)

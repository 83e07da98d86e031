"""Exporting a figure from the window: its size and labels, then the file."""

from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from sketchstudio.collection import Collection
from sketchstudio.figures.drawing.base import Figure, Millimetres
from sketchstudio.figures.drawing.elements import Labels
from sketchstudio.figures.drawing.page import Page, write_figure_table
from sketchstudio.figures.drawing.page_worker import render_in_worker
from sketchstudio.gui.plots.view import FigureView
from sketchstudio.gui.widgets.controls import Choice, form, number, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_save
from sketchstudio.gui.widgets.layouts import column, row
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.locations import write_file
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.tasks.exporting import FIGURE_KINDS, SIDE_LIMITS, check_figure_path

_WIDTHS = {"One column": 85, "Two columns": 175}
_LABELS = ("Title", "Horizontal axis", "Vertical axis")
_ABOUT = "On white, as PDF, SVG or PNG at 300 dpi. Save it as CSV for the table behind it."


class FigureExportDialog(Dialog):
    def __init__(self, parent: QWidget, figure: Figure, own: Labels, *, zoomed: bool) -> None:
        """`own` has the labels that can be rewritten, as the figure would have them."""
        width, height = figure.size
        sizes = {"Suggested": figure.size}
        sizes |= {title: (wide, height * wide / width) for title, wide in _WIDTHS.items()}
        if figure.full_size != figure.size:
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
    if (figure := view.figure) is None:
        session.status_message.emit("There is no figure to export yet")
        return
    labels = figure.labels
    export_figure(view.window(), session, figure, view.zoomed_view, view.canvas.own_labels)
    if figure.labels != labels:
        view.redraw()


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
    part = part if dialog.part.isChecked() else None
    # A copy, as the one on screen may change while this is saved.
    page = Page(copy(figure), dialog.chosen_size, part, QApplication.font().toString())
    if path := ask_save(parent, "Export the figure", figure.name, FIGURE_KINDS):
        session.start(
            "Exporting the figure",
            partial(_save, page, path),
            lambda _: session.status_message.emit(f"Saved {path}"),
            must_finish=True,
        )


def _save(page: Page, path: Path, collection: Collection, progress: Progress) -> None:
    check_figure_path(collection, path)
    if path.suffix.lower() == ".csv":
        write_figure_table(path, page.figure, collection)
    else:
        write_file(path, render_in_worker(page, path.suffix, collection.sketches, progress))

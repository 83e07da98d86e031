"""Sketch ▸ Crop: one box for all the selected pictures."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from sketchstudio.arrays import Ints
from sketchstudio.collection import Collection
from sketchstudio.gui.commands import Command, selection_command
from sketchstudio.gui.cropping.box import CropBox
from sketchstudio.gui.widgets.controls import button, text, tool
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.layouts import row
from sketchstudio.progress import Progress
from sketchstudio.session import Session
from sketchstudio.sketch import Crop
from sketchstudio.sketch.pictures.crops import WHOLE
from sketchstudio.tasks.annotating import CropReport, Pages, adjust_crops, pages_of
from sketchstudio.wording import count

_HINT = (
    "Drag a box around the drawing. The arrow keys move its top left corner,"
    " and with Shift its bottom right. The original is kept."
)


def commands(parent: QWidget, session: Session) -> list[Command]:
    loading = session.job_slot(parent)
    session.selection_changed.connect(loading.cancel)

    def start() -> None:
        ids = session.selection
        loading.run(
            lambda collection, progress: pages_of(collection, ids, progress),
            lambda pages: _ask(parent, session, pages),
            title="Opening pictures",
            after_edits=True,
        )

    return [selection_command(session, "crop", "Crop or turn…", start, "Shift+C")]


def _ask(parent: QWidget, session: Session, pages: Pages) -> None:
    box, collection = CropBox(pages.image, pages.box), session.collection
    hint = _HINT
    if pages.overlaid > 1:
        hint = f"{count(pages.overlaid, 'picture')} are shown on top of each other. {hint}"
    title = f"Crop {count(len(pages.ids), 'picture')}"
    top = row((text(hint, role="muted", wrap=True), 1))
    for way, key, turns in (("left", "L", -1), ("right", "R", 1)):
        turner = tool(f"Turn {way} ({key})", f"rotate-{way}", partial(box.turn, turns))
        turner.setShortcut(QKeySequence(key))
        turner.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys stay with the box
        top.addWidget(turner)
    dialog = Dialog(parent, title, top, (box, 1), action="Apply")
    dialog.add_button(button("Whole picture", box.reset))
    dialog.resize(640, 660)
    box.setFocus()
    if dialog.ask() and session.collection is collection and (box.chosen or box.turns):
        _apply(session, pages.ids, box.chosen, box.turns)


def _apply(session: Session, ids: Ints, box: Crop | None, turns: int) -> None:
    def tell(report: CropReport) -> None:
        verb = "Cropped" if box and box != WHOLE else "Turned" if turns else "Uncropped"
        session.status_message.emit(f"{verb} {count(report.cropped, 'picture')}")
        for note in report.notes:
            session.notify(note)

    def work(collection: Collection, progress: Progress) -> CropReport:
        return adjust_crops(collection, ids, box, turns, progress)

    session.edit_with_progress("Cropping", work, tell)

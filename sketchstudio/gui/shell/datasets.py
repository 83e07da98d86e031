"""File › Get: public data sets, each downloaded into a collection of its own."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.gui.commands import Command
from sketchstudio.gui.shell.opening import CollectionOpener
from sketchstudio.gui.widgets.controls import form, number, selectable, text
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.file_dialogs import ask_file
from sketchstudio.gui.widgets.text_field import TextField
from sketchstudio.gui.widgets.tick_list import TickList
from sketchstudio.progress import Progress
from sketchstudio.session import Job, Session
from sketchstudio.tasks import importing
from sketchstudio.wording import count, some_of


class QuickDrawDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self.search = TextField("Find a category", "magnify")
        self.categories = TickList(
            "Categories to get", {n: n for n in importing.quickdraw_categories()}
        )
        self.categories.setMinimumHeight(260)
        self.each = number("Drawings of each category", 200, 1, 400_000)
        self.raw = QCheckBox("With the pen's timing (about eight times the download)")
        self._total = text(role="muted", wrap=True)
        each = form({"Of each category": self.each})
        content = (self.search, (self.categories, 1), each, self.raw, self._total)
        super().__init__(parent, "Get Quick, Draw!", *content, action="Get them")
        self.search.textChanged.connect(self.categories.narrow_to)
        self.follow_controls(self._count)

    def _count(self) -> None:
        chosen = self.categories.ticked
        self.allow(bool(chosen))
        drawings = count(len(chosen) * self.each.value(), "drawing")
        total = f"{drawings} of {some_of(chosen)}, from Google (CC BY 4.0)."
        self._total.setText(total if chosen else "Tick the categories you want.")


def commands(window: QWidget, session: Session, opener: CollectionOpener) -> list[Command]:
    berlin = partial(_get_tu_berlin, window, session, opener)
    return [
        Command("get", "get-tu-berlin", "Get TU-Berlin (50 MB)", berlin),
        Command("get", "get-quickdraw", "Get Quick, Draw!…", lambda: _get_doodles(window, opener)),
    ]


def _get_tu_berlin(window: QWidget, session: Session, opener: CollectionOpener) -> None:
    def take_in(archive: Path) -> None:
        opener.open_named("TU-Berlin", lambda: opener.import_paths([archive]))

    def offer_another_way(error: StudioError) -> None:
        advice = "The download failed. Fetch the file (50 MB) another way, from:"
        addresses = selectable(text("\n".join(importing.TU_BERLIN_ADDRESSES)))
        content = (advice, addresses, text(str(error), "muted", wrap=True))
        agreed = Dialog(window, "Get TU-Berlin", *content, action="Choose the file…").ask()
        if agreed and (archive := ask_file(window, "The TU-Berlin archive", "Zip (*.zip)")):
            take_in(archive)

    job = Job("Getting TU-Berlin", take_in, offer_another_way)
    if not any(other.title == job.title for other in session.jobs.running):
        session.jobs.start(importing.download_tu_berlin, job)


def _get_doodles(window: QWidget, opener: CollectionOpener) -> None:
    if not (dialog := QuickDrawDialog(window)).ask():
        return
    categories, each, raw = dialog.categories.ticked, dialog.each.value(), dialog.raw.isChecked()

    def work(collection: Collection, progress: Progress) -> importing.ImportReport:
        return importing.get_quickdraw(collection, categories, each, raw=raw, progress=progress)

    opener.open_named("Quick, Draw!", lambda: opener.fill("Getting Quick, Draw!", work))

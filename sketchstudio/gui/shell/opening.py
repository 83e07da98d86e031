"""Getting collections and sketches into the window."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import SUFFIX, Collection, Condition, Where
from sketchstudio.errors import FileLostError, StudioError
from sketchstudio.formats import ReadOptions
from sketchstudio.gui.commands import Command
from sketchstudio.gui.settings import add_recent_collection, recent_collections
from sketchstudio.gui.shell.add_dialog import AddDialog
from sketchstudio.gui.shell.import_preview import ImportPreviewDialog
from sketchstudio.gui.shell.import_report import announce_import
from sketchstudio.gui.shell.places import Place, Places, place_in
from sketchstudio.gui.shell.quitting import confirm_loss
from sketchstudio.gui.widgets.dialogs import ask_text
from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_files, ask_folder, ask_save
from sketchstudio.progress import Progress
from sketchstudio.session import Scope, Session
from sketchstudio.session.jobs import Action, Work
from sketchstudio.tasks import importing, workspace
from sketchstudio.tasks.importing import ImportProposal, ImportReport, propose_import
from sketchstudio.tasks.team import Assignment, assignment_in
from sketchstudio.tasks.workspace import continue_in, open_collection, save_as

_RECOUNT_SECONDS = 0.7
_COLLECTIONS = f"Collections (*{SUFFIX});;All files (*)"


class CollectionOpener:
    def __init__(self, window: QWidget, session: Session, places: Places) -> None:
        self._window, self._session, self._places = window, session, places
        self._open_job = session.job_slot(window)
        self._scope_job = session.job_slot(window)
        session.relocated.connect(self._announce_place)
        session.file_lost.connect(self._offer_rescue)

    def commands(self) -> list[Command]:
        return [
            Command("open", "new", "New collection…", self.new_collection, "Ctrl+N"),
            Command("open", "open-folder", "Open a folder…", self.choose_folder, "Ctrl+O"),
            Command(
                "open",
                "open-files",
                "Open a table, zip or files…",
                self.choose_files,
                "Ctrl+Shift+O",
            ),
            Command("open", "open-collection", "Open a collection…", self.choose_collection),
            Command("open", "open-starter", "Open the starter collection", self.open_starter),
            Command("add", "add-folder", "Add a folder…", self.add_folder, "Ctrl+I"),
            Command("add", "add-files", "Add a table, zip or files…", self.add_files),
            Command("save", "save-as", "Save the collection as…", self.save_as, "Ctrl+Shift+S"),
        ]

    def reopen_last(self, *, resumes: bool = True) -> None:
        if last := recent_collections()[:1]:
            self._open_file(last[0], resumes=resumes)
        else:
            self.open_starter()

    def open_starter(self) -> None:
        self._open(_starter)

    def open_named(self, name: str, then: Action) -> None:
        self._open(lambda _: workspace.named_collection(name), then)

    def open_paths(self, paths: Sequence[Path], where: Sequence[Condition] = ()) -> None:
        """A collection opens as it is. Anything else is imported into a collection of its own."""
        if not paths:
            return
        if paths[0].is_file() and (
            paths[0].suffix.lower() == SUFFIX or paths[0] in recent_collections()
        ):
            self._open_file(paths[0], partial(self._browse, where), resumes=not where)
            return

        def open_with(options: ReadOptions | None) -> None:
            self._open(
                lambda progress: workspace.collection_for(paths, progress, options),
                lambda: self.import_paths(paths, options=options, where=where),
            )

        self._ask_how_to_read(paths, open_with, asks_again=False)

    def browse(self, collection: Collection, where: Sequence[Condition]) -> None:
        self._open(lambda _: collection, partial(self._browse, where))

    def choose_collection(self) -> None:
        if path := ask_file(self._window, "Open a collection", _COLLECTIONS):
            self._open_file(path, self._browse)

    def choose_folder(self) -> None:
        if folder := ask_folder(self._window, "Open a folder of sketches"):
            self.open_paths([folder])

    def choose_files(self) -> None:
        self.open_paths(ask_files(self._window, "Open a table, zip or files"))

    def add_folder(self) -> None:
        if folder := ask_folder(self._window, "Add a folder of sketches"):
            self.add([folder])

    def add_files(self) -> None:
        self.add(ask_files(self._window, "Add a table, zip or files"))

    def add(self, paths: Sequence[Path]) -> None:
        if paths and (dialog := AddDialog(self._window, paths, self._session.overview)).ask():
            add_with = partial(self.import_paths, paths, dialog.label, dialog.per_category)
            self._ask_how_to_read(paths, add_with, asks_again=True)

    def new_collection(self) -> None:
        prompt = "Name the new collection. It is saved as you work."
        if title := ask_text(self._window, "New collection", prompt):
            self._open(
                lambda _: workspace.new_collection(title),
                lambda: self._session.command_requested.emit("view-draw"),
            )

    def save_as(self) -> None:
        session, title = self._session, "Save the collection as"
        stem = session.collection and session.collection.path.stem
        if stem and (path := ask_save(self._window, title, stem, {SUFFIX: "Collection"})):
            session.closing.emit()
            if session.jobs.has_long_jobs:
                news = f"{path.name} will be saved when the running work has ended."
                session.notify(news, holds=lambda: session.jobs.has_long_jobs)
            session.relocate("Saving the collection", partial(save_as, path), self._offer_again)

    def locate(self) -> None:
        if path := ask_file(self._window, "Where is the collection now?", _COLLECTIONS):
            self._session.relocate("Opening", partial(continue_in, path), self._offer_again)

    def import_paths(
        self,
        paths: Sequence[Path],
        label: str | None = None,
        per_category: int | None = None,
        options: ReadOptions | None = None,
        where: Sequence[Condition] = (),
    ) -> None:
        chosen = vars(options) if options else {}

        def work(collection: Collection, progress: Progress) -> ImportReport:
            return importing.import_sources(
                collection, paths, **chosen, label=label, first=per_category, progress=progress
            )

        self.fill("Importing", work, where)

    def fill(self, title: str, work: Work[ImportReport], where: Sequence[Condition] = ()) -> None:
        counted = 0.0

        def done(report: ImportReport) -> None:
            announce_import(self._window, self._session, report)
            self._narrow(where)  # only now are its fields there

        def arrived(report: ImportReport) -> None:
            nonlocal counted
            # Counting takes longer as the collection grows, so it is done less often.
            pause = _RECOUNT_SECONDS + report.added / 200_000
            if report.added and time.monotonic() - counted > pause:
                counted = time.monotonic()
                self._session.refresh()

        self._browse()
        self._session.start(title, work, done, on_partial=arrived, on_end=self._session.refresh)
        self._session.refresh()  # an empty Browse now says that sketches are coming

    def _ask_how_to_read(
        self, paths: Sequence[Path], then: Callable[[ReadOptions | None], object], asks_again: bool
    ) -> None:
        """Tables and structured names get a preview. Nothing is opened until it is accepted."""

        def ask(question: ImportProposal | None) -> None:
            if question is None or (question.is_answered and not asks_again):
                then(question.options if question else None)
                return
            dialog = ImportPreviewDialog(self._window, self._session, paths, question)
            if dialog.ask():
                then(dialog.options)
            elif self._session.collection is None:
                self.reopen_last()

        self._open_job.compute(partial(propose_import, paths), ask, title="Opening")

    def _open(
        self,
        opener: Callable[[Progress], Collection],
        then: Callable[[], object] | None = None,
        *,
        resumes: bool = False,
    ) -> None:
        """If it `resumes`, the view and the scope come back too, and not only the question."""
        stored = self._places.stored()

        def work(progress: Progress) -> tuple[Collection, Place | None, Assignment | None]:
            collection = opener(progress)
            return collection, place_in(collection, stored), assignment_in(collection)

        def opened(found: tuple[Collection, Place | None, Assignment | None]) -> None:
            collection, place, assignment = found
            losses = list(self._session.at_risk.values())
            if losses and not confirm_loss(self._window, losses, "Open anyway"):
                collection.close()
                return
            add_recent_collection(collection.path)
            self._session.open(collection)
            if then:
                then()
            if assignment:
                self._session.rating_requested.emit(*assignment)
            elif place:
                self._places.go_to(place, question_only=not resumes)

        def failed(error: StudioError) -> None:
            self._session.notify(str(error), alert=True)
            if self._session.collection is None and opener is not _starter:
                self.open_starter()

        self._open_job.compute(work, opened, title="Opening", on_error=failed)

    def _offer_rescue(self, error: StudioError) -> None:
        actions: dict[str, Action] = {"Locate it…": self.locate, "Save a copy…": self.save_as}
        if isinstance(error, FileLostError) and error.replaced:
            actions["Open the new file"] = lambda: self._open_file(error.path)
        self._session.notify(
            str(error), actions, alert=True, holds=lambda: self._session.file_is_lost
        )

    def _offer_again(self, error: StudioError) -> None:
        if self._session.file_is_lost:
            self._offer_rescue(error)
        else:
            self._session.notify(str(error), alert=True)

    def _open_file(self, path: Path, then: Action | None = None, *, resumes: bool = True) -> None:
        self._open(partial(open_collection, path), then, resumes=resumes)

    def _announce_place(self) -> None:
        if collection := self._session.collection:
            add_recent_collection(collection.path)
            self._session.notify(f"The collection is now {collection.path}. Edits are saved there.")

    def _browse(self, where: Sequence[Condition] = ()) -> None:
        self._session.command_requested.emit("view-browse")
        self._narrow(where)

    def _narrow(self, where: Sequence[Condition]) -> None:
        """Set a scope that was typed elsewhere, with its fields spelled as the collection does."""

        def checked(collection: Collection, _: Progress) -> Scope:
            named = collection.fields().named
            scope = [
                Where(named(each.field).name, each.operator, *each.values)
                if isinstance(each, Where)
                else each
                for each in where
            ]
            collection.count(scope)
            return Scope(tuple(scope))

        if where:
            self._scope_job.read(checked, self._session.set_scope)


def _starter(_: Progress) -> Collection:
    return workspace.starter_collection()

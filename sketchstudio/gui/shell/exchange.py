"""Annotations in from a table, and sketches out to other programs."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import INCLUDED, Among, Collection
from sketchstudio.gui import dialogs
from sketchstudio.gui.commands import Command
from sketchstudio.gui.shell.forms import EXPORT_KINDS, ExportDialog
from sketchstudio.locations import safe_name
from sketchstudio.progress import Progress
from sketchstudio.session import Scope, Session
from sketchstudio.tasks.annotating import AnnotateReport, annotate
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.files import TABLE_SUFFIXES
from sketchstudio.wording import count


def commands(window: QWidget, session: Session) -> list[Command]:
    return [
        Command("add", "annotate", "Apply a table…", lambda: apply_table(window, session)),
        Command("save", "export", "Export…", lambda: export_sketches(window, session), "Ctrl+E"),
    ]


def export_sketches(window: QWidget, session: Session) -> None:
    if session.collection is None:
        return
    selection, scope = session.selection, session.scope
    scopes = {"all": f"All {count(session.overview.sketches, 'sketch')}"}
    if scope.conditions:
        scopes = {"scope": "Those that pass the filters"} | scopes
    if 0 < len(selection) < session.overview.sketches:
        scopes["selected"] = f"The {len(selection):,} selected"
    dialog = ExportDialog(window, scopes)
    if len(session.selection) > 1:
        dialog.scope.show_value("selected")
    if not dialog.ask():
        return
    which, suffix = dialog.scope.value, dialog.kind.value
    as_png = dialog.images.value == "png"
    chosen = {"all": Scope(), "scope": scope, "selected": Scope((Among(selection),))}[which]
    if dialog.clean.isChecked():
        chosen = chosen.replacing(None, INCLUDED)
    if (target := _ask_target(window, session.collection.path.stem, suffix)) is None:
        return

    def work(collection: Collection, progress: Progress) -> int:
        is_sorted = chosen.order or chosen.descending
        where = [Among(chosen.ids(collection))] if is_sorted else chosen.conditions
        return export(collection, target, where, as_png=as_png, progress=progress)

    session.start(
        "Exporting",
        work,
        lambda n: session.notify(f"Wrote {count(n, 'sketch')} to {target}"),
        must_finish=True,
    )


def apply_table(window: QWidget, session: Session, table: Path | None = None) -> None:
    kinds = f"Tables (*{' *'.join(TABLE_SUFFIXES)});;All files (*)"
    if (path := table or dialogs.ask_file(window, "A table to apply", kinds)) is None:
        return

    def report(result: AnnotateReport) -> None:
        message = f"{path.name}: {result}."
        if result.changed:
            message += " Undo reverses it."
        if result.problems:
            message += f" {count(len(result.problems), 'row')} could not be applied."
        details = "\n".join([*result.notes, *result.problems])
        actions = {"Details": lambda: dialogs.show_text(window, path.name, details)}
        session.notify(
            "\n".join([message, *result.notes[:3]]), actions, alert=bool(result.problems)
        )

    session.edit_with_progress(
        "Applying the table", lambda c, p: annotate(c, path, progress=p), report
    )


def _ask_target(window: QWidget, stem: str, suffix: str) -> Path | None:
    if suffix:
        return dialogs.ask_save(
            window, "Export", stem, {suffix: EXPORT_KINDS[suffix].split(" (")[0]}
        )
    folder = dialogs.ask_folder(window, "Where to put the export")
    if folder is None or not any(folder.iterdir()):
        return folder
    names = (folder / f"{safe_name(stem)} export {number}" for number in range(1, 10_000))
    return next(name for name in names if not name.exists())

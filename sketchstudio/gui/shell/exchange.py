"""Fields in from a table, and sketches out to other programs."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sketchstudio.collection import Among, Condition
from sketchstudio.formats.tables import TABLE_SUFFIXES, WRITTEN_SUFFIXES
from sketchstudio.gui.commands import Command
from sketchstudio.gui.shell.exchange_forms import EXPORT_KINDS, RATINGS, ExportDialog
from sketchstudio.gui.shell.table_dialog import TableDialog
from sketchstudio.gui.widgets.dialogs import show_text
from sketchstudio.gui.widgets.file_dialogs import ask_file, ask_folder, ask_save
from sketchstudio.locations import safe_name
from sketchstudio.session import Session
from sketchstudio.tasks.annotating import AnnotateReport, annotate
from sketchstudio.tasks.exporting import export
from sketchstudio.wording import count

_TABLES = f"Tables ({' '.join('*' + suffix for suffix in TABLE_SUFFIXES)});;All files (*)"


def commands(window: QWidget, session: Session) -> list[Command]:
    return [
        Command("add", "annotate", "Apply a table…", lambda: apply_table(window, session)),
        Command("save", "export", "Export…", lambda: export_sketches(window, session), "Ctrl+E"),
    ]


def export_sketches(window: QWidget, session: Session) -> None:
    if session.collection is None:
        return
    selection, scope = session.selection, session.scope.conditions
    choices: dict[str, tuple[Condition, ...]] = {}
    if scope:
        choices["Those that pass the filters"] = scope
    choices[f"All {count(session.overview.sketches, 'sketch')}"] = ()
    if 0 < len(selection) < session.overview.sketches:
        selected = {f"The {len(selection):,} selected": (Among(selection),)}
        choices = selected | choices if len(selection) > 1 else choices | selected
    dialog = ExportDialog(window, session, list(choices))
    if not dialog.ask():
        return
    where, options = choices[dialog.which.value], dialog.options
    if target := _ask_target(window, session.collection.path.stem, dialog.suffix):
        session.start(
            "Exporting",
            lambda c, progress: export(c, target, where, **options, progress=progress),
            lambda done: session.notify(" ".join([done.method, *done.notes])),
            must_finish=True,
        )


def apply_table(
    window: QWidget, session: Session, table: Path | None = None, *, ratings: bool = False
) -> None:
    path = table or ask_file(window, "A table with a row for each sketch", _TABLES)
    if path is None or not (dialog := TableDialog(window, session, path, ratings)).ask():
        return
    options = dialog.options

    def report(result: AnnotateReport) -> None:
        message = f"{path.name}: {result}." + (" Undo reverses it." if result.changed else "")
        if result.problems:
            message += f" {count(len(result.problems), 'row')} could not be applied."
        details = "\n".join(result.notes)
        session.notify(
            message,
            {"Details": lambda: show_text(window, path.name, details, str(result))},
            alert=bool(result.problems),
            holds=partial(session.can_undo, edit) if result.changed else None,
        )

    edit = session.edit_with_progress(
        "Applying the table",
        lambda c, progress: annotate(c, path, **options, progress=progress),
        report,
    )


def _ask_target(window: QWidget, stem: str, suffix: str) -> Path | None:
    if suffix == RATINGS:
        return ask_save(window, "Export", f"{stem} ratings", {".csv": "CSV"})
    if suffix:
        alike = [suffix, *WRITTEN_SUFFIXES] if suffix in WRITTEN_SUFFIXES else [suffix]
        return ask_save(window, "Export", stem, {each: EXPORT_KINDS[each] for each in alike})
    folder = ask_folder(window, "Where to put the export")
    if folder is None or not any(folder.iterdir()):
        return folder
    names = (folder / f"{safe_name(stem)} export {number}" for number in range(1, 10_000))
    return next(name for name in names if not name.exists())

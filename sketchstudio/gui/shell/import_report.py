"""Telling the user how an import went."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from sketchstudio.formats import Notice
from sketchstudio.gui.widgets.controls import button
from sketchstudio.gui.widgets.dialogs import Dialog
from sketchstudio.gui.widgets.table import Column, Row, Table
from sketchstudio.session import Session
from sketchstudio.tasks.importing import ImportReport


def announce_import(window: QWidget, session: Session, report: ImportReport) -> None:
    notices: dict[str, Sequence[Notice]] = {
        "Unreadable": report.problems,
        "Skipped": report.skipped_files,
        "Note": report.remarks,
    }
    rows = [
        Row(notice, (notice.name, outcome, notice.reason))
        for outcome, alike in notices.items()
        for notice in alike
    ]
    is_alert, news = bool(report.unreadable), " ".join([f"{report}.", *report.proposed])
    if report.proposed and not rows:
        session.notify(news)
    elif not rows or not (report.added or is_alert):  # opening it again says nothing new
        session.status_message.emit(str(report))
    elif len(rows) == 1:
        session.notify(f"{news} {rows[0].key}", alert=is_alert)
    else:
        title = "Unreadable files" if len(rows) == len(report.problems) else "Import details"
        offer = "Show them" if report.unreadable or report.skipped else "Show notes"
        actions = {offer: lambda: _list(window, session, title, rows)}
        session.notify(news, actions, alert=is_alert)


def _list(window: QWidget, session: Session, title: str, rows: list[Row]) -> None:
    table = Table(title, [Column("File"), Column("Outcome"), Column("Reason", wide=True)])
    table.fill(rows)
    table.setMinimumSize(900, 320)
    dialog = Dialog(window, title, (table, 1))
    dialog.add_button(button("Export…", lambda: table.export(session)))
    dialog.present()

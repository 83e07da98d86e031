"""Annotations in from a table, and sketches out to other programs."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sketchstudio.collection import Collection, Query
from sketchstudio.gui import dialogs
from sketchstudio.gui.shell.forms import EXPORT_KINDS, ExportDialog
from sketchstudio.locations import safe_name
from sketchstudio.progress import Progress
from sketchstudio.tasks.annotating import AnnotateReport, annotate
from sketchstudio.tasks.exporting import export
from sketchstudio.wording import count

if TYPE_CHECKING:
    from sketchstudio.gui.window import Window


def export_sketches(window: "Window") -> None:
    workspace = window.workspace
    if workspace.collection is None:
        return
    scopes = {"all": f"All {count(workspace.overview.sketches, 'sketch')}"}
    subsets = {"selected": workspace.selection, "shown in Browse": window.browse.grid.ids}
    scopes |= {
        name: f"The {len(ids):,} {name}"
        for name, ids in subsets.items()
        if 0 < len(ids) < workspace.overview.sketches
    }
    dialog = ExportDialog(window, scopes)
    if len(workspace.selection) > 1:
        dialog.scope.show_value("selected")
    if not dialog.ask():
        return
    subset, suffix = subsets.get(dialog.scope.value), dialog.kind.value
    query, as_png = (
        Query(states=("included",) * dialog.clean.isChecked()),
        dialog.images.value == "png",
    )
    if (target := _ask_target(window, workspace.collection.path.stem, suffix)) is None:
        return

    def work(collection: Collection, progress: Progress) -> int:
        ids = collection.ids(query)
        chosen = ids if subset is None else subset[np.isin(subset, ids)]
        return export(collection, target, chosen, as_png=as_png, progress=progress)

    workspace.start(
        "Exporting",
        work,
        lambda n: window.banner.announce(f"Wrote {count(n, 'sketch')} to {target}"),
    )


def apply_table(window: "Window", table: Path | None = None) -> None:
    kinds = "Tables (*.csv *.tsv *.txt);;All files (*)"
    if (
        path := table or dialogs.ask_file(window, "A table of labels, tags and notes", kinds)
    ) is None:
        return

    def report(result: AnnotateReport) -> None:
        message = f"Annotated {count(result.matched, 'sketch')} from {path.name}."
        if not result.problems:
            window.banner.announce(f"{message} Undo reverses it.")
            return
        message += f" {count(len(result.problems), 'row')} matched no sketch."
        lines = "\n".join(result.problems)
        window.banner.announce(
            message,
            "Show them",
            lambda: dialogs.show_text(window, "Unknown names", lines),
            alert=True,
        )

    window.workspace.edit(lambda collection: annotate(collection, path), report)


def _ask_target(window: "Window", stem: str, suffix: str) -> Path | None:
    if suffix:
        return dialogs.ask_save(
            window, "Export", stem, {suffix: EXPORT_KINDS[suffix].split(" (")[0]}
        )
    folder = dialogs.ask_folder(window, "Where to put the export")
    if folder is None or not any(folder.iterdir()):
        return folder
    names = (folder / f"{safe_name(stem)} export {number}" for number in range(1, 10_000))
    return next(name for name in names if not name.exists())

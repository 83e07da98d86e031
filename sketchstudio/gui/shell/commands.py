"""Every command, once. Menus, shortcuts, the palette and the shortcut sheet are made from this."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from sketchstudio.gui.shell import about, exchange, palette

if TYPE_CHECKING:
    from sketchstudio.gui.window import Window


class Command(NamedTuple):
    name: str
    title: str
    run: Callable[["Window"], object]
    keys: str = ""
    """Shortcuts, with spaces between."""
    view: str | None = None
    """The view to show first."""
    needs: str | None = None
    """`selection`, or `subject` for anything in the inspector, or `canvas` for the Draw view."""


SEPARATOR = None
MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("new", "New collection…", lambda w: w.opening.new_collection(), "Ctrl+N"),
        Command("open-folder", "Open a folder…", lambda w: w.opening.choose_folder(), "Ctrl+O"),
        Command(
            "open-files", "Open a zip or files…", lambda w: w.opening.choose_files(), "Ctrl+Shift+O"
        ),
        Command("open-collection", "Open a collection…", lambda w: w.opening.choose_collection()),
        Command("open-starter", "Open the starter collection", lambda w: w.opening.open_starter()),
        SEPARATOR,
        Command("get-tu-berlin", "Get TU-Berlin (50 MB)", lambda w: w.opening.get_tu_berlin()),
        Command("get-quickdraw", "Get Quick, Draw!…", lambda w: w.opening.get_quickdraw()),
        SEPARATOR,
        Command("add-folder", "Add a folder…", lambda w: w.opening.add_folder(), "Ctrl+I"),
        Command("add-files", "Add a zip or files…", lambda w: w.opening.add_files()),
        Command("annotate", "Apply a label table…", exchange.apply_table),
        SEPARATOR,
        Command("export", "Export…", exchange.export_sketches, "Ctrl+E"),
        Command(
            "save-as", "Save the collection as…", lambda w: w.opening.save_as(), "Ctrl+Shift+S"
        ),
        SEPARATOR,
        Command("quit", "Quit", lambda w: w.close(), "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "Undo", lambda w: w.history.undo(), "Ctrl+Z"),
        Command("redo", "Redo", lambda w: w.history.redo(), "Ctrl+Shift+Z Ctrl+Y"),
        SEPARATOR,
        Command("paste", "Paste into Draw", lambda w: w.draw.paste(), "Ctrl+V", "draw"),
        Command("erase", "Eraser", lambda w: w.draw.eraser.toggle(), "E", needs="canvas"),
        Command("clear", "Clear the canvas", lambda w: w.draw.clear(), "C", needs="canvas"),
        Command(
            "add-drawing",
            "Add the drawing to the collection",
            lambda w: w.draw.add_to_collection(),
            "Ctrl+Return",
            needs="canvas",
        ),
        Command(
            "save-drawing", "Save the drawing…", lambda w: w.draw.save(), "Ctrl+S", needs="canvas"
        ),
        SEPARATOR,
        Command(
            "restore",
            "Restore removed sketches",
            lambda w: w.workspace.edit(lambda c: c.edit.restore_removed()),
            view="browse",
        ),
        Command(
            "add-category", "Add a category…", lambda w: w.browse.categories.add(), view="browse"
        ),
        Command(
            "rename-category",
            "Rename the category…",
            lambda w: w.browse.categories.rename(),
            "F2",
            "browse",
        ),
        Command(
            "merge-categories",
            "Merge categories…",
            lambda w: w.browse.categories.merge(),
            view="browse",
        ),
        Command(
            "delete-category",
            "Delete the category",
            lambda w: w.browse.categories.delete(),
            view="browse",
        ),
    ],
    "&Sketch": [
        Command("label", "Label", lambda w: w.edit_field("label"), "L", needs="selection"),
        Command("tags", "Tags", lambda w: w.edit_field("tags"), "T", needs="selection"),
        Command("note", "Note", lambda w: w.edit_field("note"), "N", needs="selection"),
        Command(
            "exclude",
            "Exclude or include",
            lambda w: w.inspector.fields.toggle_excluded(),
            "X",
            needs="selection",
        ),
        Command(
            "revert",
            "Revert to the imported label",
            lambda w: w.inspector.fields.revert(),
            needs="selection",
        ),
        Command(
            "remove",
            "Remove from the collection",
            lambda w: w.inspector.fields.remove(),
            "Del",
            needs="selection",
        ),
        SEPARATOR,
        Command("replay", "Replay", lambda w: w.inspector.replay(), "P", needs="subject"),
        Command(
            "step-back",
            "Back a stroke",
            lambda w: w.inspector.player.step(-1),
            ",",
            needs="subject",
        ),
        Command(
            "step-forward",
            "Forward a stroke",
            lambda w: w.inspector.player.step(1),
            ".",
            needs="subject",
        ),
        Command(
            "pick-stroke",
            "Pick the stroke reached",
            lambda w: w.inspector.pick_stroke(),
            "K",
            needs="subject",
        ),
        Command(
            "similar", "Find similar", lambda w: w.inspector.find_similar(), "S", needs="subject"
        ),
        Command(
            "save-sketch", "Save as GIF, SVG or PNG…", lambda w: w.inspector.save(), needs="subject"
        ),
    ],
    "&Analyse": [
        Command("compare", "Compare models", lambda w: w.models.compare(), view="models"),
        Command("train", "Train a model…", lambda w: w.models.train(), "Ctrl+T"),
        Command(
            "cluster-all", "Cluster all categories", lambda w: w.styles.all.click(), view="styles"
        ),
        Command(
            "queue",
            "Label the unlabelled",
            lambda w: w.review.tabs.setCurrentIndex(0),
            view="review",
        ),
        Command("audit", "Run the audit", lambda w: w.review.run_audit(), view="review"),
        Command("words", "Search by words…", lambda w: w.browse.search_by_words(), "Ctrl+Shift+F"),
    ],
    "&View": [
        Command("search", "Search", lambda w: w.browse.search.setFocus(), "Ctrl+F", "browse"),
        Command("map", "Map", lambda w: w.browse.show_map.toggle(), "Ctrl+M", "browse"),
        Command(
            "zoom-in",
            "Larger thumbnails",
            lambda w: w.browse.grid.zoom_requested.emit(1),
            "Ctrl++ Ctrl+=",
        ),
        Command(
            "zoom-out",
            "Smaller thumbnails",
            lambda w: w.browse.grid.zoom_requested.emit(-1),
            "Ctrl+-",
        ),
        Command(
            "inspector", "Inspector", lambda w: w.inspector.setVisible(w.inspector.isHidden()), "F9"
        ),
        SEPARATOR,
        Command("theme-system", "System theme", lambda w: w.use_theme("system")),
        Command("theme-light", "Light theme", lambda w: w.use_theme("light")),
        Command("theme-dark", "Dark theme", lambda w: w.use_theme("dark")),
    ],
    "&Help": [
        Command("palette", "Command palette…", palette.show_palette, "Ctrl+K Ctrl+Shift+P"),
        Command("shortcuts", "Keyboard shortcuts", palette.show_shortcuts, "F1"),
        Command("storage", "Storage and cache…", about.show_storage),
        Command("about", "About Sketch Studio", about.show_about),
    ],
}

"""How long each analysis takes through the window, and its longest pause. Needs a display.

It opens the children's study, or as many doodles as its argument says, in an empty profile. The
first step that needs a set of features computes them.
"""

from argparse import ArgumentParser
from collections.abc import Callable

from harness import empty_profile, public_data, scratch_collection
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from window_watch import watch

import sketchstudio as ss
from sketchstudio.gui.application import open_window
from sketchstudio.gui.window import Window
from sketchstudio.tasks.comparing import Design, SavedComparison
from sketchstudio.workers import stop_workers

DOODLE_CATEGORIES = 345


def timed(window: Window, title: str, action: Callable[[], object]) -> None:
    """From the action until every job has ended and the result is painted."""
    actions, quiet_turns = [action], 0

    def is_settled() -> bool:
        nonlocal quiet_turns
        quiet_turns = 0 if window.session.jobs.running else quiet_turns + 1
        return quiet_turns > 2

    print(f"{title}: {watch(is_settled, lambda: actions and actions.pop()())}", flush=True)


def edit(window: Window, change: Callable[[ss.Collection], object]) -> None:
    window.session.edit(change)
    watch(lambda: not window.session.jobs.running)


def open_review(window: Window, tab: str) -> None:
    window.review.tabs.setCurrentWidget(window.review.pages[tab])
    window.show_view("review")


def compare(window: Window) -> None:
    def ask(measure: str, by: str) -> None:
        window.compare.ask(SavedComparison(Design(measure, by)))
        window.show_view("compare")

    timed(window, "Compare, ink area by age", lambda: ask("ink_area", "age"))
    timed(window, "Compare, ink area by label", lambda: ask("ink_area", "label"))
    timed(window, "Compare, recognisability by age", lambda: ask("recognisability", "age"))


def similarity(window: Window) -> None:
    def accept_dialog() -> None:
        if dialog := QApplication.activeModalWidget():
            dialog.accept()

    answering = QTimer(interval=10)
    answering.timeout.connect(accept_dialog)
    answering.start()
    timed(window, "Similarity of each sketch", window.commands["similarity"].trigger)
    timed(
        window, "Similarity between groups", lambda: window.compare.answer.tabs.setCurrentIndex(3)
    )


def prediction(window: Window) -> None:
    timed(window, "Predicting age", window.commands["predict"].trigger)
    window.review.pages["Rate"].go_home()


def models(window: Window) -> None:
    timed(window, "Models, the paper's six", window.commands["compare"].trigger)
    tabs = window.models.tabs
    for index in range(1, tabs.count()):
        timed(window, f"Models, {tabs.tabText(index)}", lambda i=index: tabs.setCurrentIndex(i))


def styles(window: Window) -> None:
    timed(window, "Styles, the first category", lambda: window.show_view("styles"))
    timed(window, "Styles, every category", window.commands["cluster-all"].trigger)


def the_map(window: Window) -> None:
    timed(window, "Browse", window.commands["map"].trigger)
    timed(window, "Making the map", window.browse.map.make)
    window.commands["map"].trigger()


def audit(window: Window) -> None:
    timed(window, "Audit, the first page", window.commands["audit"].trigger)
    timed(window, "Audit, an answer", window.review.audit.accept)


def rate(window: Window) -> None:
    page = window.review.pages["Rate"]
    edit(window, lambda c: ss.ask(c, "neat", scale=(1, 5)))
    open_review(window, "Rate")
    timed(window, "Rate, the first sketch", lambda: page.rate(page.field, "Ann"))
    timed(window, "Rate, an answer", lambda: page.answering.choose(0))
    page.go_home()


def parts(window: Window) -> None:
    panel = window.review.parts
    timed(window, "Parts, the first drawing", lambda: open_review(window, "Parts"))
    panel.list.added.emit(["first", "rest"])
    first, *rest = panel.canvas.names
    panel.canvas.painted.emit([first])
    panel.choose(1)
    timed(window, "Parts, naming strokes", lambda: panel.canvas.painted.emit(rest or [first]))
    timed(window, "Parts, the next drawing with suggestions", panel.accept)
    timed(window, "Parts, an answer", panel.accept)


def label(window: Window) -> None:
    """With one label in seven kept, which falls on every category."""
    labelling = window.review.labelling
    window.show_view("draw")
    edit(window, lambda c: c.edit.label([i for i in c.ids().tolist() if i % 7], None))
    timed(window, "Label, the first page", lambda: open_review(window, "Label"))
    timed(window, "Label, an answer", labelling.pages.accept)


STEPS = {
    each.__name__.removeprefix("the_"): each
    for each in (
        compare,
        similarity,
        prediction,
        models,
        styles,
        the_map,
        audit,
        rate,
        parts,
        label,
    )
}


def fill(collection: ss.Collection, doodles: int | None) -> None:
    """Doodles get their number of strokes, up to ten, as an age."""
    folder = public_data.data_folder()
    if doodles is None:
        ss.import_sources(collection, folder / "studies/children/drawings.csv")
        return
    each = round(doodles / DOODLE_CATEGORIES)
    ss.import_sources(collection, folder / "quickdraw-simplified.zip", first=each)
    table = ss.table(collection)
    ss.annotate(collection, table[["name"]].assign(age=table.strokes.clip(upper=10)))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("doodles", type=int, nargs="?", help="such as 20000")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS))
    options, application = parser.parse_args(), QApplication([])
    with empty_profile(), scratch_collection() as collection:
        fill(collection, options.doodles)
        window = open_window([collection.path])
        window.resize(1920, 1080)
        timed(window, f"Opening {collection.count():,} sketches", lambda: None)
        for name in options.steps:
            STEPS[name](window)
        window.close()
    stop_workers()
    application.quit()


if __name__ == "__main__":
    main()

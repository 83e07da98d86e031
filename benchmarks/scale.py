"""Importing up to 1.3 million drawings, then browsing them. Needs a display and 1 GB of disk."""

import random
import subprocess
import sys
import tempfile
import zipfile
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import orjson
import pandas  # noqa: F401 - or the table's time would include loading it
from harness import peak_memory, public_data, seconds
from PySide6.QtWidgets import QApplication
from window_watch import scroll, start_up, until_idle

from sketchstudio import Collection, Search, Where, table
from sketchstudio.gui.application import open_window
from sketchstudio.gui.browse.categories import EVERYTHING, Group
from sketchstudio.session import Scope


def write_drawings(path: Path, times: float) -> int:
    """The real drawings, thinned out or repeated under new ids, with five fields."""
    with zipfile.ZipFile(public_data.data_folder() / "quickdraw-simplified.zip") as archive:
        lines = [
            line for name in archive.namelist() for line in archive.read(name).splitlines(True)
        ]
    lines, copies, rng = lines[:: max(round(1 / times), 1)], max(int(times), 1), random.Random(0)
    with path.open("wb") as file:
        for copy in range(1, copies + 1):
            for line in lines:
                renamed = line.replace(b'"key_id":"', b'"key_id":"%d' % copy)
                file.write(orjson.dumps(made_up_fields(rng))[:-1] + b"," + renamed[1:])
    return len(lines) * copies


def made_up_fields(rng: random.Random) -> dict[str, object]:
    moment = datetime(2017, 1, 1) + timedelta(seconds=rng.uniform(0, 7e6))
    return {
        "site": rng.choice(["north", "south", "east", "west"]),
        "participant": f"{rng.randrange(50_000):06}",
        "age": rng.randrange(3, 80),
        "finished": rng.random() < 0.9,
        "drawn": f"{moment} UTC",
    }


def time_import(source: Path, collection: Path) -> str:
    command = [sys.executable, "-m", "sketchstudio", "import", source, "--into", collection]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as program,
        peak_memory(program.pid) as megabytes,
    ):
        return f"{seconds(program.wait):.1f} s, {megabytes():.0f} MB with workers"


def browse(path: Path) -> None:
    application = QApplication([])
    with peak_memory() as megabytes:
        window = open_window([path])
        until_idle(window)
        view, session = window.browse, window.session
        print(f"scrolling the grid: {scroll(window)}")
        view.sketches.as_table.setChecked(True)
        print(f"scrolling the table: {scroll(window)}")
        view.sketches.as_table.setChecked(False)

        def open_filter(name: str) -> None:
            if popup := QApplication.activePopupWidget():
                popup.close()
            window.scope_bar.filter_by(name)

        own = [name for name, field in session.fields.items() if field.is_users]
        actions = {
            "one category": lambda: view.categories.choose(Group("cat")),
            "all again": lambda: view.categories.choose(EVERYTHING),
            "select all": view.grid.select_all,
            "select none": session.clear_selection,
            "filter by age": lambda: session.set_scope(Scope((Where("age", ">=", 6),))),
            "search": lambda: session.set_scope(Scope((Search("house"),))),
            **{f"sort by {n}": partial(session.set_scope, Scope(order=n)) for n in own},
            "as imported": lambda: session.set_scope(Scope()),
            **{f"the filter editor of {n}": partial(open_filter, n) for n in own},
        }
        for name, action in actions.items():
            blocked = seconds(action)
            print(
                f"{name}: {1000 * blocked:.0f} ms on the window's thread, then {until_idle(window)}"
            )
        print(f"{megabytes():.0f} MB at most")
    window.close()
    application.quit()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for times in (0.1, 1, 10):
            source, collection = Path(folder) / "in.ndjson", Path(folder) / f"{times}.sketches"
            drawings = write_drawings(source, times)
            print(f"importing {drawings:,}: {time_import(source, collection)}", flush=True)
        with Collection(Path(folder) / "1.sketches") as middling:
            print(f"the table of {middling.count():,}: {seconds(lambda: table(middling)):.1f} s")
        print(start_up(collection))
        browse(collection)


if __name__ == "__main__":
    main()

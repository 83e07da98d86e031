"""Use an installed copy: its command, both shipped models, and the window with its icons."""

import json
import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from sketchstudio.gui.shell.manual import Manual
from sketchstudio.gui.window import Window
from sketchstudio.locations import RESOURCES
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw
from sketchstudio.tasks.exporting import save_sketch
from sketchstudio.tasks.training import SHIPPED

assert RESOURCES.is_relative_to(sys.prefix), f"{RESOURCES} is not the installed copy"
save_sketch(Entry("bicycle", draw("bicycle", "diamond")), Path("bicycle.svg"))
for model in SHIPPED:
    command = [Path(sys.executable).with_name("sketchstudio"), "classify", "bicycle.svg", "--json"]
    result = json.loads(subprocess.check_output([*command, "--model", model]))
    assert result["predictions"][0]["label"] == "bicycle", result

application = QApplication([])
window = Window()
window.show()
assert not window.windowIcon().pixmap(32).isNull()
assert "The window" in Manual(window).page.toPlainText()
window.close()
print("The installed copy works.")

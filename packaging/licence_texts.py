"""Finds the licence texts of what the bundle holds, each under its name in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_TEXT = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def of_packages() -> dict[str, Path]:
    """Python's, and those of every package that Sketch Studio needs, directly or not."""
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    texts = {"python/LICENSE.txt": Path(home, "LICENSE.txt")}
    waiting, seen = list(project["project"]["dependencies"]), set()
    while waiting:
        needed = Requirement(waiting.pop())
        name = canonicalize_name(needed.name)
        if name in seen or (needed.marker and not needed.marker.evaluate({"extra": ""})):
            continue
        seen.add(name)
        package = distribution(name)
        waiting += package.requires or []
        for file in package.files or []:
            if _TEXT.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi"):
                texts[f"{name}/{'/'.join(file.parts[1:])}"] = Path(file.locate())
    return texts


def of_system_libraries(binaries: Iterable[str]) -> dict[str, Path]:
    """Those of the libraries that were taken from a Debian or Ubuntu system."""
    names = [f"*/{Path(each).name}" for each in binaries if each.startswith(("/usr/lib", "/lib"))]
    if not (names and shutil.which("dpkg-query")):
        return {}
    found = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True)
    owners = {line.partition(":")[0] for line in found.stdout.splitlines()}
    texts = {f"{owner}/copyright": Path("/usr/share/doc", owner, "copyright") for owner in owners}
    # Debian's copyright files refer to these for the full texts.
    texts |= {f"common/{each.name}": each for each in Path("/usr/share/common-licenses").iterdir()}
    return {name: path for name, path in texts.items() if path.is_file()}

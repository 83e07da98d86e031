"""The entry point: a command goes to the command line, anything else opens the window."""

import argparse
import gc
import io
import signal
import sys
from glob import glob
from pathlib import Path

from sketchstudio.errors import StudioError
from sketchstudio.gui.system import why_no_window


def main() -> int:
    # So that work is wound up, and half-written files are removed, as they are for Ctrl+C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, it would otherwise have a code page that lacks most scripts.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _start(with_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    finally:
        if workers := sys.modules.get("sketchstudio.workers"):
            workers.stop_workers()


def with_wildcards(arguments: list[str]) -> list[str]:
    """What other systems' shells do before a program starts. Brackets are part of a name."""

    def expanded(argument: str) -> list[str]:
        has_wildcard = "*" in argument or "?" in argument
        matches = glob(argument.replace("[", "[[]")) if has_wildcard else []  # noqa: PTH207
        return sorted(matches) or [argument]

    return [each for argument in arguments for each in expanded(argument)]


def _start(arguments: list[str]) -> int:
    if arguments and (arguments[0].isalpha() or arguments[0].startswith("-")):
        from sketchstudio import cli  # each side loads only what it needs

        # A word that is no file is a command, or a mistyped one that the parser can correct.
        if arguments[0] in cli.COMMANDS or not Path(arguments[0]).exists():
            return cli.run(arguments)
    parser = argparse.ArgumentParser("sketchstudio", allow_abbrev=False)
    parser.add_argument("paths", nargs="*", type=Path, metavar="X", help="what the window opens")
    parser.add_argument("--where", action="append", default=[], metavar="CONDITION")
    given = parser.parse_intermixed_args(arguments)
    missing = [f"{path}: no such file" for path in given.paths if not path.exists()]
    if reason := "\n".join(missing) or _why_no_scope(given.paths, given.where) or why_no_window():
        print(reason, file=sys.stderr)
        return 1
    gc.disable()  # until the window is up: imports leave no garbage, and looking for it is slow
    from sketchstudio.collection import conditions
    from sketchstudio.gui.starting import run  # only now is Qt known to load

    if where := conditions(given.where):
        return run(lambda window: window.opener.open_paths(given.paths, where))
    return run(given.paths)


def _why_no_scope(paths: list[Path], where: list[str]) -> str | None:
    """What is wrong with the conditions. A source has fields only once it is imported."""
    if not where:
        return None
    from sketchstudio.collection import SUFFIX, Collection, conditions

    try:
        scope = conditions(where)
        if paths[0].suffix.lower() == SUFFIX:
            with Collection(paths[0]) as collection:
                collection.count(scope)
    except StudioError as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main())

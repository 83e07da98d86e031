"""The entry point: a command goes to the command line, anything else opens the window."""

import gc
import io
import signal
import sys
from glob import glob
from importlib import import_module
from pathlib import Path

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
    missing = [f"{argument}: no such file" for argument in arguments if not Path(argument).exists()]
    if reason := "\n".join(missing) or why_no_window():
        print(reason, file=sys.stderr)
        return 1
    gc.disable()  # until the window is up: imports leave no garbage, and looking for it is slow
    _import_scikit_learn()
    from sketchstudio.gui.application import run  # only now is Qt known to load

    return run([Path(argument) for argument in arguments])


def _import_scikit_learn() -> None:
    """Without pandas, which it loads if it can, and which the window needs only for tables."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        try:
            import_module("sklearn")
        finally:
            del sys.modules["pandas"]


if __name__ == "__main__":
    sys.exit(main())

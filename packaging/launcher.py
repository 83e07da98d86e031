"""The bundled application's entry point.

Worker processes start by running "python -m MODULE" or "python -c CODE". In a bundle that
interpreter is this program, so it answers those calls itself.
"""

import multiprocessing
import os
import runpy
import sys

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if "-m" in arguments[:1] and arguments[1].startswith("joblib.externals.loky."):
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__")
    elif "-c" in arguments[:-1] and arguments[-1].startswith("from joblib.externals.loky."):
        exec(arguments[-1])
    elif arguments[:1] == ["--multiprocessing-fork"] and arguments[-1].isdigit():
        # loky's worker on Windows, which `freeze_support` would take for one of its own.
        from joblib.externals.loky.backend.popen_loky_win32 import main as work

        work(pipe_handle=int(arguments[-1]), parent_pid=os.getppid())
    else:
        multiprocessing.freeze_support()
        from sketchstudio.__main__ import main

        sys.exit(main())

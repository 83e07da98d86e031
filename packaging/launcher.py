"""The bundled application's entry point.

Worker processes start by running "python -m MODULE" or "python -c CODE". In a bundle that
interpreter is this program, so it answers those two calls itself.
"""

import multiprocessing
import runpy
import sys

if __name__ == "__main__":
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    if "-m" in arguments[:1] and arguments[1].startswith("joblib.externals.loky."):
        sys.argv = arguments[1:]
        runpy.run_module(arguments[1], run_name="__main__")
    elif "-c" in arguments[:-1] and arguments[-1].startswith("from joblib.externals.loky."):
        exec(arguments[-1])
    else:
        from sketchstudio.__main__ import main

        sys.exit(main())

# PyInstaller recipe for a self-contained application: make bundle
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

root = Path(SPECPATH).parent
analysis = Analysis(
    [str(root / "packaging" / "launcher.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "sketchstudio/resources"),
        (str(root / "LICENSE"), "."),
        (str(root / "NOTICE"), "."),
    ],
    hiddenimports=collect_submodules("joblib.externals.loky"),
    # The extras stay out even when they are installed here.
    excludes=["torch", "transformers", "distributed", "dask", "onnx", "mypy", "pytest", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, name="sketchstudio", exclude_binaries=True)
COLLECT(program, analysis.binaries, analysis.datas, name="sketchstudio")

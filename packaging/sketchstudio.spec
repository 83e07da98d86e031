# PyInstaller recipe for a self-contained application: make bundle
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)
from licence_texts import of_packages, of_system_libraries

root = Path(SPECPATH).parent
analysis = Analysis(
    [str(root / "packaging" / "launcher.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "sketchstudio/resources"),
        (str(root / "docs"), "sketchstudio/docs"),
        (str(root / "LICENSE"), "."),
        (str(root / "NOTICE"), "."),
        (str(root / "licenses"), "licenses"),
    ],
    hiddenimports=[
        module
        for package in ("joblib.externals.loky", "openTSNE", "sketchstudio.cli")
        for module in collect_submodules(package)
    ],
    excludes=["tkinter"],
)
texts = of_packages() | of_system_libraries(source for _, source, _ in analysis.binaries)
analysis.datas += [(f"licenses/{name}", str(path), "DATA") for name, path in texts.items()]
is_mac = sys.platform == "darwin"
program = EXE(
    PYZ(analysis.pure), analysis.scripts, name="sketchstudio", exclude_binaries=True, console=not is_mac
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="sketchstudio")
if is_mac:
    collection = {
        "CFBundleTypeName": "Sketch Studio collection",
        "CFBundleTypeExtensions": ["sketches"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(folder, name="Sketch Studio.app", info_plist={"CFBundleDocumentTypes": [collection]})

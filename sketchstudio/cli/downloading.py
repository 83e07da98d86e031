"""The `get` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from sketchstudio.cli.importing import INTO, report_import
from sketchstudio.cli.options import AsJson
from sketchstudio.cli.output import emit, to_stderr, watching
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features import semantic
from sketchstudio.tasks import importing
from sketchstudio.tasks.importing import import_sources


class Download(StrEnum):
    TU_BERLIN = "tu-berlin"
    QUICKDRAW = "quickdraw"
    SIGLIP = "siglip"


def get(
    what: Download,
    into: Annotated[Path | None, INTO] = None,
    category: Annotated[list[str] | None, Option(help="quickdraw: repeat for more.")] = None,
    first: Annotated[int, Option(min=1, help="quickdraw: how many of each.")] = 200,
    raw: Annotated[bool, Option("--raw", help="quickdraw: with pen timing.")] = False,
    folder: Annotated[Path | None, Option(help="siglip: use this copy instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Download TU-Berlin (50 MB), part of Quick, Draw!, or SigLIP 2 (1.5 GB)."""
    if what is Download.SIGLIP:
        with watching() as progress:
            if folder:
                semantic.use_folder(folder)
            else:
                importing.download_siglip(progress)
        place = semantic.model_folder()
        emit(as_json, {"folder": str(place)}, f"SigLIP 2 is in {place}")
        if missing := semantic.what_is_missing():
            to_stderr(missing)
        return
    if into is None:
        raise StudioError("say where the sketches go: --into X.sketches")
    if what is Download.QUICKDRAW and not category:
        raise StudioError("say which drawings to get: --category cat --category dog")
    with Collection(into, create=True) as collection, watching() as progress:
        if what is Download.QUICKDRAW:
            report = importing.get_quickdraw(
                collection, category or [], first, raw=raw, progress=progress
            )
        else:
            archive = importing.download_tu_berlin(progress)
            report = import_sources(collection, [archive], progress=progress)
    report_import(report, as_json)

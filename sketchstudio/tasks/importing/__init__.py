"""Bringing sketches into a collection, from files or the public data sets."""

from sketchstudio.tasks.importing.downloads import (
    TU_BERLIN_ADDRESSES,
    download_siglip,
    download_tu_berlin,
    get,
    get_quickdraw,
    quickdraw_categories,
)
from sketchstudio.tasks.importing.preview import (
    DRAWINGS_SHOWN,
    ImportPreview,
    ImportProposal,
    preview_import,
    propose_import,
    with_role,
)
from sketchstudio.tasks.importing.single import (
    holds_sketches,
    sketch_from_bytes,
    sketch_from_file,
)
from sketchstudio.tasks.importing.sources import ImportReport, import_sources, read_options

__all__ = [
    "DRAWINGS_SHOWN",
    "TU_BERLIN_ADDRESSES",
    "ImportPreview",
    "ImportProposal",
    "ImportReport",
    "download_siglip",
    "download_tu_berlin",
    "get",
    "get_quickdraw",
    "holds_sketches",
    "import_sources",
    "preview_import",
    "propose_import",
    "quickdraw_categories",
    "read_options",
    "sketch_from_bytes",
    "sketch_from_file",
    "with_role",
]

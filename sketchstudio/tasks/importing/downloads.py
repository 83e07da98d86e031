"""Fetching public data and the optional model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.formats import Unreadable, read_bytes
from sketchstudio.locations import RESOURCES, cache_folder
from sketchstudio.progress import SILENT, Progress
from sketchstudio.result import Note, Record, Result
from sketchstudio.sketch import Entry
from sketchstudio.tasks.importing.fetching import DownloadError, UnreachableError, fetch, lines_at
from sketchstudio.tasks.importing.sources import ImportReport, import_entries, import_sources
from sketchstudio.tasks.task import Positive, task

TU_BERLIN_ADDRESSES = (
    "https://cybertron.cg.tu-berlin.de/eitz/projects/classifysketch/sketches_svg.zip",
    "https://cislab.hkust-gz.edu.cn/projects/sketchkit/datasets/TUBerlin/sketches_svg.zip",
)
TU_BERLIN_MD5 = "aa7d8ae9c8bf5f5cb6d28cee9741737c"
QUICKDRAW_ADDRESS = "https://storage.googleapis.com/quickdraw_dataset/full"
MODEL_HUB_ADDRESS = "https://huggingface.co"


@dataclass(frozen=True)
class Fetched(Result):
    """Where SigLIP 2 is, and in its notes what it still needs."""

    folder: Path | None
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        return f"SigLIP 2 is in {self.folder}"

    def records(self) -> list[Record]:
        return [{"folder": str(self.folder)}]


@task()
def get(
    what: Literal["tu-berlin", "quickdraw", "siglip"],
    into: Path | str | None = None,
    *,
    category: str | Sequence[str] | None = None,
    first: Positive = 200,
    raw: bool = False,
    folder: Path | str | None = None,
    progress: Progress = SILENT,
) -> ImportReport | Fetched:
    """Download TU-Berlin (50 MB), part of Quick, Draw!, or SigLIP 2 (1.5 GB).

    into: the collection's file, which is made if it is not there.
    category, first, raw: which Quick, Draw! categories, how many of each, and with pen timing.
    folder: a copy of SigLIP 2 to use in place of a download.
    """
    if what == "siglip":
        from sketchstudio.features import semantic  # loads scikit-learn

        if folder:
            semantic.use_folder(Path(folder))
        else:
            download_siglip(progress)
        missing = semantic.what_is_missing()
        return Fetched(semantic.model_folder(), [Note("caution", missing)] if missing else [])
    if into is None:
        raise StudioError("say which collection the sketches go into")
    if what == "quickdraw" and not category:
        raise StudioError("say which category of drawings to get, such as cat")
    with Collection(into, create=True) as collection:
        if what == "tu-berlin":
            return import_sources(collection, download_tu_berlin(progress), progress=progress)
        categories = [category] if isinstance(category, str) else category or []
        return get_quickdraw(collection, categories, first, raw=raw, progress=progress)


def download_tu_berlin(progress: Progress = SILENT) -> Path:
    """The checked archive, from the first address that has it."""
    archive = cache_folder("downloads") / "sketches_svg.zip"
    failures = []
    progress.report(None, "Downloading TU-Berlin")
    for address in TU_BERLIN_ADDRESSES:
        try:
            fetch(address, archive, f"md5:{TU_BERLIN_MD5}", progress)
        except DownloadError as error:
            failures.append(str(error))
        else:
            return archive
    raise DownloadError("\n".join(failures))


def download_siglip(progress: Progress = SILENT) -> None:
    """Files that are there already are checked, and fetched again if they are damaged."""
    from sketchstudio.features import semantic  # loads scikit-learn

    for name, sha256 in semantic.FILES.items():
        progress.report(None, f"Downloading {name}")
        address = f"{MODEL_HUB_ADDRESS}/{semantic.REPOSITORY}/resolve/{semantic.REVISION}/{name}"
        fetch(address, semantic.download_folder() / name, f"sha256:{sha256}", progress)
    semantic.use_folder(semantic.download_folder())


def quickdraw_categories() -> list[str]:
    return (RESOURCES / "quickdraw-categories.txt").read_text("utf-8").splitlines()


def get_quickdraw(
    collection: Collection,
    categories: Sequence[str],
    each: int,
    *,
    raw: bool = False,
    progress: Progress = SILENT,
) -> ImportReport:
    """Stream the first `each` drawings of each category into the collection, and read no more."""
    if unknown := set(categories) - set(quickdraw_categories()):
        raise StudioError(f"Quick, Draw! has no category {min(unknown)}")

    def drawings() -> Iterator[Entry | Unreadable]:
        for step, category in enumerate(categories):
            name = f"{category}.ndjson"
            address = f"{QUICKDRAW_ADDRESS}/{'raw' if raw else 'simplified'}/{quote(name)}"
            rows = progress.step(step, len(categories)).track(range(each), f"Getting {category}")
            try:
                with lines_at(address) as lines:
                    for _, line in zip(rows, lines, strict=False):
                        yield from read_bytes(line, name)
            except DownloadError as error:
                if not step and isinstance(error, UnreachableError):  # so would the rest be
                    raise
                yield Unreadable(name, str(error))

    return import_entries(collection, drawings(), progress)

"""Fetching public data and the optional model. Nothing else in the program uses the network."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.features import semantic
from sketchstudio.formats import Unreadable, read_bytes
from sketchstudio.locations import RESOURCES, atomically, cache_folder
from sketchstudio.progress import SILENT, Progress
from sketchstudio.sketch import Entry
from sketchstudio.tasks.importing import ImportReport, import_entries

TU_BERLIN_ADDRESSES = (
    "https://cybertron.cg.tu-berlin.de/eitz/projects/classifysketch/sketches_svg.zip",
    "https://cislab.hkust-gz.edu.cn/projects/sketchkit/datasets/TUBerlin/sketches_svg.zip",
)
TU_BERLIN_MD5 = "aa7d8ae9c8bf5f5cb6d28cee9741737c"
QUICKDRAW_ADDRESS = "https://storage.googleapis.com/quickdraw_dataset/full"
MODEL_HUB_ADDRESS = "https://huggingface.co"
_TIMEOUT_SECONDS = 15
_LONGEST_LINE = 1 << 24


class DownloadError(StudioError):
    pass


def download_tu_berlin(progress: Progress = SILENT) -> Path:
    """The checked archive, from the first address that has it."""
    archive = cache_folder("downloads") / "sketches_svg.zip"
    failures = []
    for address in TU_BERLIN_ADDRESSES:
        try:
            _download(address, archive, "Downloading TU-Berlin", progress, TU_BERLIN_MD5)
        except DownloadError as error:
            failures.append(str(error))
        else:
            return archive
    raise DownloadError("\n".join(failures))


def download_siglip(progress: Progress = SILENT) -> None:
    for name in semantic.FILES:
        address = f"{MODEL_HUB_ADDRESS}/{semantic.REPOSITORY}/resolve/main/{name}"
        _download(address, semantic.download_folder() / name, f"Downloading {name}", progress)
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
                with _opened(address) as response:
                    lines = iter(lambda: response.readline(_LONGEST_LINE), b"")
                    for _, line in zip(rows, lines, strict=False):
                        yield from read_bytes(line, name)
            except DownloadError as error:
                if not step:  # most likely offline, so the rest would only time out in turn
                    raise
                yield Unreadable(name, str(error))

    return import_entries(collection, drawings(), progress)


def _download(
    address: str, path: Path, message: str, progress: Progress, md5: str | None = None
) -> None:
    if path.exists():  # only whole, checked files are ever given this name
        return
    progress.report(None, message)
    checksum = hashlib.md5(usedforsecurity=False)
    with atomically(path) as staged, staged.open("wb") as file, _opened(address) as response:
        size = response.length
        while chunk := response.read1(1 << 18):
            file.write(chunk)
            checksum.update(chunk)
            progress.report(file.tell() / size if size else None)
        if response.length:
            raise IncompleteRead(b"", response.length)
        if md5 and checksum.hexdigest() != md5:
            raise DownloadError(f"{address}: the file does not match its checksum")


@contextmanager
def _opened(address: str) -> Iterator[HTTPResponse]:
    try:
        with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
            yield response
    except IncompleteRead as error:
        raise DownloadError(f"{address}: the download broke off") from error
    except (OSError, HTTPException) as error:
        raise DownloadError(f"{address}: {getattr(error, 'reason', error)}") from error

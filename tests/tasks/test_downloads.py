import hashlib
from dataclasses import replace

import pytest

from sketchstudio.features import semantic
from sketchstudio.formats.ndjson import to_line
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.tasks import downloads
from tests.conftest import QuietHandler

ARCHIVE = bytes(range(256)) * 8000


@pytest.fixture
def archive(server, monkeypatch, home):
    (home / "cache").unlink()
    (server.folder / "good.zip").write_bytes(ARCHIVE)
    (server.folder / "altered.zip").write_bytes(ARCHIVE[::-1])
    monkeypatch.setattr(downloads, "TU_BERLIN_MD5", hashlib.md5(ARCHIVE).hexdigest())

    def offered_at(*names):
        addresses = [f"{server.address}/{name}" for name in names]
        monkeypatch.setattr(downloads, "TU_BERLIN_ADDRESSES", addresses)

    return offered_at


@pytest.mark.parametrize("first", ["missing.zip", "altered.zip"])
def test_the_mirror_steps_in(first, archive):
    archive(first, "good.zip")
    shares = []
    assert (
        downloads.download_tu_berlin(Progress(lambda done, _: shares.append(done))).read_bytes()
        == ARCHIVE
    )
    assert shares[-1] == 1


def test_a_failure_names_each_cause_and_keeps_nothing(archive, home):
    archive("missing.zip", "altered.zip")
    with pytest.raises(downloads.DownloadError, match=r"not found\n.*checksum"):
        downloads.download_tu_berlin()
    assert list((home / "cache" / "downloads").iterdir()) == []


def test_cancelling_keeps_nothing(archive, home):
    archive("good.zip")
    progress = Progress(lambda done, _: done and progress.stop.set())
    with pytest.raises(Cancelled):
        downloads.download_tu_berlin(progress)
    assert list((home / "cache" / "downloads").iterdir()) == []


def test_quickdraw_streams_only_what_was_asked_for(server, monkeypatch, collection, entries):
    monkeypatch.setattr(downloads, "QUICKDRAW_ADDRESS", server.address)
    lines = "".join(
        to_line(replace(entries[0], name=str(n), label="hot dog")).strip() + "\n" for n in range(10)
    )
    file = server.folder / "simplified" / "hot dog.ndjson"
    file.parent.mkdir()
    file.write_text(lines * (60_000_000 // len(lines)))
    report = downloads.get_quickdraw(collection, ["hot dog", "cat"], 5)
    assert len(collection.ids("label=hot dog")) == report.added == 5
    assert "cat.ndjson" in str(report.problems[0])
    assert QuietHandler.sent < 30_000_000


def test_siglip_is_fetched_into_the_data_folder(server, monkeypatch):
    monkeypatch.setattr(downloads, "MODEL_HUB_ADDRESS", server.address)
    folder = server.folder / semantic.REPOSITORY / "resolve" / "main"
    folder.mkdir(parents=True)
    for name in semantic.FILES:
        (folder / name).write_text('{"text_config": {"vocab_size": 256000}, "vision_config": {}}')
    downloads.download_siglip()
    assert {path.name for path in semantic.model_folder().iterdir()} == set(semantic.FILES)

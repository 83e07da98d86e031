import hashlib
from dataclasses import replace

import pytest

from sketchstudio.features import semantic
from sketchstudio.formats.ndjson import to_line
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.tasks.importing import downloads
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


def test_a_download_that_broke_off_or_was_cancelled_carries_on(archive):
    archive("good.zip")
    progress = Progress(lambda done, _: done and progress.stop.set())
    with pytest.raises(Cancelled):
        downloads.download_tu_berlin(progress)
    QuietHandler.faults[:] = ["cut"]
    with pytest.raises(downloads.DownloadError, match="broke off"):
        downloads.download_tu_berlin()
    assert downloads.download_tu_berlin().read_bytes() == ARCHIVE
    first, second = (int(asked[len("bytes=") : -1]) for asked in QuietHandler.ranges[1:])
    assert 0 < first < second


def test_one_bad_reply_costs_quickdraw_at_most_that_category(
    server, monkeypatch, collection, entries
):
    monkeypatch.setattr(downloads, "QUICKDRAW_ADDRESS", server.address)
    (server.folder / "simplified").mkdir()
    for label in ("cat", "dog", "cow"):
        lines = (to_line(replace(entries[0], name=f"{label}{n}", label=label)) for n in range(4))
        (server.folder / "simplified" / f"{label}.ndjson").write_text("\n".join(lines))
    QuietHandler.faults[:] = [503] * 5 + [None, "cut"]
    report = downloads.get_quickdraw(collection, ["cat", "dog", "cow"], 4)
    assert collection.count("label=dog") == 4
    busy, cut = map(str, report.problems)
    assert "cat.ndjson: 503" in busy
    assert "cow.ndjson: the download broke off" in cut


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


def test_siglip_is_pinned_checked_and_mended(server, monkeypatch):
    content = b'{"text_config": {"vocab_size": 256000}, "vision_config": {}}'
    monkeypatch.setattr(downloads, "MODEL_HUB_ADDRESS", server.address)
    monkeypatch.setattr(
        semantic, "FILES", dict.fromkeys(semantic.FILES, hashlib.sha256(content).hexdigest())
    )
    folder = server.folder / semantic.REPOSITORY / "resolve" / semantic.REVISION
    folder.mkdir(parents=True)
    for name in semantic.FILES:
        (folder / name).write_bytes(b"<html>Log in to the network</html>")
    with pytest.raises(downloads.DownloadError, match="checksum"):
        downloads.download_siglip()
    for name in semantic.FILES:
        (folder / name).write_bytes(content)
    (semantic.download_folder() / "tokenizer.json").write_text("damaged")
    downloads.download_siglip()
    found = {path.name: path.read_bytes() for path in semantic.model_folder().iterdir()}
    assert found == dict.fromkeys(semantic.FILES, content)

import os
import subprocess
import sys

import pytest

from sketchstudio.formats import Unreadable, ndjson, png, read_sources, sources, svg
from sketchstudio.formats.catalogue import FORMATS
from sketchstudio.formats.format import Format
from sketchstudio.progress import Cancelled, Progress
from sketchstudio.sketch import Entry
from tests.formats.support import HOUSE, line, only_entry, refusal, zipped

SVG = svg.to_svg(Entry("house", HOUSE))
FILES = {
    "loose.svg": SVG,
    "set/cat/10.SVG": SVG,
    "set/cat/2.png": png.to_png(HOUSE),
    "set/ко\u0438\u0306ка/1.svg": SVG,
    "set/lines/a.ndjson": (line() + line(word="dog", key_id="7")).encode(),
    "set/filelist.txt": b"cat/2.png",
    "set/.hidden/3.svg": SVG,
    "__MACOSX/set/cat/._2.png": b"resource fork",
}
EXPECTED = [
    ("loose.svg", None),
    ("set/cat/2.png", "cat"),
    ("set/cat/10.SVG", "cat"),
    ("set/lines/a.ndjson#0", "lines"),
    ("7", "dog"),
    ("set/койка/1.svg", "койка"),
]


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def listed(*paths, **options):
    return [
        str(result) if isinstance(result, Unreadable) else (result.name, result.label)
        for result in read_sources(paths, **options)
    ]


def test_a_folder_and_its_zip_give_the_same(tmp_path):
    assert listed(write(tmp_path / "folder", FILES)) == EXPECTED
    assert listed(write(tmp_path, {"all.ZIP": zipped(FILES)}) / "all.ZIP") == EXPECTED


def test_a_file_given_directly_is_unlabelled(tmp_path):
    assert listed(write(tmp_path, FILES) / "set/cat/2.png") == [("2.png", None)]


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("猫", "utf-8"), ("é", "utf-8"), ("кошка", "cp866"), ("ねこ", "cp932"), ("Käfer", "cp850")],
)
def test_zips_that_do_not_state_their_encoding(label, encoding):
    raw = label.encode(encoding)
    stand_in = "Q" * len(raw)
    data = zipped({f"{stand_in}\\1.svg": SVG}).replace(f"{stand_in}\\1".encode(), raw + b"\\1")
    entry = only_entry(data, "set.zip")
    assert (entry.name, entry.label) == (f"{label}/1.svg", label)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_a_name_that_is_not_text_and_a_link_that_loops(tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe9/1.svg"): SVG})
    (tmp_path / "again").symlink_to(tmp_path)
    assert listed(tmp_path) == [("caf\\udce9/1.svg", "caf\\udce9")]


def test_bad_sources_are_named_and_the_rest_go_on(tmp_path):
    files = {"a.doc": b"x", "none/a.txt": b"x", "cut.zip": zipped(FILES)[:-30], "good.svg": SVG}
    write(tmp_path, files)
    *problems, good = listed(
        *(tmp_path / n for n in ["no.svg", "a.doc", "none", "cut.zip", "good.svg"])
    )
    assert [problem.removeprefix(f"{tmp_path}{os.sep}") for problem in problems] == [
        "no.svg: No such file or directory",
        "a.doc: not a kind of file that holds sketches",
        "none: holds no sketches",
        "cut.zip: damaged or wrongly named: File is not a zip file",
    ]
    assert good == ("good.svg", None)


@pytest.mark.parametrize("suffix", FORMATS)
def test_empty_files_and_web_pages(suffix):
    assert refusal(b"", f"a{suffix}") == "the file is empty"
    assert "a web page" in refusal("\n<!DOCTYPE html>\n<html>404</html>", f"a{suffix}")


def test_unzipped_size_is_limited(tmp_path):
    write(tmp_path, {"big.zip": zipped({"a.svg": b" " * (33 << 20)})})
    assert listed(tmp_path / "big.zip") == ["a.svg: larger than the limit of 32 MB"]


def test_per_category_counts_readable_sketches_across_files(tmp_path):
    bad = line(word="cat", drawing=[])
    first = bad + line(word="cat", key_id="1") + line(word="dog", key_id="2")
    second = line(word="cat", key_id="3") + bad + line(word="cat") + line(word="dog", key_id="4")
    write(tmp_path, {"a.ndjson": first.encode(), "b.ndjson": second.encode()})
    assert listed(tmp_path, per_category=2) == [
        "a.ndjson: line 1: nothing is drawn",
        *[("1", "cat"), ("2", "dog"), ("3", "cat"), ("4", "dog")],
    ]


def test_per_category_does_not_parse_what_it_leaves(tmp_path, monkeypatch):
    rows = []

    def parse(record, origin, row):
        rows.append(row)
        return ndjson.FORMAT.parse(record, origin, row)

    monkeypatch.setitem(FORMATS, ".ndjson", Format(**{**vars(ndjson.FORMAT), "parse": parse}))
    monkeypatch.setattr(sources, "in_workers", lambda work, batches, progress: map(work, batches))
    write(tmp_path, {"a.ndjson": (line(word="cat") * 20_000 + line(word="dog")).encode()})
    assert listed(tmp_path, per_category=1) == [("a.ndjson#0", "cat"), ("a.ndjson#20000", "dog")]
    assert len(rows) < 3000


def test_workers_keep_the_order_report_progress_and_stop(tmp_path):
    write(tmp_path, {"a.ndjson": "".join(line(key_id=n) for n in range(12_000)).encode()})
    shares = []
    progress = Progress(lambda done, message: shares.append(done))
    assert listed(tmp_path, progress=progress) == [(str(n), None) for n in range(12_000)]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert any(0.3 < share < 0.7 for share in shares)

    results = read_sources([tmp_path], progress=progress)
    next(results)
    progress.stop.set()
    with pytest.raises(Cancelled):
        next(results)


def test_importing_the_formats_loads_nothing_slow():
    script = "import sys, sketchstudio.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "skimage", "svgpathtools", "PySide6"} & set(loaded)

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from sketchstudio import cli
from sketchstudio.gui import system
from sketchstudio.tasks.exporting import export


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Returns the JSON lines, or with `fails`, the lines and the complaints."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        status = cli.run([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        records = [json.loads(line) for line in out.splitlines()]
        return (records, err) if fails else records

    return run


@pytest.fixture
def folder(collection, tmp_path):
    export(collection, tmp_path / "drawings")
    return tmp_path / "drawings"


def test_import_goes_on_past_a_bad_file_and_adds_nothing_twice(run, folder):
    (folder / "fish" / "broken.png").write_bytes(b"nonsense")
    (report,), complaints = run("import", folder, "--into", "x.sketches", fails=True)
    assert (report["added"], report["already_there"], report["unreadable"]) == (48, 0, 1)
    assert complaints.startswith("fish/broken.png: ")
    run("import", folder, "--into", "x.sketches", fails=True)
    (info,) = run("info", "x.sketches")
    assert (info["sketches"], info["categories"], info["with_strokes"]) == (48, 4, 48)


def test_import_can_take_a_few_under_another_label(run, folder):
    run("import", folder, "--into", "x.sketches", "--first", 2, "--label", "")
    assert run("info", "x.sketches")[0]["unlabelled"] == 8


def test_convert(run, folder, tmp_path, entries):
    source = folder / "house" / "front-1.svg"
    for target in ("h.ndjson", "h.png", "h.gif"):
        run("convert", source, target)
    assert (
        len(json.loads((tmp_path / "h.ndjson").read_text())["drawing"])
        == entries[4].sketch.stroke_count
    )
    with Image.open(tmp_path / "h.gif") as gif:
        assert gif.n_frames > 20
    assert "no stroke" in run("convert", "h.png", "again.gif", fails=True)[1]
    assert "never overwritten" in run("convert", source, source, fails=True)[1]


def test_train_then_classify_in_input_order(run, collection, folder):
    run(
        "train",
        collection.path,
        "--model",
        "knn",
        "--features",
        "hog-bof",
        "--set",
        "k=3",
        "--out",
        "m",
    )
    files = [folder / "mug" / "round-1.svg", folder / "fish" / "simple-2.svg"]
    results = run("classify", *files, "--model", "m", "--top", 2)
    assert [(r["name"], r["predictions"][0]["label"], len(r["predictions"])) for r in results] == [
        ("round-1.svg", "mug", 2),
        ("simple-2.svg", "fish", 2),
    ]


def test_workers_and_a_dask_cluster_give_the_same_results(run, folder):
    from distributed import LocalCluster

    arguments = "classify", folder, folder, "--model", "ova-svm"
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = run(*arguments, "--dask", cluster.scheduler_address)
    assert len(remote) == 96
    assert remote == run(*arguments)


def test_evaluate_styles_audit_annotate_and_export(run, collection, tmp_path):
    (tmp_path / "t.csv").write_text("name,label\nmug/round-1,fish\n")
    run("annotate", collection.path, "t.csv")
    worst = run("audit", collection.path, "--features", "hog-bof")[0]
    assert (worst["name"], worst["kind"], worst["suggested"]) == ("mug/round-1", "label", "mug")
    results = run("evaluate", collection.path, "--folds", 2, "--features", "layout")
    assert len(results) == 6
    assert all(0.7 < each["test_accuracy"] <= each["train_accuracy"] <= 1 for each in results)
    (styles,) = run("styles", collection.path, "--category", "house", "--by", "pose")
    assert {frozenset(n.split("-")[0] for n in names) for names in styles["clusters"]} == {
        frozenset(["house/front"]),
        frozenset(["house/perspective"]),
    }
    assert run("export", collection.path, "out.csv", "--category", "fish") == [{"exported": 13}]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("info absent.sketches", "absent.sketches"),
        ("import absent --into x.sketches", "absent"),
        ("classify absent.svg", "absent.svg"),
        ("classify x.svg --model things.sketches", "things.sketches"),
        ("train things.sketches --out things.sketches", "things.sketches"),
        ("train things.sketches --model forest --out m", "forest"),
        ("evaluate things.sketches --features sift", "sift"),
        ("styles things.sketches --category unicorn", "unicorn"),
        ("annotate things.sketches absent.csv", "absent.csv"),
        ("convert absent.svg out.tiff", "out.tiff"),
        ("classify x.svg --labels cat,dog --model ova-svm", "not both"),
        ("get siglip --folder absent", "absent: no such folder"),
    ],
)
def test_bad_input_gets_one_line_that_names_it(arguments, named, run, collection):
    records, complaints = run(*arguments.split(), fails=True)
    assert records == []
    assert named in complaints
    assert len(complaints.splitlines()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_or_stale_display_is_named(tmp_path):
    hidden = ("DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    environment["WAYLAND_DISPLAY"] = str(tmp_path / "gone")
    result = subprocess.run(
        [sys.executable, "-m", "sketchstudio"], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "no display" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the libraries are Linux's")
def test_missing_libraries_are_named_by_package(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(system, "_loads", lambda library: "icccm" not in library)
    assert system.why_no_window().endswith("apt-get install libxcb-icccm4")

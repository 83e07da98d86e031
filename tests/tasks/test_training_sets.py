"""Splitting a collection, and taking a training set away."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import sketchstudio as ss
from sketchstudio.formats import read_sources
from sketchstudio.formats.png import to_png
from sketchstudio.models.splits import side_numbers
from sketchstudio.sketch.medium import Box, Medium, Pen


def fill(collection, name, values):
    collection.edit.annotate("Fill", {name: dict(zip(collection.ids(), values, strict=True))})


def test_a_split_keeps_participants_and_copies_together(collection, entries):
    jitter = np.random.default_rng(0).normal
    collection.add(
        ss.Entry(
            f"copy {n}",
            ss.Sketch.from_strokes([s + jitter(0, 0.05, s.shape) for s in each.sketch.strokes]),
            each.label,
        )
        for n, each in enumerate(entries[:6])
    )
    fill(collection, "participant", [f"p{n % 24}" for n in range(48)] + [f"q{n}" for n in range(6)])
    collection.edit.exclude(collection.ids()[20:21])
    deals = set()
    for seed in range(4):
        made = ss.split(collection, test=0.3, valid=0.2, seed=seed)
        frame = ss.table(collection)
        assert frame.groupby("participant")["split"].nunique().max() == 1
        assert frame["split"][:6].tolist() == frame["split"][48:].tolist()
        assert frame["split"].isna().tolist() == frame["excluded"].tolist()
        assert made.records() == [frame["split"].value_counts().to_dict()]
        assert (made.test, made.valid) == pytest.approx((16, 11), abs=2)
        deals.add(tuple(frame["split"].fillna("")))
    assert len(deals) == 4


def test_a_new_split_leaves_nothing_of_the_old_and_can_be_undone(collection):
    ss.split(collection, test=0.25)
    before = collection.values("split", collection.ids())
    assert set(collection.counts("label", "split=test").values()) == {3}
    assert "replaced" in ss.split(collection, where="label=fish").details
    assert collection.counts("split", "label!=fish") == {None: 36}
    collection.history.undo()
    assert collection.values("split", collection.ids()) == before


def test_splitting_again_after_cleaning_moves_few_sketches(collection):
    ss.split(collection, test=0.5)
    before = ss.table(collection)["split"]
    collection.edit.exclude([1])
    ss.split(collection, test=0.5)
    assert (ss.table(collection)["split"] != before).drop(1).sum() <= 2


@pytest.mark.parametrize("options", [{"test": 20}, {"test": 0}, {"test": 0.6, "valid": 0.4}])
def test_impossible_shares_are_refused(collection, options):
    with pytest.raises(ss.StudioError, match="are shares"):
        ss.split(collection, **options)


def test_one_participant_cannot_be_split(collection):
    fill(collection, "who", ["me"] * 48)
    with pytest.raises(ss.StudioError, match="leaves 1 group"):
        ss.split(collection, group="who")


@pytest.mark.parametrize("categories", [1, 7, 300])
@pytest.mark.parametrize("people", [60, 400, 10**9])
def test_sides_have_their_shares_whatever_the_sizes(categories, people):
    random, shares = np.random.default_rng(0), np.array([0.7, 0.1, 0.2])
    labels, groups = random.integers(categories, size=600), random.integers(people, size=600)
    sides = side_numbers(labels, shares, 0, groups, random.integers(2**63, size=600))
    assert np.bincount(sides) / 600 == pytest.approx(shares, abs=0.02)
    assert len(set(zip(groups, sides, strict=True))) == len(set(groups))


@pytest.fixture
def divided(collection, entries):
    """With a picture, and a sketch that was excluded after the split."""
    collection.add([ss.Entry("scan.png", ss.Sketch(picture=to_png(entries[0].sketch)), "fish")])
    fill(collection, "split", ["train", "train", "valid", "test"] * 12 + ["train"])
    collection.edit.exclude(collection.ids()[:1])
    return collection


def test_stroke3_has_the_three_arrays_and_reads_back(divided, entries, tmp_path):
    written = ss.export(divided, tmp_path / "set.npz", stroke3=True)
    assert (written, [note.sketches for note in written.notes]) == (47, [1, 1])
    arrays = np.load(tmp_path / "set.npz", allow_pickle=True)
    assert [len(arrays[side]) for side in ("train", "valid", "test")] == [23, 12, 12]
    steps, first = arrays["test"][0], entries[3]
    assert (arrays["test_names"][0], arrays["test_labels"][0]) == (first.name, first.label)
    assert steps[:, :2].cumsum(axis=0) == pytest.approx(first.sketch.points, abs=0.01)
    assert (np.flatnonzero(steps[:, 2]) + 1).tolist() == first.sketch.ends.tolist()
    again = Counter((e.fields["split"], e.label) for e in read_sources([tmp_path / "set.npz"]))
    assert again == Counter(
        ("train" if n % 4 < 2 else ["valid", "test"][n % 2], e.label)
        for n, e in enumerate(entries)
        if n
    )


def test_pictures_of_one_size_go_in_split_folders(divided, tmp_path):
    assert ss.export(divided, tmp_path / "set", png=True, size=64, by="split") == 48
    files = list((tmp_path / "set").glob("*/*/*.png"))
    assert Counter(file.parts[-3] for file in files) == {"train": 24, "valid": 12, "test": 12}
    assert (tmp_path / "set/train/fish/scan.png") in files
    for pixels in (np.array(Image.open(file)) for file in files):
        assert (pixels.shape, pixels.min() < 100, pixels[0, 0]) == ((64, 64), True, 255)


def test_parquet_has_the_drawings(divided, entries, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    ss.export(divided, tmp_path / "set.parquet", drawings=True)
    first, *_, scan = rows = parquet.read_table(tmp_path / "set.parquet").to_pylist()
    assert (len(rows), first["name"], first["picture"]) == (48, entries[1].name, None)
    assert first["drawing"][0][1] == pytest.approx(entries[1].sketch.strokes[0][:, 1], abs=0.01)
    assert (scan["drawing"], scan["picture"][:4]) == (None, b"\x89PNG")


def test_parquet_keeps_the_pens(collection, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    medium = Medium((Pen("#ff0000", 3), Pen("#0000ff", 8)), Box(0, 0, 90, 60))
    plain = ss.Sketch.from_strokes([[(0, 0), (50, 0)], [(0, 20), (50, 40)]])
    collection.add([ss.Entry("flag", replace(plain, medium=medium), "flag")])
    ss.export(collection, path := tmp_path / "set.parquet", "label=flag,fish", drawings=True)
    pens = json.loads(parquet.read_table(path).to_pylist()[-1]["pens_and_page"])["pens"]
    assert pens == [["#ff0000", 3], ["#0000ff", 8]]
    *_, flag = read = list(read_sources([path]))
    assert flag.sketch.medium == medium
    assert not any("pens_and_page" in each.fields for each in read)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.csv", {"stroke3": True}, "stroke-3 arrays is .npz"),
        ("a.csv", {"drawings": True}, "drawings is .parquet"),
        ("a.csv", {"by": "split"}, "by is for a folder"),
        ("a", {"size": 0}, "size must be from 8"),
        ("a", {"by": "spilt"}, "did you mean split"),
        ("a.npz", {"stroke3": True, "by": "label"}, "must be train, valid or test"),
    ],
)
def test_options_that_do_not_fit_the_target_are_refused(divided, tmp_path, name, options, cause):
    with pytest.raises(ss.StudioError, match=cause):
        ss.export(divided, tmp_path / name, **options)
    assert not (tmp_path / name).exists()


def test_numbers_that_came_as_text_are_numbers_in_ndjson(collection, tmp_path):
    fill(collection, "age", ["5", "6.50", "-2"] * 16)
    fill(collection, "code", ["007", "12", "3"] * 16)
    ss.export(collection, tmp_path / "out.ndjson")
    lines = [json.loads(line) for line in (tmp_path / "out.ndjson").read_text().splitlines()[:3]]
    assert repr([(r["age"], r["code"]) for r in lines]) == "[(5, '007'), (6.5, '12'), (-2, '3')]"


def test_a_tables_numbers_are_numbers_when_it_is_converted(tmp_path):
    drawing = '"[[[0, 5, 9], [0, 9, 0]]]"'
    (tmp_path / "in.csv").write_text(
        f"label,age,code,drawing\na,5,007,{drawing}\nb,6.5,12,{drawing}"
    )
    ss.convert(tmp_path / "in.csv", tmp_path / "out.ndjson")
    lines = map(json.loads, (tmp_path / "out.ndjson").read_text().splitlines())
    assert repr([(r["age"], r["code"]) for r in lines]) == "[(5, '007'), (6.5, '12')]"

"""Categories, splits and fields from where files lie, and what is passed over."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchstudio.errors import StudioError
from sketchstudio.formats import Note, ReadOptions, Skipped, Unreadable, files, read_sources
from sketchstudio.formats.patterns import Pattern
from tests.formats.support import only_entry, read, zipped
from tests.formats.test_arrays import bitmaps, npy
from tests.formats.test_sources import SVG, write

SOURCES = Path(__file__).parent / "sources"


def described(source, notices=None, **options):
    notify = [].append if notices is None else notices.append
    found = read_sources([source], options=ReadOptions(**options), notify=notify)
    return {entry.name: (entry.label, *entry.fields.values()) for entry in found}


@pytest.mark.parametrize(
    "expected",
    [
        {"train/fish/images/1.svg": ("fish", "train")},
        {"fish/train/1.svg": ("fish", "train")},
        {"png/train/1.svg": ("train",)},
        {
            "train/1.svg": ("train",),
            "cat/1.svg": ("cat",),
            "test/1.svg": ("test",),
            "car/1.svg": ("car",),
        },
        {"Training/train/1.svg": ("train", "train"), "val/train/1.svg": ("train", "val")},
        {
            "train/train/1.svg": ("train", "train"),
            "train/test/1.svg": ("train", "test"),
            "cat/test/1.svg": ("cat", "test"),
        },
        {"set/train/cat/1.svg": ("cat", "train"), "set/test/1.svg": (None, "test")},
        {"set/images/1.svg": ("set",), "svg/1.svg": ("svg",)},
    ],
    ids=lambda expected: next(iter(expected)),
)
def test_splits_and_categories(expected, tmp_path):
    assert described(write(tmp_path, dict.fromkeys(expected, SVG))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "category-above",
            [("fish", "test"), ("fish", "train"), ("house", "test"), ("house", "train")],
        ),
        ("flat-test-folder", [(None, "test"), ("fish", "train"), ("house", "train")]),
        ("skipped-zip", [("fish",), ("fish",), ("house",)]),
        ("skipped-files", [("house",)] * 3),  # an SVG, and a PDF of two pages
        ("kaggle.csv", [("fish", "NZ"), ("house", "NZ")]),
    ],
)
def test_sources_as_people_keep_them(name, expected):
    assert [facts[:2] for facts in described(SOURCES / name).values()] == expected


@pytest.mark.parametrize(
    ("pattern", "path", "values"),
    [
        (
            "{label}_sketch_age{age}_{session}",
            "x/alarm_clock_sketch_age4_E1c_15",
            ["alarm_clock", "4", "E1c_15"],
        ),
        (
            "{game}_{target}_{repetition}",
            "9164-game_dining_07_00",
            ["9164-game", "dining_07", "00"],
        ),
        ("{game}_{label}_{repetition}", "9164-game_dining_07_00", ["9164-game", "dining_07", "00"]),
        ("{label}_{age}_{session}", "cat_4_E1c_15", ["cat", "4", "E1c_15"]),
        ("{label}_{age}_{}", "alarm_clock_4_b", ["alarm_clock", "4"]),
        ("{label}{n:d}.svg", "cat12", ["cat", "12"]),
        ("{split}\\{label}/{}", "data/test/cat/1", ["test", "cat"]),
        ("({label}).*", "(cat).*", ["cat"]),
        ("{split}/{label}/{}", "cat/1", None),
        ("{label}_{n:d}", "cat_one", None),
    ],
)
def test_patterns(pattern, path, values):
    found = Pattern(pattern).match(path.split("/"), ".svg")
    assert (found and list(found.values())) == values


@pytest.mark.parametrize("pattern", ["label", "{a}{b}", "{a}_{a}", "{a", "{}"])
def test_a_pattern_that_says_nothing_clear(pattern):
    with pytest.raises(StudioError, match="pattern"):
        ReadOptions(pattern=pattern)


@given(st.lists(st.text("ab1 .-(猫", min_size=1), min_size=1, max_size=5))
def test_a_pattern_gives_back_the_values_of_a_name(values):
    pattern = Pattern("_".join(f"{{f{i}}}" for i in range(len(values))))
    assert list(pattern.match(["_".join(values)]).values()) == values


def test_a_name_of_separators_alone_is_no_burden():
    assert Pattern("_".join(f"{{f{i}}}" for i in range(15)) + "!").match(["_" * 250]) is None


def test_a_pattern_on_a_folder(tmp_path):
    source = write(tmp_path / "lab2", {"a/cat_007.svg": SVG, "a/odd.svg": SVG})
    notices = []
    assert described(source, notices, pattern="{lab}/{}/{label}_{child}") == {
        "a/cat_007.svg": ("cat", "lab2", "007"),
        "a/odd.svg": (None,),
    }
    assert notices == [Note("a/odd.svg", "does not fit the pattern")]
    assert described(source, pattern="{child}/{}")["a/odd.svg"] == (None, "a")
    assert described(source, pattern="{}_{child}")["a/cat_007.svg"] == ("a", "007")


@pytest.mark.parametrize(
    "name", ["full%2Fnumpy_bitmap%2Falarm%20clock.npy", "full_numpy_bitmap_alarm clock (1).npy"]
)
def test_download_names(name):
    assert only_entry(npy(bitmaps(1)), name).label == "alarm clock"


def test_what_is_passed_over_is_named(tmp_path):
    contents = {
        "cat/1.svg": SVG,
        "cat/.2.svg": SVG,
        "cat/.DS_Store": b"x",
        "cat/notes.docx": b"x",
        "package.json": b"{",
        "annotations.csv": b"name,label,label_source\ncat/1.svg,cat,import\n",
    }
    for source in (
        write(tmp_path / "a", contents),
        write(tmp_path, {"a.zip": zipped(contents)}) / "a.zip",
    ):
        notices = []
        assert list(described(source, notices)) == ["cat/1.svg"]
        assert [n.name for n in notices] == ["cat/.2.svg", "cat/notes.docx", "package.json"]
        assert all(isinstance(notice, Skipped) for notice in notices)


def test_zips_inside_zips(monkeypatch):
    inner = zipped({"1.svg": SVG, "2.svg": SVG})
    middle = zipped({"dog.zip": inner, "deep.zip": zipped({"deeper.zip": inner})})
    outer = zipped({"cat.zip": inner, "cut.zip": inner[:-9], "more.zip": middle, "z/1.svg": SVG})
    assert [
        str(r) if isinstance(r, Unreadable) else (r.name, r.label) for r in read(outer, "a.zip")
    ] == [
        ("cat.zip/1.svg", "cat"),
        ("cat.zip/2.svg", "cat"),
        "cut.zip: damaged or wrongly named: File is not a zip file",
        "more.zip/deep.zip/deeper.zip: zips are nested more than the limit of 3 deep",
        ("more.zip/dog.zip/1.svg", "dog"),
        ("more.zip/dog.zip/2.svg", "dog"),
        ("z/1.svg", "z"),
    ]
    monkeypatch.setattr(files, "MAX_INNER_ZIPS", 1)
    assert "more.zip: more than the limit of 1 zips inside zips" in map(str, read(outer, "a.zip"))

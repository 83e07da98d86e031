import numpy as np
import pytest

from sketchstudio.analysis.audit import label_doubts
from sketchstudio.analysis.neighbours import strayness
from sketchstudio.collection import Collection
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.starter import draw
from sketchstudio.tasks.reviewing import auditing
from sketchstudio.tasks.vectors import vectors_of


def findings(collection, kind):
    return [each for each in auditing.Audit.load(collection).findings if each.kind == kind]


def test_a_swapped_label_tops_the_audit_and_accepting_records_the_model(collection):
    collection.edit.label([1], "mug")
    auditing.audit(collection, "hog-bof")
    (worst, *_) = findings(collection, "label")
    assert (worst.id, worst.suggested) == (1, "bicycle")
    auditing.accept(collection, [worst])
    assert (collection.entry(1).label, collection.entry(1).label_source) == ("bicycle", "model")
    assert worst not in findings(collection, "label")


@pytest.mark.parametrize(
    "edit",
    [
        lambda c: c.edit.label([9], "fish"),
        lambda c: c.edit.exclude([9]),
        lambda c: c.edit.remove([9]),
        lambda c: c.add([Entry("new", draw("sun", "rays"))]),
    ],
)
def test_any_edit_to_what_was_audited_makes_it_stale(collection, edit):
    auditing.audit(collection, "layout")
    collection.edit.note([9], "a note changes no finding")
    assert not auditing.Audit.load(collection).stale
    edit(collection)
    assert auditing.Audit.load(collection).stale


def test_a_rename_does_not_leave_suggestions_of_the_old_name(collection):
    collection.edit.label([1], "mug")
    auditing.audit(collection, "hog-bof")
    collection.edit.rename_categories({"bicycle": "bike"})
    assert findings(collection, "label") == []


def test_copies_are_found_in_any_form_and_dismissed_for_good(collection, entries):
    original = entries[5]
    smaller = Sketch.from_strokes([stroke * 0.3 + 7 for stroke in original.sketch.strokes[::-1]])
    forms = {
        "same": original.sketch,
        "smaller": smaller,
        "png": Sketch(picture=to_png(original.sketch)),
    }
    collection.add(Entry(name, sketch) for name, sketch in forms.items())
    auditing.audit(collection, "hog-bof")
    copies = findings(collection, "duplicate")
    assert {each.name: each.suggested for each in copies} == dict.fromkeys(forms, original.name)
    auditing.dismiss(collection, copies[:1])
    auditing.audit(collection, "hog-bof")
    assert findings(collection, "duplicate") == copies[1:]


@pytest.mark.parametrize("labelled_first", [True, False])
def test_accepting_duplicates_keeps_the_labelled_copy(collection, labelled_first):
    collection.add(Entry(name, draw("sun", "rays")) for name in ("first", "second", "third"))
    if labelled_first:
        collection.edit.label([50], "sun")
    auditing.audit(collection, "layout")
    shown = findings(collection, "duplicate")
    if labelled_first:
        assert {(f.name, f.suggested) for f in shown} == {("first", "second"), ("third", "second")}
    collection.edit.label([50], "sun")
    auditing.accept(collection, shown)
    assert collection.ids("excluded=yes").tolist() == [49, 51]
    assert findings(collection, "duplicate") == []


@pytest.mark.parametrize("rare", [3, 8])
def test_rarity_alone_is_no_evidence(tmp_path, rare):
    """The model cannot tell these two categories apart, and always guesses the common one."""
    strokes = np.random.default_rng(0).uniform(0, 255, (200, 2, 4, 2))
    with Collection(tmp_path / "pets.sketches", create=True) as collection:
        collection.add(
            Entry(str(n), Sketch.from_strokes(list(each)), "dog" if n < rare else "cat")
            for n, each in enumerate(strokes)
        )
        method = auditing.audit(collection, "layout").details
        assert collection.count("audit.prediction=dog") == 0
        assert findings(collection, "label") == []
    assert ("Too few sketches to check the labels of: dog" in method) == (rare == 3)


def test_a_stranger_is_an_outlier(collection):
    collection.add([Entry("stranger", draw("sun", "rays"), "house")])
    found = auditing.audit(collection, "hog-bof", where="label=house")
    assert [each.name for each in found.findings] == ["stranger"]
    assert "13 sketches by hog-bof features, where label = house" in found.details


def test_a_model_that_is_unsure_doubts_only_labels_below_chance():
    probabilities = np.full((3, 50), 0.01)
    probabilities[:, :2] = [0.1, 0.42], [0.001, 0.42], [0.1, 0.6]
    doubts = label_doubts(np.log(probabilities), probabilities, np.zeros(3, int), np.full(50, 20))
    assert list(doubts) == [1, 2]


def scrawl(seed):
    return Sketch.from_strokes([np.random.default_rng(seed).standard_t(2, (60, 2)).cumsum(axis=0)])


def test_scribbles_and_bare_lines_are_excluded_and_never_relabelled(collection):
    line = Sketch.from_strokes([np.array([[0.0, 0], [100, 6]])])
    collection.add([Entry("scrawl", scrawl(1), "mug"), Entry("line", line, "house")])
    found = auditing.audit(collection)
    assert {(r["name"], r["kind"], r["action"]) for r in found.records()} == {
        ("scrawl", "scribble", "exclude"),
        ("line", "scribble", "exclude"),
    }
    auditing.accept(collection, found.findings)
    assert collection.values("label", collection.ids("excluded=yes")) == ["mug", "house"]


def test_a_category_that_the_networks_do_not_know_is_not_scribbles(collection):
    collection.add(Entry(f"walk {seed}", scrawl(seed), "walk") for seed in range(10))
    auditing.audit(collection)
    assert findings(collection, "scribble") == []


@pytest.mark.parametrize("merged", [True, False])
def test_two_names_for_one_thing_overlap_and_can_be_merged_or_left(collection, merged):
    names = ("sun", "sonne")
    collection.add(Entry(f"s{n}", draw("sun", "rays", n), names[n % 2]) for n in range(40))
    found = auditing.audit(collection, "fast")
    [(pair, members)] = found.pairs("overlap").items()
    assert (pair, found.pairs("label")) == (("sonne", "sun"), {})
    if merged:
        auditing.merge_pair(collection, pair, "sun")
    else:
        auditing.dismiss(collection, members[:1])
    assert collection.count("label=sun") == (40 if merged else 20)
    assert findings(collection, "overlap") == []


def test_an_odd_drawing_that_is_recognised_is_no_outlier(collection):
    collection.add(Entry(f"face {n}", draw("cat", "face", n), "cat") for n in range(20))
    collection.add([Entry("whole", draw("cat", "side"), "cat")])
    ids = collection.ids("label=cat")
    assert strayness(vectors_of(collection, ids, "hog-bof"))[-1] > 0
    auditing.audit(collection, "hog-bof", where="label=cat")
    assert findings(collection, "outlier") == []

from dataclasses import replace

import pytest

from sketchstudio.collection import Query
from sketchstudio.formats.png import to_png
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.starter import draw
from sketchstudio.tasks import auditing, styling
from sketchstudio.tasks.similarity import build_index, make_map, saved_map
from sketchstudio.tasks.suggesting import suggest


def findings(collection, kind):
    return [each for each in auditing.saved_audit(collection).findings if each.kind == kind]


def test_a_swapped_label_tops_the_audit_and_accepting_records_the_model(collection):
    collection.edit.label([1], "mug")
    auditing.audit(collection, "hog-bof")
    (worst, *_) = findings(collection, "label")
    assert (worst.id, worst.suggested) == (1, "bicycle")
    auditing.accept(collection, [worst])
    assert (collection.entry(1).label, collection.entry(1).label_source) == ("bicycle", "model")
    assert worst not in findings(collection, "label")


def test_a_rename_does_not_leave_suggestions_of_the_old_name(collection):
    collection.edit.label([1], "mug")
    auditing.audit(collection, "hog-bof")
    collection.edit.rename_categories({"bicycle": "bike"})
    assert auditing.saved_audit(collection).stale
    assert findings(collection, "label") == []
    assert len(collection.ids(Query(states=("misclassified",)))) == 0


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
    assert {each.name for each in copies} == set(forms)
    auditing.dismiss(collection, copies[:1])
    auditing.audit(collection, "hog-bof")
    assert findings(collection, "duplicate") == copies[1:]


def test_a_stranger_is_an_outlier(collection):
    collection.add([Entry("stranger", draw("sun", "rays"), "house")])
    auditing.audit(collection, "hog-bof")
    assert [each.name for each in findings(collection, "outlier") if each.label == "house"] == [
        "stranger"
    ]


def test_suggestions_come_from_the_labels_so_far(collection):
    collection.edit.rename_categories({"fish": "glub"})
    hidden = collection.ids(Query("glub"))[:4].tolist()
    collection.edit.label(hidden, None)
    found = suggest(collection, hidden)
    assert [found.guesses[i][0].label for i in hidden] == ["glub"] * 4


def test_styles_are_saved_until_the_members_change_and_names_outlast_that(collection):
    clusters = {found.category: found.clusters for found in styling.all_styles(collection)}
    assert len(clusters) == 4
    for ids in clusters["house"] + clusters["mug"]:
        assert len({name.split("-")[0] for name in collection.column("name", ids)}) == 1
    found = styling.category_styles(collection, "house")
    styling.name_style(collection, found, 0, "cottage")
    styling.save_styles(collection, replace(found, k=3))
    assert styling.category_styles(collection, "house").k == 3

    collection.edit.label(found.clusters[0][-1:], "hut")
    assert styling.style_summaries(collection, "hog-bof")["house"].stale
    fresh = styling.category_styles(collection, "house")
    assert styling.style_names(collection, fresh) == [None, "cottage"]
    styling.tag_styles(collection, fresh)
    assert set(collection.ids(Query(tag="cottage"))) == set(found.clusters[0][:-1])


def test_styles_by_country_and_the_nearest_style(collection):
    cats = [("face", "FR"), ("side", "JP")]
    collection.add(
        Entry(f"{style}{n}", draw("cat", style, n), "cat", fields={"countrycode": country})
        for style, country in cats
        for n in range(8)
    )
    found = styling.category_styles(collection, "cat", "temporal")
    shares = styling.styles_by_country(collection, found)
    assert {c: sorted(map(len, ids)) for c, ids in shares.items()} == {"FR": [0, 8], "JP": [0, 8]}
    nearest = styling.nearest_style(collection, "cat", draw("cat", "side", 99))
    assert set(collection.column("country", nearest.members)) == {"JP"}


def test_similar_sketches_and_the_map_put_like_with_like(collection):
    like = build_index(collection, "hog-bof").like(draw("mug", "round", 99), 5)
    assert set(collection.column("label", like)) == {"mug"}
    layout = make_map(collection, "hog-bof")
    nearest = abs(layout.positions[1:] - layout.positions[0]).sum(axis=1).argmin() + 1
    assert collection.column("label", layout.ids[[0, nearest]]) == ["bicycle"] * 2
    collection.edit.remove([1])
    assert saved_map(collection).stale
    assert saved_map(collection).positions == pytest.approx(layout.positions[1:])

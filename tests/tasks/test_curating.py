from dataclasses import replace

from sketchstudio.collection import Query
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw
from sketchstudio.tasks import styling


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

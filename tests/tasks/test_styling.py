import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from sketchstudio import import_sources, styles
from sketchstudio.collection import Among, Collection, Where
from sketchstudio.errors import StudioError
from sketchstudio.sketch import Entry
from sketchstudio.starter import draw
from sketchstudio.tasks.styles import clustering


def test_styles_are_saved_until_the_members_change_and_names_outlast_that(collection):
    clusters = {found.category: found.clusters for found in clustering.all_styles(collection)}
    assert len(clusters) == 4
    for ids in clusters["bicycle"] + clusters["fish"]:
        assert len({name.split("-")[0] for name in collection.values("name", ids)}) == 1
    found = clustering.category_styles(collection, "house", "hog-bof")
    clustering.name_style(collection, found, 0, "cottage")

    collection.edit.label(found.clusters[0][-1:], "hut")
    assert clustering.style_summaries(collection)["house"].stale
    fresh = clustering.category_styles(collection, "house")
    assert fresh.names() == [None, "cottage"]
    clustering.tag_styles(collection, fresh)
    assert set(collection.ids("tags=cottage")) == set(found.clusters[0][:-1])


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_users_k_and_name_outlast_excluding_any_sketch_and_undoing_that(collection, k):
    found = clustering.save_styles(
        collection, replace(clustering.category_styles(collection, "house"), k=k)
    )
    clustering.name_style(collection, found, 0, "cottage")
    collection.edit.exclude(found.clusters[0][:1], True)
    fresh = clustering.category_styles(collection, "house")
    assert (fresh.k, fresh.names().count("cottage")) == (k, 1)
    collection.history.undo(collection.history.next_undo())
    again = clustering.category_styles(collection, "house")
    assert again.names() == ["cottage", *[None] * (k - 1)]
    clustering.name_style(collection, again, 0, "")
    assert again.names() == [None] * k


def test_the_style_field_follows_names_and_the_last_clustering(collection):
    found = clustering.category_styles(collection, "house")
    assert set(collection.ids("style=style 2")) == set(found.clusters[1])
    clustering.name_style(collection, found, 1, "cottage")
    clustering.category_styles(collection, "house")
    assert set(collection.ids("style=cottage")) == set(found.clusters[1])
    revision = collection.revision()
    clustering.category_styles(collection, "house")
    assert collection.revision() == revision

    some = found.ids[:7]
    clustering.category_styles(collection, "house", where=Among(some))
    assert collection.ids(Where("style", "!=", None)).tolist() == some.tolist()
    clustering.category_styles(collection, "house")
    assert set(collection.ids("style=cottage")) == set(found.clusters[1])


def test_a_scope_is_clustered_apart_from_its_whole_category(collection):
    whole = clustering.category_styles(collection, "house")
    clustering.save_styles(collection, replace(whole, k=3))
    scope = Among(whole.clusters[0])
    [part] = clustering.all_styles(collection, where=scope)
    assert (part.is_part, set(part.ids)) == (True, set(whole.clusters[0]))
    assert clustering.style_summaries(collection, where=scope) == {"house": part.summary}
    assert clustering.category_styles(collection, "house", where="label=house,mug").k == 3
    assert len(clustering.category_styles(collection, "house", where="style=style 1").ids) == 12
    with pytest.raises(StudioError, match="mug has no sketches in this scope"):
        clustering.category_styles(collection, "mug", where=scope)


def test_a_field_of_the_users_called_style_is_left_alone(collection):
    collection.edit.add_field("style", "text")
    mine = collection.ids("label=house")[:8]
    collection.edit.set_value(mine, "style", "mine")
    found = clustering.category_styles(collection, "house", where="style=mine")
    assert found.ids.tolist() == collection.ids("style=mine").tolist() == mine.tolist()
    revision = collection.revision()
    clustering.category_styles(collection, "house", where="style=mine")
    assert collection.revision() == revision


def test_styles_saved_in_format_1_are_listed_and_keep_their_names(tmp_path):
    [released] = (Path(__file__).parents[1] / "released").glob("*1*/*.sketches")
    with Collection(shutil.copy(released, tmp_path)) as collection:
        summary = clustering.style_summaries(collection, "hog-bof")["house"]
        assert (summary.k, summary.silhouette, summary.stale) == (1, None, False)
        found = clustering.category_styles(collection, "house")
        # The file's own metadata has taken the name `style`.
        assert set(collection.values("style_2", found.ids)) == {"cottage"}


def test_the_overview_loads_no_result(collection, monkeypatch):
    found = styles(collection)
    monkeypatch.delattr(type(collection.results), "load")
    assert clustering.style_summaries(collection) == {n: each.summary for n, each in found.items()}


def test_styles_in_python(collection):
    found = styles(collection, where="label=mug,fish")
    assert list(found) == ["fish", "mug"]
    mugs = styles(collection, "mug")["mug"]
    assert sorted(np.concatenate([*mugs.clusters, mugs.outliers])) == [*collection.ids("label=mug")]


def test_the_nearest_style(collection):
    collection.add(
        Entry(f"{style} {n}", draw("cat", style, n), "cat")
        for style in ("face", "side")
        for n in range(8)
    )
    nearest = clustering.nearest_style(collection, "cat", draw("cat", "side", 99))
    assert {name.split()[0] for name in collection.values("name", nearest.members)} == {"side"}


def test_names_given_to_the_papers_styles_stay_on_show(collection):
    poses = styles(collection, "house", by="pose")["house"]
    assert (poses.features, styles(collection)["house"].by) == ("hog-bof", "kind")
    clustering.name_style(collection, poses, 0, "cottage")
    for found in styles(collection)["house"], clustering.category_styles(collection, "house"):
        assert (found.by, found.names()[0]) == ("pose", "cottage")
    assert clustering.style_summaries(collection)["house"].noun == "pose"
    with pytest.raises(StudioError, match="not by both"):
        styles(collection, features="layout", by="kind")


@pytest.fixture(scope="module")
def real(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with ZipFile(real_data / "tu-berlin-png.zip") as archive:
        wanted = ("png/horse/", "png/bear (animal)/")
        archive.extractall(folder, [n for n in archive.namelist() if n.startswith(wanted)])
    with Collection(folder / "real.sketches", create=True) as made:
        import_sources(made, [folder / "png"])
        yield made


def test_bears_have_kinds_and_horses_have_separate_poses(real):
    found = styles(real)
    assert found["bear (animal)"].headline == "2 separate kinds"
    assert (found["horse"].by, found["horse"].separate) == ("pose", True)
    revision = real.revision()
    assert clustering.category_styles(real, "horse").by == "pose"
    assert clustering.style_summaries(real)["horse"] == found["horse"].summary
    assert real.revision() == revision

import shutil

import pytest

from sketchstudio import Collection, Entry, StudioError, annotate, export, import_sources
from sketchstudio.formats.svg import to_svg
from sketchstudio.starter import draw
from sketchstudio.tasks.workspace import places


def write(path, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_svg(Entry("", draw("house", "front", seed))))


def notes(collection):
    return {entry.name: entry.note for entry in collection.entries(collection.ids())}


@pytest.fixture
def source(tmp_path):
    for number in (1, 2, 3):
        write(tmp_path / "in" / "house" / f"{number}.svg", number)
    return tmp_path / "in"


@pytest.fixture
def study(source):
    with places.collection_for([source]) as collection:
        import_sources(collection, source)
        for number in (1, 2, 3):
            collection.edit.note([number], f"was {number}")
        yield collection


def test_a_moved_file_keeps_its_annotations_and_a_copy_is_another_sketch(study, source):
    study.edit.label([2], "villa")
    (source / "hut").mkdir()
    (source / "house/1.svg").rename(source / "hut/one.svg")
    (source / "house/2.svg").rename(source / "hut/two.svg")
    shutil.copy(source / "house/3.svg", source / "house/0.svg")
    report = import_sources(study, source)
    assert (report.added, report.moved) == (1, 2)
    assert notes(study) == {
        "hut/one.svg": "was 1",
        "hut/two.svg": "was 2",
        "house/3.svg": "was 3",
        "house/0.svg": "",
    }
    assert study.values("label", [1, 2]) == ["hut", "villa"]
    assert import_sources(study, source).added == 0


def test_a_redrawn_files_name_means_the_new_drawing_and_the_old_is_kept(study, source):
    write(source / "house/1.svg", 9)
    assert import_sources(study, source).redrawn == 1
    assert study.ids_by_name(["house/1.svg"]) == {"house/1.svg": 4}
    assert study.entry(1).name.startswith("house/1.svg~")
    assert import_sources(study, source).added == 0
    write(source / "house/1.svg", 1)
    assert import_sources(study, source).added == 0
    assert notes(study)["house/1.svg"] == "was 1"


def test_renumbered_files_keep_their_own_annotations(study, source):
    for number, seed in [(1, 2), (2, 3), (3, 1)]:
        write(source / "house" / f"{number}.svg", seed)
    report = import_sources(study, source)
    assert (report.added, report.redrawn) == (0, 0)
    assert notes(study) == {"house/1.svg": "was 2", "house/2.svg": "was 3", "house/3.svg": "was 1"}


def test_another_sources_file_of_the_same_name_displaces_nothing(study, tmp_path):
    write(tmp_path / "more/house/1.svg", 9)
    assert [import_sources(study, tmp_path / "more").added for _ in range(2)] == [1, 0]
    assert notes(study)["house/1.svg"] == "was 1"


def test_a_renamed_folder_opens_with_its_annotations_and_a_copy_does_not(study, source, tmp_path):
    with places.collection_for([shutil.copytree(source, tmp_path / "copy")]) as other:
        assert other.path != study.path
    renamed = source.rename(tmp_path / "renamed")
    write(tmp_path / "unrelated/1.svg", 9)
    with places.collection_for([tmp_path / "unrelated"]) as other:
        assert other.path != study.path
    with places.collection_for([renamed]) as found:
        assert import_sources(found, renamed).added == 0
        assert notes(found)["house/2.svg"] == "was 2"


def test_a_source_finds_its_collection_after_save_as_and_a_move(study, source, tmp_path):
    saved, moved = tmp_path / "saved.sketches", tmp_path / "moved.sketches"
    study.save_copy(saved)
    places.moved(study.path, saved)
    with places.collection_for([source]) as found:
        assert found.path == saved
    saved.rename(moved)
    with pytest.raises(StudioError, match="no longer there"):
        places.collection_for([source])
    with Collection(moved) as reopened:
        places.opened(reopened)
    with places.collection_for([source]) as found:
        assert found.path == moved


def test_one_file_reached_through_two_sources_is_one_sketch(study, source):
    for other in (source / "house", source / "house/2.svg", source.parent):
        assert import_sources(study, other).added == 0


@pytest.mark.parametrize("order", [[2, 3, 4], [4, 3, 2, 1], [9, 1, 2, 3, 4]])
def test_a_tables_drawings_are_followed_when_its_rows_move(order, tmp_path):
    def write_rows(sizes):
        rows = [f'box,"[""M0 0L{size} 0L{size} 5""]"' for size in sizes]
        (tmp_path / "rows.csv").write_text("\n".join(["category,svg", *rows]))

    with Collection(tmp_path / "c.sketches", create=True) as collection:
        write_rows([1, 2, 3, 4])
        import_sources(collection, tmp_path / "rows.csv")
        write_rows(order)
        assert import_sources(collection, tmp_path / "rows.csv").added == (9 in order)
        ids = collection.ids_by_name([f"rows.csv#{row}" for row in range(len(order))])
        assert collection.values("width", [ids[name] for name in sorted(ids)]) == order


def test_a_name_in_a_table_means_its_new_drawing(tmp_path):
    with Collection(tmp_path / "c.sketches", create=True) as collection:
        for size in (1, 2, 2):
            (tmp_path / "t.csv").write_text(f'name,svg\nfirst,"[""M0 0L{size} 0L{size} 5""]"\n')
            import_sources(collection, tmp_path / "t.csv")
        assert collection.count() == 2
        assert collection.values("width", collection.ids("name=first")) == [2]


def test_an_exported_table_follows_its_sketches_when_their_files_swap(study, source, tmp_path):
    export(study, table := tmp_path / "out.csv")
    table.write_text(table.read_text().replace("house/1.svg,house", "house/1.svg,hut"))
    write(source / "house/1.svg", 2)
    write(source / "house/2.svg", 1)
    import_sources(study, source)
    assert annotate(study, table).changed == 1
    assert study.columns(["label", "note"], [1, 2]) == {
        "label": ["hut", "house"],
        "note": ["was 1", "was 2"],
    }


def test_a_file_moved_within_a_folder_export_keeps_its_note(study, tmp_path):
    export(study, out := tmp_path / "out")
    (out / "hut").mkdir()
    (out / "house/2.svg").rename(out / "hut/2.svg")
    with Collection(tmp_path / "back.sketches", create=True) as back:
        import_sources(back, out)
        assert back.values("note", back.ids("label=hut")) == ["was 2"]

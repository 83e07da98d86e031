import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from sketchstudio.cli import run
from sketchstudio.collection import Collection
from sketchstudio.errors import StudioError
from sketchstudio.sketch import Entry, Sketch
from sketchstudio.sketch.parts import Piece, pieces_of
from sketchstudio.starter import starter_study
from sketchstudio.tasks.annotating import annotate
from sketchstudio.tasks.exporting import export
from sketchstudio.tasks.importing import import_sources
from sketchstudio.tasks.reviewing import suggest_parts

LINES = Sketch.from_strokes([[(0, y), (60, y)] for y in (0, 10, 20)])


@pytest.fixture
def empty(tmp_path):
    with Collection(tmp_path / "parts.sketches", create=True) as made:
        yield made


def names(entry):
    return list(pieces_of(entry.parts, entry.sketch.stroke_count).values())


def test_the_command_names_every_stroke_of_what_has_no_parts_and_changes_nothing(empty, capsys):
    study = [e for e in starter_study() if e.label in ("fish", "mug") and e.fields["age"] > 3]
    fish = [entry for entry in study if entry.parts]
    assert {entry.parts_source for entry in fish} == {"synthetic"}
    empty.add(replace(entry, parts={}) if entry in fish[-2:] else entry for entry in study)
    before = empty.revision()
    assert run(["parts", str(empty.path), "--json"]) == 0
    out, err = capsys.readouterr()
    found = {line["name"]: line["parts"] for line in map(json.loads, out.splitlines())}
    assert (len(found), empty.revision()) == (10, before)
    right = [np.equal(found[entry.name], names(entry)) for entry in fish[-2:]]
    assert np.concatenate(right).mean() > 0.9
    assert "16 sketches as none has parts among mug" in err


def test_left_is_told_from_right_and_odd_drawings_get_an_answer(empty):
    dice = np.random.default_rng(0)
    parts = {"head": (0,), "left eye": (1,), "right eye": (2,)}

    def face(number, swapped):
        ring = np.exp(1j * np.linspace(0, 6.3, 20))
        rings = [50 * ring, *(5 * ring + x + dice.normal(0, 2) - 10j for x in (-20, 20))]
        order = [0, 2, 1] if swapped else [0, 1, 2]
        strokes = [np.column_stack([rings[i].real, rings[i].imag]) for i in order]
        named = {name: (order.index(stroke),) for name, (stroke,) in parts.items()}
        return Entry(str(number), Sketch.from_strokes(strokes), parts=named)

    faces = [face(number, number % 2) for number in range(10)]
    empty.add([*faces[:4], *(replace(each, parts={}) for each in faces[4:])])
    empty.add([Entry("dot", Sketch.from_strokes([[(1, 1)]]))])
    empty.add([Entry("crowd", Sketch.from_strokes([[(x, 0), (x, 1)] for x in range(301)]))])
    *found, dot = (result := suggest_parts(empty)).sketches
    assert [each.parts for each in found] == [names(each) for each in faces[4:]]
    assert np.isfinite(dot.probabilities).all()
    assert "1 sketch of over 300 strokes" in result.details


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_table_of_strokes_goes_out_and_comes_in(empty, tmp_path, suffix):
    empty.add([Entry("a", LINES), Entry("b", LINES)])
    cuts = {Piece(0, 0, 0.3): "=ear", Piece(0, 0.3, 1): None, Piece(1, 0, 0.5): None}
    empty.edit.name_pieces("Cut", {1: cuts | {Piece(1, 0.5, 1): None}})
    empty.edit.accept_parts(2, {Piece(2): "tail"})
    export(empty, table := tmp_path / f"strokes{suffix}", strokes=True)
    assert annotate(empty, table).changed == 0
    before = [(entry.parts, entry.parts_source) for entry in empty.entries([1, 2])]
    for _ in range(2):
        empty.history.undo()
    report = annotate(empty, table)
    assert (report.matched, report.changed) == (2, 2)
    assert [(entry.parts, entry.parts_source) for entry in empty.entries([1, 2])] == before


@pytest.mark.parametrize("first", [0, 1])
def test_strokes_count_from_0_or_1_and_names_may_be_spelled_from_fields(empty, tmp_path, first):
    empty.add(
        Entry(str(n), LINES, fields={"toy": "gears", "variant": n % 2, "game": f"{n // 2}-game"})
        for n in range(4)
    )
    rows = [
        ("gears_1.0-game", 0, "beam"),
        ("gears_0.1-game", 1, "wheel"),
        ("gears_0.1-game", 3, "x"),
    ]
    lines = "".join(f"{name},{stroke + first},{part}\n" for name, stroke, part in rows)
    (table := tmp_path / "labels.csv").write_text(f"sketchID,strokeIndex,strokeLabel\n{lines}")
    report = annotate(empty, table, first_stroke=first or None)
    assert [entry.parts for entry in empty.entries([2, 3])] == [{"beam": (0,)}, {"wheel": (1,)}]
    assert (len(report.problems), f"counted from {first}" in report.notes[-2]) == (1, True)
    table.write_text("name,stroke,part\n0,3,ear\n0,3,tail\n")
    with pytest.raises(StudioError, match="second, different part"):
        annotate(empty, table)


def test_a_table_with_no_stroke_0_counts_from_1_only_if_it_shows_that(empty, tmp_path, capsys):
    empty.add([Entry("a", LINES), Entry("b", LINES)])
    (table := tmp_path / "labels.csv").write_text("name,stroke,part\na,1,ear\na,2,leg\n")
    assert run(["annotate", str(empty.path), str(table)]) != 0
    assert "--first-stroke 0 or --first-stroke 1" in capsys.readouterr().err
    assert run(["annotate", str(empty.path), str(table), "--first-stroke", "0"]) == 0
    table.write_text("name,stroke,part\nb,1,ear\nb,3,leg\n")
    annotate(empty, table)
    assert list(map(names, empty.entries([1, 2]))) == [[None, "ear", "leg"], ["ear", None, "leg"]]


def test_the_machines_stroke_labels_come_in_right(empty, real_data):
    folder = real_data / "studies/machines"
    import_sources(empty, [folder / "strokes.csv"])
    report = annotate(empty, folder / "stroke-labels.csv")
    found = {
        (f"{e.fields['toy_type']}_{e.fields['toy_variant']}.{e.fields['gameID']}", stroke): name
        for e in empty.entries(empty.ids())
        for stroke, name in enumerate(names(e))
    }
    with (folder / "stroke-labels.csv").open() as file:
        rows = {
            (r["sketchID"], int(r["strokeIndex"])): r["strokeLabel"] for r in csv.DictReader(file)
        }
    assert {key: name for key, name in found.items() if name} == {
        key: name for key, name in rows.items() if key in found
    }
    assert (report.changed, len(report.problems)) == (291, len(rows.keys() - found.keys()))


def test_a_table_of_parts_changes_only_what_its_author_changed(empty, tmp_path):
    def names():
        return list(pieces_of(empty.entry(1).parts, 3).values())

    empty.add([Entry("a", LINES, "cat")])
    empty.edit.name_pieces("Name", {1: {Piece(0): "ear", Piece(1): "leg", Piece(2): "tail"}})
    export(empty, table := tmp_path / "strokes.csv", strokes=True)
    exported = table.read_text("utf-8")
    empty.edit.name_part(1, [1], "paw")
    table.write_text(exported.replace(",ear,", ",eye,"), "utf-8")
    annotate(empty, table)
    assert names() == ["eye", "paw", "tail"]
    table.write_text(exported, "utf-8")
    annotate(empty, table)
    assert names() == ["ear", "paw", "tail"]


@pytest.mark.parametrize("has_checksums", [True, False])
def test_an_old_table_of_parts_undoes_no_later_name_removal_or_cut(empty, tmp_path, has_checksums):
    empty.add([Entry("a", LINES), Entry("b", LINES)])
    empty.edit.name_pieces("Name", {1: {Piece(0): "ear", Piece(1): "leg", Piece(2): "tail"}})
    export(empty, table := tmp_path / "strokes.csv", strokes=True)
    lines = table.read_text("utf-8").replace(",ear,", ",eye,").splitlines()
    table.write_text("\n".join(each if has_checksums else each.rsplit(",", 1)[0] for each in lines))
    cut = {Piece(0, 0, 0.5): None, Piece(0, 0.5, 1): None}
    empty.edit.name_pieces("Later", {1: {Piece(1): "paw", Piece(2): None}, 2: cut})
    if not has_checksums:  # as 0.2.0 wrote it
        with pytest.raises(StudioError, match="stroke 2 changed from “leg” to “paw”"):
            annotate(empty, table)
    annotate(empty, table, newer=None if has_checksums else "keep")
    assert list(map(names, empty.entries([1, 2]))) == [["eye", "paw", None], [None] * 4]
    assert table not in empty.sources()

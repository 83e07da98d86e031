"""An exported table, applied again, changes what its author changed and nothing else."""

import random
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchstudio import Collection, Entry, Sketch, StudioError, annotate, export, table
from sketchstudio.collection.fields import MEASURES
from sketchstudio.formats.tables import read_table, write_table
from sketchstudio.sketch.parts import Piece
from sketchstudio.tasks.annotating.respelling import is_respelled
from tests.tasks.test_annotating import counts, rewrite

RELEASED = Path(__file__).parents[1] / "released" / "format-2"
NAMES = {
    "ids": lambda n: str(5152802093400065 + n * 987654321),
    "small": str,
    "files": "d{}.svg".format,
}


def doodles(path, name):
    dice, made = random.Random(0), Collection(path, create=True)
    made.add(
        Entry(
            name(n),
            Sketch.from_strokes([[(0, k), (n, 2 * n + k)] for k in range(n)]),
            dice.choice(["cat", "dog", "cow"]),
            note=dice.choice(["", "1/2", "odd"]),
            fields={"age": dice.randrange(4, 9), "country": dice.choice(["DE", "NA", None])},
        )
        for n in range(1, 13)
    )
    return made


@pytest.fixture
def study(tmp_path):
    with doodles(tmp_path / "c.sketches", NAMES["ids"]) as made:
        export(made, tmp_path / "t.csv")
        yield made


@pytest.fixture(scope="module", params=NAMES)
def exported(request, tmp_path_factory):
    """The collection has moved on since, so a cell that is wrongly applied always shows."""
    folder = tmp_path_factory.mktemp("exported")
    with doodles(folder / "c.sketches", NAMES[request.param]) as made:
        export(made, folder / "t.csv")
        made.edit.label([2, 3], "newer")
        yield made, read_table(folder / "t.csv")


def permuted(table, block, order, path):
    rows = [row.cells for row in table.rows()]
    moved = [
        [rows[other if column in block else own][column] for column in range(len(table.header))]
        for own, other in enumerate(order)
    ]
    write_table(path, table.header, moved)
    return path


@settings(max_examples=40, deadline=None)
@given(order=st.permutations(range(12)), data=st.data())
def test_permuting_rows_or_the_columns_up_to_any_one_changes_nothing(exported, order, data):
    collection, table = exported
    block = range(data.draw(st.integers(1, len(table.header)) | st.just(len(table.header))))
    path = permuted(table, block, order, collection.path.with_name("sorted.csv"))
    report = annotate(collection, path, clear_blank=True, preview=True)
    assert (report.matched, report.changes, report.problems) == (12, [], [])


@settings(max_examples=40, deadline=None)
@given(order=st.permutations(range(12)), data=st.data())
def test_permuting_any_columns_with_the_name_changes_nothing(exported, order, data):
    collection, table = exported
    # If the checksums and every measure move too, it is the same as swapping cells by hand.
    witnesses = [table.header.index(heading) for heading in ("checksums", MEASURES[0].name)]
    block = data.draw(st.sets(st.sampled_from(range(len(table.header)))))
    block = {0, *block} - {data.draw(st.sampled_from(witnesses))}
    path = permuted(table, block, order, collection.path.with_name("sorted.csv"))
    with suppress(StudioError):
        assert annotate(collection, path, clear_blank=True, preview=True).changes == []


def test_edits_in_a_partly_sorted_table_follow_the_name_or_are_asked_about(study, tmp_path):
    path = permuted(read_table(tmp_path / "t.csv"), range(7), range(11, -1, -1), tmp_path / "t.csv")
    rewrite(path, lambda rows: rows[0].update(label="ant", age="99"))
    report = annotate(study, path)
    assert [(each.id, each.field, each.after) for each in report.changes] == [(12, "label", "ant")]
    assert "age was not sorted with the names" in report.problems[0]


def test_one_column_sorted_alone_is_refused_but_two_labels_may_swap(study, tmp_path):
    path = tmp_path / "t.csv"
    column = read_table(path).header.index("age")
    with pytest.raises(StudioError, match="age has been sorted apart"):
        annotate(
            study, permuted(read_table(path), [column], [*range(1, 12), 0], tmp_path / "s.csv")
        )
    swap = {"cat": "dog", "dog": "cat", "cow": "cow"}
    before = study.values("label", study.ids())
    rewrite(path, lambda rows: [row.update(label=swap[row["label"]]) for row in rows])
    annotate(study, path)
    assert study.values("label", study.ids()) == [swap[label] for label in before]


def test_a_partly_sorted_table_is_refused_where_checksums_cannot_help(study, tmp_path):
    export(study, tmp_path / "folder")
    with doodles(tmp_path / "other.sketches", NAMES["ids"]) as other:
        for collection, name in [(other, "t.csv"), (study, "folder/annotations.csv")]:
            table = read_table(tmp_path / name)
            with pytest.raises(StudioError, match="sorted apart"):
                annotate(
                    collection, permuted(table, range(7), range(11, -1, -1), tmp_path / "s.csv")
                )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_cell_that_is_changed_back_is_changed_back(suffix, study, tmp_path):
    study.edit.accept({1: "guessed"})
    study.edit.note([1], "")
    export(study, path := tmp_path / f"mine{suffix}")
    before, original = study.entry(1), path.read_bytes()
    rewrite(path, lambda rows: rows[0].update(label="oops", note="oops", age=99, tags="oops"))
    assert annotate(study, path).changed == 1
    path.write_bytes(original)
    assert annotate(study, path).changed == 1
    after = study.entry(1)
    for name in ("label", "label_source", "note", "tags"):
        assert getattr(after, name) == getattr(before, name)
    assert str(after.fields["age"]) == str(before.fields["age"])


def test_neither_a_colleagues_copy_nor_applying_again_undoes_later_work(study, tmp_path):
    mine, theirs = tmp_path / "t.csv", tmp_path / "theirs" / "t.csv"
    theirs.parent.mkdir()
    shutil.copy(mine, theirs)
    rewrite(mine, lambda rows: [row.update(label="mine") for row in rows[:2]])
    rewrite(theirs, lambda rows: rows[2].update(label="theirs"))
    annotate(study, mine)
    assert "label: kept 2 values newer than the table, for " in annotate(study, theirs).details
    study.edit.label([2], "typed later")
    assert annotate(study, mine).changed == 0
    assert study.values("label", [1, 2, 3]) == ["mine", "typed later", "theirs"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_cell_that_was_edited_in_both_keeps_the_collections_value(suffix, study, tmp_path):
    study.edit.annotate("", {"ok": {1: "yes", 2: "yes"}, "tags": {2: "a, b"}, "age": {2: "007"}})
    export(study, path := tmp_path / f"mine{suffix}")
    here = {"label": "here", "age": 50, "ok": None, "tags": "here", "added": "here"}
    study.edit.annotate("", {name: {1: value} for name, value in here.items()})
    study.edit.label([2], "undone")
    study.history.undo()
    there = {"label": "there", "age": 60, "ok": "no", "tags": "there", "added": "there"}
    rewrite(path, lambda rows: [row.update(there) for row in rows[:2]])
    before, report = study.entry(1), annotate(study, path)
    assert [each.id for each in report.changes] == [2] * 5
    assert study.values("label", [1, 2]) == ["here", "there"]
    assert f"{before.name}: kept label “here”, not the table's “there”" in report.notes
    [caution] = (note for note in report.notes if note.kind == "caution")
    assert caution.startswith("Kept 5 values edited both here and in the table")
    assert [each.id for each in annotate(study, path, newer="replace").changes] == [1] * 5


@pytest.mark.parametrize("is_changed_back", [False, True])
def test_a_tables_next_version_keeps_an_edit_made_in_between(is_changed_back, study, tmp_path):
    path, first = tmp_path / "t.csv", study.entry(1).label
    for label in ("ant", "bee"):
        rewrite(path, lambda rows, label=label: rows[0].update(label=label))
        assert annotate(study, path).changed == 1
    study.edit.label([1], "typed later")
    rewrite(path, lambda rows: rows[0].update(label=first if is_changed_back else "cod"))
    report = annotate(study, path)
    assert (report.changed, len(report.conflicts)) == (0, 1)


def test_a_frame_meets_the_same_conflicts(study):
    study.edit.annotate("", {"tags": {2: "a, b"}, "score": {1: 1}, "day": {2: "2024-03-01"}})
    frame, narrow = table(study), table(study, fields="label")
    study.edit.label([1], "here")
    frame.loc[[1, 2], ["label", "tags", "day"]] = "there", "there", datetime(2024, 3, 2)
    assert [(each.id, each.field) for each in annotate(study, frame).conflicts] == [(1, "label")]
    assert annotate(study, narrow.assign(score=2)).conflicts == []


def test_a_part_that_was_named_in_both_keeps_the_collections_name(study, tmp_path):
    export(study, path := tmp_path / "parts.csv", strokes=True)
    study.edit.name_pieces("", {1: {Piece(0): "here"}})
    rewrite(path, lambda rows: [row.update(part="there") for row in rows[:2]])
    report = annotate(study, path)
    assert [[each.id for each in found] for found in (report.conflicts, report.changes)] == [
        [1],
        [2],
    ]
    assert list(study.entry(1).parts) == ["here"]
    annotate(study, path, newer="replace")
    assert list(study.entry(1).parts) == ["there"]


def test_the_notes_name_only_what_was_edited(study, tmp_path):
    rewrite(tmp_path / "t.csv", lambda rows: rows[0].update(label="ant", score=3))
    assert annotate(study, tmp_path / "t.csv").notes == [
        "Matched by name",
        "Took score (new number field), label",
        "Measures and results are not applied",
    ]


def test_a_column_is_taken_wherever_it_is_inserted_and_errors_are_blank(study, tmp_path):
    def change(rows):
        for row in rows:
            row |= {"style": "a", "age.months": 70}
            row["checksums"] = row.pop("checksums")
        rows[0].update(label="#N/A", note="#DIV/0!")

    rewrite(tmp_path / "t.csv", change)
    report = annotate(study, tmp_path / "t.csv")
    assert {each.field for each in report.changes} == {"style", "age.months"}


RESPELLED = {
    "1/2": ["01/02/27", "2-Jan", "01. Feb", "2027-02-01"],
    "14:05": ["02:05:00 PM", "14:05:00"],
    "25:30": ["25:30:00"],
    "12345678901234567": ["1.23456789012346E+016", "1,23457E+16", "12345678901234500"],
    "2017-03-09 00:28:55.637": [
        "2017-03-09 00:28:56",
        "3/9/2017 0:28",
        "09.03.2017 00:28",
        "28:55.6",
    ],
    "2024-03-01": ["03/01/24", "01.03.2024"],
    "March 3": ["03/03/27", "3-Mar"],
    "50%": ["50.00%", "0.5"],
    "$5": ["$5.00"],
    "(5)": ["-5"],
    "12e3": ["1.20E+04"],
    "1,200": ["1200", "1.2"],
    "true": ["TRUE"],
    "007": ["7"],
    "0.0123456789012": ["0.012345679"],
}
EDITED = {
    "1/2": ["1/3", "2/1", "01/03/27"],
    "14:05": ["14:06", "02:05:00 AM"],
    "12345678901234567": ["12345678901234568"],
    "2024-03-01": ["2024-01-03", "03/02/24", "2025-03-01"],
    "2024-03-01 10:30:20": ["2024-03-01", "2024-03-01 10:30:00"],
    "1.25": ["1.3", "125"],
    "1.200": ["1200"],
    "cat": ["Cat", ""],
}


@pytest.mark.parametrize("pairs", [RESPELLED, EDITED])
def test_a_spreadsheets_own_spellings_are_told_from_edits(pairs):
    wrong = [(a, b) for a in pairs for b in pairs[a] if is_respelled(a, b) != (pairs is RESPELLED)]
    assert wrong == []


def test_a_respelled_cell_is_no_edit_even_if_its_value_has_changed_since(study, tmp_path):
    old, new = list(RESPELLED)[:12], [spellings[0] for spellings in RESPELLED.values()]
    days = dict.fromkeys(range(1, 13), "2017-03-09 00:28:55.637")
    study.edit.annotate("", {"note": dict(enumerate(old, 1)), "day": days})
    export(study, path := tmp_path / "t.csv")
    study.edit.note([1, 2], "newer")

    def saved(rows):
        for row, note in zip(rows, new, strict=False):
            row.update(name=f"{float(row['name']):.5E}", note=note, day="3/9/2017 0:28")

    rewrite(path, saved)
    assert counts(annotate(study, path)) == (12, 0)


def test_a_respelled_column_that_a_sort_left_behind_is_no_edit(study, tmp_path):
    study.edit.annotate("", {"code": {n: f"00{n}" for n in range(1, 13)}})
    export(study, path := tmp_path / "t.csv")
    rewrite(path, lambda rows: [row.update(code=int(row["code"])) for row in rows])
    report = annotate(study, permuted(read_table(path), range(7), range(11, -1, -1), path))
    assert (report.changes, report.problems) == ([], [])


def test_a_released_table_can_be_partly_sorted_and_its_results_stay_out(tmp_path):
    table = read_table(RELEASED / "table.csv")
    order = range(len(list(table.rows())))[::-1]
    with Collection(shutil.copy(RELEASED / "study.sketches", tmp_path)) as released:
        assert (
            annotate(released, permuted(table, range(7), order, tmp_path / "s.csv")).changes == []
        )
        with Collection(tmp_path / "new.sketches", create=True) as new:
            new.add(Entry(each.name, each.sketch) for each in released.entries(released.ids()))
            annotate(new, RELEASED / "table.csv")
            assert {f.name for f in new.fields().users} == {f.name for f in released.fields().users}

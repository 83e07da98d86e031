"""Real studies, as their labs saved them."""

import pytest

from tests.formats.table_support import Result


@pytest.mark.parametrize(
    ("name", "drawings", "strokes", "labels", "fields", "is_timed"),
    [
        ("children/drawings.csv", 467, 3487, 38, {"age", "session_id", "filename"}, True),
        ("machines/strokes.csv", 300, 5848, 3, {"gameID", "trialNum", "condition"}, True),
        ("chairs/stroke_log.csv", 48, 197, 12, {"gameid", "trialNum"}, True),
        ("objects.json", 1200, 10320, 3, {"target", "outcome"}, False),
        ("spirals", 2, 2, 0, set(), True),
        ("inkml", 20, 215, 20, {"truth", "UI"}, False),
    ],
)
def test_with_no_option(name, drawings, strokes, labels, fields, is_timed, real_data):
    result = Result(real_data / "studies" / name)
    assert result.problems == []
    assert len(result.entries) == len({entry.name for entry in result.entries}) == drawings
    assert sum(entry.sketch.stroke_count for entry in result.entries) == strokes
    assert len({entry.label for entry in result.entries} - {None}) == labels
    assert all(fields <= entry.fields.keys() for entry in result.entries)
    assert all((entry.sketch.times is not None) == is_timed for entry in result.entries)


def test_childrens_times_agree_with_the_labs_durations(real_data):
    for entry in Result(real_data / "studies/children/drawings.csv").entries:
        assert entry.sketch.times[-1] == pytest.approx(1000 * float(entry.fields["draw_duration"]))


def test_a_log_of_pictures_names_its_two_blank_ones(real_data):
    result = Result(real_data / "studies/chairs/clickedObj_log.csv")
    assert len(result.entries) == 46
    assert result.problems == [f"line {n}: the picture is blank" for n in (7, 20)]


def test_a_pattern_whose_middle_holds_its_separator(real_data):
    result = Result(real_data / "studies/chairs/svg.zip", pattern="{game}_{label}_{repetition}")
    assert (len(result.entries), result.problems, result.notices) == (2600, [], [])
    assert len({entry.label for entry in result.entries}) == 16
    assert {entry.fields["repetition"] for entry in result.entries} == {f"0{n}" for n in range(8)}


def test_scans_and_tables_of_other_things(real_data):
    assert len(Result(real_data / "studies/scans/c12_2_tower.jpg").entries) == 1
    for name in ("children/guesses.csv", "machines/stroke-labels.csv", "chairs/trials.csv"):
        assert "use annotate" in Result(real_data / "studies" / name).problems[0]


def test_part_numbers_are_not_times(real_data):
    for entry in Result(real_data / "formats/part-ids.ndjson").entries:
        assert entry.sketch.times is None
        assert sum(map(len, entry.parts.values())) == entry.sketch.stroke_count

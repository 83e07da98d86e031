"""A long table reads as a short one does, though its first rows do not show how it is written."""

import pytest

import sketchstudio as ss
from sketchstudio.formats.drawing_tables import reader
from sketchstudio.formats.tables import table as tables
from sketchstudio.tasks.importing import import_sources
from tests.formats.table_support import PATHS, Result

EARLY = 16


@pytest.fixture(autouse=True)
def short_samples(monkeypatch):
    monkeypatch.setattr(tables.Table, "sampled", 6)
    monkeypatch.setattr(reader, "_SAMPLE_ROWS", 15)


def log(path, heading, values, separator=",", per_stroke=True):
    """Each value goes with a drawing, in a row of its own or in one for each stroke."""
    drawn = list(enumerate(PATHS)) if per_stroke else [(0, PATHS)]
    rows = [["sketch_id", "stroke", "d", heading]]
    rows += [[k, n, d, value] for k, value in enumerate(values) for n, d in drawn]
    path.write_text("\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows))
    return path


@pytest.mark.parametrize("per_stroke", [True, False])
@pytest.mark.parametrize(
    ("separator", "early", "late", "meant"),
    [
        (",", "", ["01.02.2024", "14.03.2024"], ["2024-02-01", "2024-03-14"]),
        (",", "NA", ["1/2/2024", "3/14/2024"], ["2024-01-02", "2024-03-14"]),
        (",", "2024-01-05", ["01.02.2024", "14.03.2024"], ["2024-02-01", "2024-03-14"]),
        (",", "", ["NA", "DE"], ["NA", "DE"]),
        (",", "", ["1,200", "950"], ["1200", "950"]),
        (";", "", ["1.200", "6,5"], ["1200", "6.5"]),
        (";", "6", ["7,250", "6,5"], ["7.250", "6.5"]),
        ("\t", "6", ["7,250", "6,5"], ["7.250", "6.5"]),
        ("\t", "6", ["1 200", "7"], ["1200", "7"]),
    ],
)
def test_a_format_that_only_later_rows_show(separator, early, late, meant, per_stroke, tmp_path):
    result = Result(log(tmp_path / "t.csv", "v", [early] * EARLY + late, separator, per_stroke))
    assert [entry.fields["v"] for entry in result.entries[EARLY:]] == meant
    assert result.notes.count("v: ") == (late != meant)


@pytest.mark.parametrize(
    ("separator", "early", "late", "message"),
    [
        (",", "", "01/02/2024", "--dates day-first"),
        (",", "2024-01-05", "01/02/2024", "--dates day-first"),
        (",", "14/03/2024", "03/14/2024", "v: dates stay text"),
        (",", "6", "6,5", "6,5 stay text"),
        ("\t", "6", "7,250", "--decimal comma"),
    ],
)
def test_a_doubt_that_only_later_rows_raise(separator, early, late, message, tmp_path):
    result = Result(log(tmp_path / "t.csv", "v", [early] * EARLY + [late], separator))
    assert result.entries[-1].fields["v"] == late
    assert message in result.notes


def test_late_dates_can_be_compared(tmp_path):
    with ss.Collection(tmp_path / "c.sketches", create=True) as made:
        import_sources(made, [log(tmp_path / "t.csv", "day", [""] * EARLY + ["14.03.2024"])])
        assert made.values("name", made.ids("day>=2024-03-01")) == [str(EARLY)]


def test_columns_that_start_late_have_their_roles(table):
    early = [[k, n, PATHS[n], "", "", ""] for k in range(EARLY) for n in range(3)]
    late = [["z", n, PATHS[n], 1.5 * n, "red", "house"] for n in range(3)]
    header = "sketch_id,stroke,d,start,pen_color,word"
    long, short = table(header, early + late).entries[-1], table(header, late).entries[0]
    assert (long.label, long.sketch.times[-1]) == ("house", 3000)
    assert (long.sketch.medium, long.fields) == (short.sketch.medium, short.fields)


def test_drawings_that_start_late(table):
    rows = [["a", n, ""] for n in range(EARLY)] + [["a", n, repr(PATHS)] for n in (20, 21)]
    assert table("subject,trial,svg", rows).counts == [("a_20", 3), ("a_21", 3)]

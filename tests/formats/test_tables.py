import datetime
import io
import json
import zipfile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchstudio.errors import StudioError
from sketchstudio.formats.tables import TableError, open_table, read_table, table_bytes, write_table
from tests.formats.support import zipped


def opened(data, name="t.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    return open_table(lambda: io.BytesIO(data), name, **options)


def contents(table):
    return [table.header, *(row.cells for row in table.rows())]


def column(*cells, separator=",", heading="x", **said):
    """One column's cells as they are understood, and the notes."""
    lines = [f'r{separator}"{cell}"' for cell in cells]
    table = opened("\n".join([f"name{separator}{heading}", *lines]))
    vars(table).update(said)
    return [table.clean(row.cells)[1] for row in table.scan()], " ".join(table.notes)


@pytest.mark.parametrize("separator", ",;\t| :")
def test_cells_stay_as_the_file_has_them(separator):
    rows = [["id", "country", "label", "key"], ["007", "NA", "null", "5152802093400065"]]
    assert contents(opened("\n".join(map(separator.join, rows)))) == rows


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("name,label\r\na,cat\r\n", 2),
        ('name, label\r"a", "cat"\r', 2),
        ("\ufeffname;label;\n\na;cat;\n;;\n", 3),
        ("sep=;\nMy labels, spring\n\n name ;label\na;cat\n", 5),
        ("Report,\n,\nname,label\na,cat\n", 4),
        ("# Exported: today, by us\nSource:,lab\nname,label\na,cat\n", 4),
        ("```csv\nname,label\na,cat\n```\n", 3),
        ("name,label\nname,label\na,cat", 3),
    ],
)
def test_the_header_is_found(text, line):
    table = opened(text)
    assert (table.header, list(table.rows())) == (["name", "label"], [(line, ["a", "cat"])])


def test_commas_in_cells_do_not_hide_the_separator():
    rows = [["", "svg"], ["0", "M1,2l3,4"], ["1", "M5,6l7,8"]]
    assert contents(opened("\n".join(map("\t".join, rows)))) == rows


@pytest.mark.parametrize(
    ("separator", "written", "meant"),
    [
        (";", ["1,5", "1.234,5", "2", "−3,25"], ["1.5", "1234.5", "2", "-3.25"]),
        (",", ["950", "1,200", "1,00,500.5"], ["950", "1200", "100500.5"]),
        ("\t", ["1,200,000", "1 200", "1'200.5"], ["1200000", "1200", "1200.5"]),
        ("\t", ["1.200", "007"], ["1.200", "007"]),
        (",", ["1,5", "2"], ["1,5", "2"]),
        (",", ["5", "#NULL!", "NA"], ["5", "", ""]),
        (",", ["cat", "NA", "#N/A", "none"], ["cat", "", "", "none"]),
        (",", ["DE", "NA", "#N/A"], ["DE", "NA", ""]),
        (
            ",",
            ["14.03.2023", "01.02.2024", "2024-01-02"],
            ["2023-03-14", "2024-02-01", "2024-01-02"],
        ),
        (",", ["3/14/55", "1/2/24 2:05 PM"], ["1955-03-14", "2024-01-02 14:05:00"]),
        (",", ["1 March 2024", "Mar 2, 2024", "03-Mar-24"], [f"2024-03-0{n}" for n in "123"]),
        (",", ["2024/03/01 10:00:00 AM GMT+1"], ["2024-03-01 10:00:00+01:00"]),
        (",", ["14/03/2024", "03/14/2024"], ["14/03/2024", "03/14/2024"]),
        (",", ["1.2.10", "1/2", "14:05"], ["1.2.10", "1/2", "14:05"]),
    ],
)
def test_a_column_is_read_in_one_format(separator, written, meant):
    assert column(*written, separator=separator)[0] == meant


@pytest.mark.parametrize(
    ("cell", "option", "readings"),
    [
        ("01/02/2024", "dates", {"day-first": "2024-02-01", "month-first": "2024-01-02"}),
        ("1,200", "decimal", {"point": "1200", "comma": "1.200"}),
        ("1.200", "decimal", {"point": "1.200", "comma": "1200"}),
    ],
)
def test_what_could_be_read_in_two_ways_is_asked(cell, option, readings):
    cells, notes = column(cell, separator=";")
    assert cells == [cell]
    assert f"{cell} could be" in notes
    for answer, meant in readings.items():
        assert column(cell, separator=";", **{option: answer})[0] == [meant]


def test_another_column_or_a_far_row_settles_a_doubt():
    table = opened("a;b\n1,5;1.234\n")
    assert table.clean(next(table.scan()).cells) == ["1.5", "1234"]
    assert column(*["01/02/2024"] * 500, "13/02/2024")[0][0] == "2024-02-01"


@pytest.mark.parametrize(
    ("separator", "first", "far", "meant"),
    [
        (",", "05/05/2024", ["05/06/2024", "05/20/2024"], ["2024-05-06", "2024-05-20"]),
        (";", "6", ["6,5", "7,250"], ["6.5", "7.250"]),
        (";", "6", ["7,250"], ["7,250"]),
        ("\t", "6", ["7,250"], ["7,250"]),
    ],
)
def test_first_rows_that_show_no_format_impose_none(separator, first, far, meant):
    assert column(*[first] * 500, *far, separator=separator)[0][500:] == meant


def test_a_guessed_encoding_is_named_and_can_be_replaced():
    table = opened("name,label,note\na,café,10°–20°\nb,Käfer,\n".encode("cp1252"))
    assert [row.cells[1] for row in table.rows()] == ["café", "Käfer"]
    assert "cp1252" in table.notes[0]
    named = opened("name,label\na,château\n".encode("mac-roman"), encoding="mac-roman")
    assert (contents(named)[1], named.notes) == (["a", "château"], [])
    with pytest.raises(StudioError, match="no encoding called"):
        opened("a,b", encoding="klingon")


@pytest.mark.parametrize(
    "start", ["Name;LABEL\r\na;", "svg;label\n" + "M1,2c3,4 5,6 7,8" * 99 + ";"]
)
@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        *[("vélo à côté", "cp1252"), ("Käfer", "cp1252"), ("кот", "cp1251"), ("ねこ", "cp932")],
        *[("żółw", "cp1250"), ("γάτα", "cp1253"), ("kuş ağaç", "cp1254"), ("חתול", "cp1255")],
    ],
)
def test_one_label_is_enough_for_the_usual_code_pages(start, label, encoding):
    assert contents(opened((start + label).encode(encoding)))[1][1] == label


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_the_only_accent_lies_far_down(encoding):
    text = "name,label\n" + "some name,cat\n" * 30_000 + "last,café\n"
    assert contents(opened(text.encode(encoding)))[-1] == ["last", "café"]


@pytest.mark.parametrize("shift", range(3))
def test_utf8_is_known_wherever_its_sample_is_cut(shift):
    text = "name,label\n" + "x" * shift + ",café" + "猫" * 50_000
    assert opened(text).encoding == "utf-8"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        ("", "t.csv", "empty"),
        (",,\n", "t.csv", "empty"),
        ("1,2\n3,4\n", "t.csv", "no header"),
        ("name,note\na,one,two\n", "t.csv", "line 2 has more cells"),
        ('name,note\na,"open\nb,x\n', "t.csv", "line 2 has a stray or unclosed quote"),
        (b"\x89PNG\0\0\0\x01\x02", "t.csv", "not a text table"),
        (b"PK\x03\x04 cut", "t.xlsx", "damaged"),
        ('[{"a": 1}, {"a": ', "t.json", "record 2: not valid JSON"),
        ('[{"a": 1}', "t.json", "cut short"),
        ('{"a": 1}\n{"a": 2}\n1\n', "t.jsonl", "line 3: not a JSON object"),
    ],
)
def test_faults_are_named(data, name, cause):
    with pytest.raises(TableError, match=cause):
        contents(opened(data, name))


RECORDS = [{"id": "007", "n": 5152802093400065}, {"n": None, "more": [1]}]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=1),
        json.dumps({"trials": RECORDS}),
        "\n".join(map(json.dumps, RECORDS)),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    ],
)
def test_json_in_every_layout(text):
    expected = [["id", "n", "more"], ["007", 5152802093400065, ""], ["", "", [1]]]
    assert contents(opened(text, "t.json")) == expected


def test_a_json_array_longer_than_one_read():
    records = [{"n": n, "text": "x" * 999} for n in range(3000)]
    assert [row.cells[0] for row in opened(json.dumps(records), "t.json").rows()] == [*range(3000)]


def test_a_sheet_below_a_title_and_behind_notes(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Read", "me", "first", "of", "all"])
        sheet = book.add_worksheet("Data")
        sheet.write(1, 1, "A title")
        sheet.write_row(3, 1, ["name", "age"])
        sheet.write_row(4, 1, ["007", 6])
    table = read_table(tmp_path / "t.xlsx")
    assert (table.header, list(table.rows())) == (["name", "age"], [(5, ["007", 6])])
    assert table.notes == ["of 2 sheets, only Data was read"]


@pytest.mark.parametrize("stray", ["XFD1048576", "Z90", "H2"])
def test_stray_cells_and_scratch_sheets_do_not_spoil_a_workbook(stray, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        scratch, numbers, sheet = (book.add_worksheet() for _ in range(3))
        for place in ("A1", "B2", stray):
            scratch.write(place, "oops")
        for row in range(50):
            numbers.write_row(row, 0, range(5))
        for row, cells in enumerate([["name", "age"], ["a", 5], ["b", 6]]):
            sheet.write_row(row, 0, cells)
        sheet.write(stray, "oops")
    assert contents(read_table(tmp_path / "t.xlsx")) == [["name", "age"], ["a", 5], ["b", 6]]


def test_merged_cells_fill_their_range_but_a_title_is_no_header(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:D2", "Our study")
        sheet.write_row("B3", ["child", "name", "score"])
        sheet.merge_range("B4:B6", "p1")
        sheet.write_column("C4", ["a", "b", "c"])
        sheet.merge_range("D4:D5", 7)
    assert contents(read_table(tmp_path / "t.xlsx")) == [
        ["child", "name", "score"],
        *[["p1", "a", 7], ["p1", "b", 7], ["p1", "c", ""]],
    ]


def test_merged_cells_of_an_ods_file_too():
    def cell(text, spanned=""):
        start = f'<table:table-cell office:value-type="string" {spanned}>'
        return f"{start}<text:p>{text}</text:p></table:table-cell>"

    covered, margin = (
        "<table:covered-table-cell/>",
        '<table:table-cell table:number-columns-repeated="2"/>',
    )
    rows = [
        [cell("Our study", 'table:number-columns-spanned="3"'), covered, covered],
        map(cell, ["child", "name", "score"]),
        [cell("p1", 'table:number-rows-spanned="2"'), cell("a"), cell("7")],
        [covered, cell("b", 'table:number-columns-spanned="2"'), covered],
    ]
    lines = [f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>']
    lines += [f"<table:table-row>{margin}{''.join(row)}</table:table-row>" for row in rows]
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="Data">{"".join(lines)}</table:table>'
    book = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {names}>{sheet}</office:document-content>",
    }
    assert contents(opened(zipped(book), "t.ods")) == [
        ["child", "name", "score"],
        *[["p1", "a", "7"], ["p1", "b", "b"]],
    ]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_typed_tables_come_back(suffix, tmp_path):
    if suffix == ".parquet":
        pytest.importorskip("pyarrow")
    header, day = ["text", "number", "yes", "day"], datetime.date(2024, 2, 1)
    rows = [
        ["=1+1", 1.5, True, day],
        ["007", float("nan"), None, None],
        ["<r>&</r>", 2, False, day],
    ]
    write_table(tmp_path / f"t{suffix}", header, iter(rows), [str, float, bool, datetime.date])
    assert contents(read_table(tmp_path / f"t{suffix}")) == [
        header,
        ["=1+1", 1.5, True, "2024-02-01"],
        ["007", "", "", ""],
        ["<r>&</r>", 2, False, "2024-02-01"],
    ]


def test_a_sheet_has_no_formula_and_rounds_no_id(tmp_path):
    write_table(tmp_path / "t.xlsx", ["a", "b"], [["=1+1", 5152802093400065]])
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    assert contents(read_table(tmp_path / "t.xlsx"))[1] == ["=1+1", "5152802093400065"]
    with pytest.raises(StudioError, match="at most 32,767"):
        write_table(tmp_path / "long.xlsx", ["a"], [["x" * 40_000]])
    assert [path.name for path in tmp_path.iterdir()] == ["t.xlsx"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.text(
            st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from("\n\t,;\"'=")
        ),
        max_size=4,
    )
)
def test_any_text_survives_csv(notes):
    rows = [["name", "note"], *([f"n{i}", note] for i, note in enumerate(notes))]
    assert contents(opened(table_bytes(rows[0], rows[1:]))) == rows


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('ab1,;\t"\n\r []{}:#', max_size=40), st.sampled_from(["t.csv", "t.json"]))
def test_any_text_is_read_or_refused(text, name):
    try:
        header, *rows = contents(opened(text, name))
    except TableError:
        return
    assert all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize("header", ["a,b,c", "id,label,x", "name,label,note"])
def test_the_headings_do_not_sway_the_encoding(header):
    assert contents(opened(f"{header}\na,café,10°–20°\n".encode("cp1252")))[1][1] == "café"

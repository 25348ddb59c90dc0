import datetime
import zipfile

import openpyxl
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, load
from activedac.readers.formats.number_formats import shown

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def workbook(path, **sheets):
    """A cell is a value, or a value and its number format."""
    book = openpyxl.Workbook()
    for title, table in sheets.items():
        sheet = book.create_sheet(title)
        for r, row in enumerate(table, 1):
            for c, given in enumerate(row, 1):
                value, number_format = given if isinstance(given, tuple) else (given, "General")
                sheet.cell(r, c, value).number_format = number_format
    book.save(path)
    return path


def test_sheets(tmp_path, rows):
    table = [["My calls"], [], ["dialogue", "text", "act"], [1, "007", 1], [1.0, "=)", 1.0], [2, 5]]
    path = workbook(tmp_path / "a.xlsx", notes=[["read me"]], calls=table)
    assert rows(load(path)) == [("1", "", "007", "1"), ("1", "", "=)", "1"), ("2", "", "5", "")]
    workbook(path, may=table, june=table[:4])
    with pytest.raises(UserError, match="several sheets.*`sheet`"):
        load(path)
    assert len(load(path, ReadOptions(sheet="June"))) == 1


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (7, "000", "007"),
        (0.5, "0%", "50%"),
        (0.125, "0.00%", "12.50%"),
        (2.5, "0", "3"),
        (-1.5, "0.0#", "-1.5"),
        (1200, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$1,200.00"),
        (5, "#,##0\\ [$€-407]", "5 €"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012345, "General", "123456789012345"),
        (12, "0.00E+00", "12"),
        (True, "General", "TRUE"),
        (datetime.time(10, 30), "h:mm", "10:30"),
    ],
)
def test_numbers_are_read_as_they_are_shown(value, number_format, expected):
    assert shown(value, number_format) == expected


@pytest.mark.parametrize("last", [1, None])
def test_a_feature_keeps_its_exact_value(last, tmp_path):
    table = [["text", "pitch"], [(7, "000"), (0.256, "0%")], ["b", last]]
    corpus = load(workbook(tmp_path / "a.xlsx", calls=table), ReadOptions(dense_columns=("pitch",)))
    assert corpus.utterances.text[0] == "007"
    assert corpus.utterances.dense[0, 0] == pytest.approx(0.256)


@pytest.mark.parametrize("id_", [1.23456789012346e18, (1234567890123460000, "0"), "1.23457E+18"])
def test_rounded_ids_are_refused(id_, tmp_path):
    with pytest.raises(UserError, match="spreadsheet rounded the ids in the column 'call_id'"):
        load(workbook(tmp_path / "a.xlsx", calls=[["call_id", "text"], [id_, "hi"]]))


def test_escapes_in_shared_strings_are_undone_once(tmp_path):
    plain = workbook(tmp_path / "plain.xlsx", calls=[["text"], [0]])
    strings = f'<sst xmlns="{MAIN}"><si><t>_x005F_x2019_ and_x000A_so</t></si></sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listing = f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/>'
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new:
        new.writestr("xl/strings.xml", strings)
        for name in old.namelist():
            content = old.read(name).decode().replace('t="n"', 't="s"')
            new.writestr(name, content.replace("<Default", listing + "<Default", 1))
    assert list(load(tmp_path / "a.xlsx").utterances.text) == ["_x2019_ and\nso"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.docx"])
def test_a_zip_bomb_is_refused(name, tmp_path):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.xml", b" " * 30_000_000)
    with pytest.raises(UserError, match="unpacks to"):
        load(tmp_path / name)


def test_a_merged_cell_fills_its_rows(tmp_path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Calls in May"])
    book.active.append(["dialogue", "speaker", "text"])
    for row in [
        ["c", "A", "Hi."],
        [None, None, "Open?"],
        [],
        [None, "B", "Yes."],
        ["d", None, "Hm."],
    ]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A6", "B3:B5"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert [row[:3] for row in rows(load(tmp_path / "a.xlsx"))] == [
        ("c", "A", "Hi."),
        ("c", "A", "Open?"),
        ("c", "B", "Yes."),
        ("d", "", "Hm."),
    ]

"""Workbooks written by openpyxl, XlsxWriter and LibreOffice, none of which the reader uses."""

import datetime
import shutil
import subprocess
import zipfile

import pytest
import xlsxwriter
from lab_files import needs, read, said, values, workbook

from adequa.errors import InputError
from adequa.study.columns import Needs

ROWS = [["x", "y"], [1, 2.5], [3, 4.5]]


def test_a_table_anywhere_on_any_sheet(tmp_path):
    shifted = [[], [], *([None, None, *row] for row in ROWS)]
    extract = read(workbook(tmp_path, [["Read me"]], Results=shifted))
    assert (extract.sheet, extract.rows.tolist(), extract.letters["y"]) == ("Results", [4, 5], "D")
    assert values(extract) == [2.5, 4.5]


def test_two_fitting_sheets_are_ambiguous(tmp_path):
    path = workbook(tmp_path, ROWS, Later=[["x", "y"], [1, 9]])
    with pytest.raises(InputError, match=r"'Cubes' and 'Later' .*data\.sheet"):
        read(path)
    assert values(read(path, sheet="later")) == [9]
    with pytest.raises(InputError, match="Did you mean 'Later'"):
        read(path, sheet="Latter")


def test_hidden_sheets_are_passed_over_and_hidden_rows_are_mentioned(tmp_path):
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book["Cubes"].row_dimensions[3].hidden = True

    extract = read(workbook(tmp_path, ROWS, change=hide, Old=ROWS))
    assert values(extract) == [2.5, 4.5]
    assert "were read too: 3." in said(extract)


def test_numbers_stored_as_text_do_not_touch_those_stored_as_numbers(tmp_path):
    path = workbook(tmp_path, [["x", "y"], [1, 1.234], [2, "2,5"], [3, "1.234"], [4, 0.1 + 0.7]])
    assert values(read(path)) == [1.234, 2.5, 1234, 0.1 + 0.7]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("#DIV/0!", "'#DIV/0!' is a spreadsheet error"),
        (datetime.date(2026, 5, 30), "'2026-05-30' is a date"),
        (True, "'True' is not a number"),
        ("=A2*2", "formula with no stored value"),
    ],
)
def test_cells_that_are_no_numbers(tmp_path, cell, words):
    extract = read(workbook(tmp_path, [*ROWS, [5, cell]]), blank_is_zero=["y"])
    assert values(extract) == [2.5, 4.5, None]
    assert "t.xlsx, sheet 'Cubes', cell B4" in said(extract) and words in said(extract)


def test_a_formula_gives_its_stored_value_but_not_a_stand_in(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "y"])
        sheet.write_column(1, 0, [1, 2])
        sheet.write_formula("B2", "=A2*7", None, 7)
        sheet.write_formula("B3", "=A3*7")
    extract = read(tmp_path / "t.xlsx")
    assert (values(extract), [fault.row for fault in extract.faults]) == ([7, None], [3])


def test_only_merged_ranges_are_filled_and_never_with_a_result(tmp_path):
    rows = [["x", "y"], [0.4, 30], [None, 31], [None, 32], [0.5, 25], [0.5, None]]
    extract = read(workbook(tmp_path, rows, ["A2:A3", "B5:B6"]), blank_is_zero=["y"])
    assert values(extract, "x") == [0.4, 0.4, None, 0.5, 0.5]
    assert values(extract) == [30, 31, 32, 25, None]


def test_a_result_merged_across_its_specimens_is_one_value(tmp_path):
    path = workbook(tmp_path, [["x", "A", "B"], [1, 30], [2, 25, 26]], ["B2:C2"])
    extract = read(path, needs(["A", "B"]))
    assert (values(extract, "A"), values(extract, "B")) == ([30, 25], [None, 26])


def test_a_merged_column_behind_a_derived_response(tmp_path):
    rows = [["x", "load", "area"], [1, 600, 225], [1], [2, 500], [2, 500]]
    wanted = Needs({"load": "derived.y", "area": "derived.y", "x": "predictors"}, measured={"load", "area"})
    extract = read(workbook(tmp_path, rows, ["B2:B3", "C2:C5"]), wanted)
    assert (values(extract, "load"), values(extract, "area")) == ([600, None, 500, 500], [225] * 4)


def percent(book):
    for (cell,) in book["Cubes"]["A2:A3"]:
        cell.number_format = "0.0%"


def test_percentages_are_not_passed_off_as_percent(tmp_path):
    path = workbook(tmp_path, [["Ash (%)", "y"], [0.1, 2], [0.2, 3], ["30%", 4]], change=percent)
    extract = read(path, needs("y", ["Ash (%)"]))
    assert (values(extract, "Ash (%)"), extract.units) == ([0.1, 0.2, 0.3], {"Ash (%)": "fraction"})


@pytest.mark.parametrize(
    ("plain", "rules", "expected"),
    [
        (15, {}, [10, 20, 15]),
        (0, {}, [0.1, 0.2, 0]),
        (0.5, {}, [0.1, 0.2, None]),
        (0.5, {"percentages": "shown"}, [10, 20, 0.5]),
        (0.5, {"percentages": "fraction"}, [0.1, 0.2, 0.5]),
    ],
)
def test_percent_and_plain_cells_in_one_column(tmp_path, plain, rules, expected):
    extract = read(workbook(tmp_path, [["x", "y"], [0.1, 2], [0.2, 3], [plain, 4]], change=percent), **rules)
    assert values(extract, "x") == expected
    assert [fault.key for fault in extract.faults] == ["data.percentages"] * expected.count(None)


def repacked(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name.replace(old, new), content.replace(old.encode(), new.encode()))
    return path


@pytest.mark.parametrize(
    ("old", "new"), [("workbook.xml", "book1.xml"), ("xl/", "data/"), ("styles.xml", "s.xml")]
)
def test_unusual_part_names(tmp_path, old, new):
    extract = read(repacked(workbook(tmp_path, ROWS, change=percent), old, new))
    assert (values(extract), extract.units) == ([2.5, 4.5], {"x": "fraction"})


def test_a_part_with_two_dates(tmp_path):
    path = workbook(tmp_path, ROWS)
    with zipfile.ZipFile(path) as archive:
        time = archive.getinfo("xl/workbook.xml").header_offset + 10
    content = bytearray(path.read_bytes())
    content[time] ^= 1
    path.write_bytes(content)
    assert values(read(path)) == [2.5, 4.5]


def test_binary_and_locked_workbooks_are_not_called_damaged(tmp_path):
    with pytest.raises(InputError, match="xlsb"):
        read(repacked(workbook(tmp_path, ROWS), "workbook.xml", "workbook.bin"))
    # A locked xlsx is an old Office container with this stream (ECMA-376 encryption, MS-OFFCRYPTO).
    (tmp_path / "t.xlsx").write_bytes(
        b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    )
    with pytest.raises(InputError, match="has a password"):
        read(tmp_path / "t.xlsx")


def test_a_percentage_under_the_table_changes_no_unit(tmp_path):
    def variation(book):
        book["Cubes"]["B5"].number_format = "0%"

    rows = [["x", "y (MPa)"], [1, 30], [2, 34], ["Mean", 32], ["CoV", 0.088]]
    extract = read(workbook(tmp_path, rows, change=variation), needs("y (MPa)"))
    assert (values(extract, "y (MPa)"), extract.units) == ([30, 34], {"y (MPa)": "MPa"})


def test_a_workbook_is_known_by_its_content(tmp_path):
    assert values(read(workbook(tmp_path, ROWS).rename(tmp_path / "t.csv"))) == [2.5, 4.5]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice writes these files")
@pytest.mark.parametrize("kind", ["xls", "ods", "xlsx"])
def test_as_libreoffice_saves_them(tmp_path, tmp_path_factory, kind):
    rows = [
        [],
        [None, "x", "y", "ratio"],
        [None, 0.4, "=B3*100", datetime.time(1, 2, 4)],
        [None, None, "=B3*0", "1:1.5:3"],
        [None, 0.5, "=1/0", "1:3:6"],
        [None, 0.6, '=""', "1:3:6"],
    ]
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", kind]
    original = workbook(
        tmp_path, rows, ["B3:B4"], lambda book: setattr(book["Cubes"]["B5"], "number_format", "0%")
    )
    subprocess.run([*command, "--outdir", tmp_path / "out", original], check=True, capture_output=True)
    extract = read(tmp_path / "out" / f"t.{kind}", needs(ratios={"ratio": list("abc")}), percentages="shown")
    assert (values(extract, "x"), values(extract)) == ([0.4, 0.4, 50, 0.6], [40, 0, None, None])
    assert values(extract, "b") == [2, 1.5, 3, 3]
    assert [fault.row for fault in extract.faults] == [5]
    assert "cell C5" in said(extract) and "#DIV/0!" in said(extract)

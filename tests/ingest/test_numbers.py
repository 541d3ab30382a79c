"""Text to numbers. The expected values are Python's own literals and exact fractions."""

import random
from fractions import Fraction

import pytest
from lab_files import needs, read, said, text_file, values

from adequa.errors import InputError


def column(tmp_path, cells, header="y", **rules):
    lines = [f"x\t{header}", *(f"{index}\t{cell}" for index, cell in enumerate(cells))]
    return read(text_file(tmp_path, "\n".join(lines)), needs(header), **rules)


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("0,45", ",", 0.45),
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u00a0234\u00a0567,5", ",", 1234567.5),
        ("1’234.5", ".", 1234.5),
        ("12,34,567.5", ".", 1234567.5),
        ("−1,5E−3", ",", -0.0015),
        ("– 2.5", ".", -2.5),
        (",5", ",", 0.5),
        ("'4.5", ".", 4.5),
        ("１２．５", ".", 12.5),
        ("1½", ".", 1.5),
    ],
)
def test_spellings(tmp_path, text, mark, number):
    assert values(column(tmp_path, [f"0{mark}5", text])) == [0.5, number]


@pytest.mark.parametrize(
    "text",
    [
        *("3O.5", "3O", "1_0", "10²", "inf", "1e999", "0x10", "1,5", "1,23,4", "12 34", "0,123", "1,2345.5"),
        *("4.5.6", "30-32", "(2)", "2-", ">5", "47.9*", "4 ± 1", "5%", "TRUE", "#N/A", "30-May", "1:2", "."),
    ],
)
def test_anything_doubtful_is_a_fault_with_its_cell(tmp_path, text):
    extract = column(tmp_path, ["0.5", "0.25", text])
    assert values(extract) == [0.5, 0.25, None]
    (fault,) = extract.faults
    assert (fault.row, fault.column) == (4, "y")
    assert fault.message.startswith(f"t.csv, cell B4 (row 4, column 'y'): '{text}' ")


@pytest.mark.parametrize("mark", ".,")
def test_every_digit_counts(tmp_path, mark):
    draw = random.Random(1)
    texts = [f"{draw.randrange(10**6):_}.{draw.randrange(10**24):024}" for _ in range(300)]
    written = [text.replace(".", mark).replace("_", draw.choice(["", " "])) for text in texts]
    assert values(column(tmp_path, written)) == [float(Fraction(text)) for text in texts]


def test_gaps(tmp_path):
    extract = column(tmp_path, ["1", "", "-", "—", "n/a", "NA", "Lost", "-999"], missing=["lost", "-999"])
    assert values(extract) == [1] + [None] * 7
    assert not extract.faults
    assert "'Lost' was read as a gap (missing): row 8" in said(extract)


def test_a_code_for_a_gap_is_found_however_it_is_rounded(tmp_path):
    assert values(column(tmp_path, ["1.5", "-999.0", "-999"], missing=["-999"])) == [1.5, None, None]


def test_only_a_blank_is_zero(tmp_path):
    extract = column(tmp_path, ["1", "", "n/a"], blank_is_zero=["Y"])
    assert values(extract) == [1, 0, None]
    assert "(blank_is_zero): row 3" in said(extract)


@pytest.mark.parametrize(("rule", "number"), [("drop", None), ("zero", 0), ("half", 0.25), ("limit", 0.5)])
def test_below_a_limit(tmp_path, rule, number):
    extract = column(tmp_path, ["1,5", "< 0,5"], below_limit=rule)
    assert values(extract) == [1.5, number]
    assert f"(below_limit: {rule}): row 3" in said(extract)
    assert "data.below_limit" in column(tmp_path, ["1,5", "< 0,5"]).faults[0].message


@pytest.mark.parametrize(("text", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_an_ambiguous_mark_is_asked_for(tmp_path, text, point, comma):
    with pytest.raises(InputError, match=rf"cell B3 .*'{text}' could be 1.234 or 1234.*data.decimal"):
        column(tmp_path, ["950", text])
    assert values(column(tmp_path, [text], decimal=".")) == [point]
    assert values(column(tmp_path, [text], decimal=",")) == [comma]


def test_the_whole_table_settles_the_mark(tmp_path):
    assert values(read(text_file(tmp_path, "x;y;unused\n1;1.234;0,5\n"))) == [1234]
    assert values(read(text_file(tmp_path, "x,y\n1,1.234\n"))) == [1.234]
    assert values(column(tmp_path, ["1,234"] * 500 + ["0,5"]))[0] == 1.234


def test_labels_do_not_settle_the_mark(tmp_path):
    with pytest.raises(InputError, match="decimal"):
        read(text_file(tmp_path, "mix;x;y\n1.1;1;1.234\n"), needs(labels=["mix"]))


def test_a_unit_typed_in_the_cells(tmp_path):
    extract = column(tmp_path, ["1 day", "7 days", "28 days", "6 h"])
    assert (values(extract), extract.units) == ([1, 7, 28, None], {"y": "days"})
    assert values(column(tmp_path, ["30", "31 MPa", "4500 psi"], "y (MPa)"), "y (MPa)") == [30, 31, None]
    assert values(column(tmp_path, ["5%", "7.5%"])) == [5, 7.5]


def test_labels_stay_text(tmp_path):
    levels = ["None", "NA", "1.1", "1.10", "1_0", "007", "=A1"]
    path = text_file(tmp_path, "x,y,kind\n" + "".join(f"1,2,{level}\n" for level in levels))
    assert read(path, needs(labels=["kind"])).columns.labels["kind"].texts() == levels


def test_labels_that_look_the_same_are_the_same(tmp_path):
    path = text_file(tmp_path, "x,y,kind\n1,2,béton a\n1,2,be\u0301ton\u00a0 a \n1,2,#REF!\n")
    extract = read(path, needs(labels=["kind"]))
    assert extract.columns.labels["kind"].texts() == ["béton a", "béton a", ""]
    assert [fault.row for fault in extract.faults] == [4]

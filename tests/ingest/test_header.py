import pytest
from lab_files import needs, read, said, text_file, values, workbook

from adequa.errors import InputError
from adequa.headings.units import split_unit

AGES = "Mix,x,7 days,,28 days,,Slump\n,,A,B,A,B,\nM1,1,20,21,30,31,80\nM2,2,22,23,32,33,90\n"


def test_titles_particulars_and_units(tmp_path):
    content = "Cube tests\ny,compressive\nDate:,3 May\n\n,Mix,x,y\n,,[-],(N/mm²)\n,M1,1,2\n\n,M2,3,4\n"
    extract = read(text_file(tmp_path, content))
    assert (values(extract), extract.rows.tolist()) == ([2, 4], [7, 9])
    assert (extract.units, extract.letters) == ({"y": "N/mm²"}, {"y": "D", "x": "C"})
    assert "in row 5" in said(extract) and "Row 6 gives the units" in said(extract)
    assert values(read(text_file(tmp_path, content), needs("y (N/mm²)")), "y (N/mm²)") == [2, 4]


@pytest.mark.parametrize(
    "first", ["M1,n/a,n/a", "M1,1,broken", "M1,#REF!,#REF!", "M1,<1,<1", "M1,x1,y1", "M1,Control,lost"]
)
def test_a_bad_first_row_is_neither_units_nor_header(tmp_path, first):
    extract = read(text_file(tmp_path, f"Mix,x,y\n{first}\nM2,3,4\nM3,5,6\n"))
    assert (extract.rows.tolist(), extract.units) == ([2, 3, 4], {})


@pytest.mark.parametrize("rules", [{}, {"header_row": [1, 2]}])
def test_two_header_rows_saved_as_text(tmp_path, rules):
    extract = read(text_file(tmp_path, AGES), needs(["28 days A", "28 days B"], ["x", "Slump"]), **rules)
    assert [values(extract, name) for name in ("28 days B", "Slump")] == [[31, 33], [80, 90]]


@pytest.mark.parametrize("name", ["28 days", "A"])
def test_half_a_name_is_not_enough_where_it_is_shared(tmp_path, name):
    with pytest.raises(InputError, match=r"Write the name in full: .*'28 days A'"):
        read(text_file(tmp_path, AGES), needs(name))


@pytest.mark.parametrize(
    "marks", ["A,B,C", "1,2,3", "Cube 1,Cube 2,Cube 3", "I,II,III", "C1,C2,C3", "s1,s2,s3"]
)
@pytest.mark.parametrize("top", ["7 days,,,28 days,,", ",7 days,,,28 days,"])
def test_a_heading_typed_over_the_middle_specimen_is_that_of_them_all(tmp_path, top, marks):
    content = f"Mix,x,{top},z\n,,{marks},{marks},\nM1,1,20,21,22,30,31,32,5\nM2,2,23,24,25,33,34,35,6\n"
    names = [f"{age} days {mark}" for age in (7, 28) for mark in marks.split(",")]
    extract = read(text_file(tmp_path, content), needs(names))
    assert [values(extract, name)[0] for name in names] == [20, 21, 22, 30, 31, 32]


def test_a_heading_in_the_middle_of_the_top_of_three_lines(tmp_path):
    rows = [
        ["Mix", "x", None, None, "Strength"],
        [None, None, "7 days", None, "28 days"],
        [None, None, "A", "B", "A", "B"],
        ["M1", 1, 20, 21, 30, 31],
        ["M2", 2, 22, 23, 32, 33],
    ]
    extract = read(workbook(tmp_path, rows), needs("Strength 7 days A"), header_row=[1, 2, 3])
    assert values(extract, "Strength 7 days A") == [20, 22]


def test_numbered_specimens_under_a_merged_heading(tmp_path):
    rows = [["Mix", "x", "Cube", None, "z"], [None, None, 1, 2], ["M1", 1, 30, 31, 5], ["M2", 2, 32, 33, 6]]
    extract = read(
        workbook(tmp_path, rows, ["A1:A2", "B1:B2", "C1:D1", "E1:E2"]), needs(["Cube 1", "Cube 2"])
    )
    assert (values(extract, "Cube 2"), extract.rows.tolist()) == ([31, 33], [3, 4])


def test_headers_that_are_numbers(tmp_path):
    path = workbook(tmp_path, [["Strength by age"], [], ["x", 7, 28], [0.4, 20, 30], [0.5, 18, 27]])
    assert values(read(path, needs("28")), "28") == [30, 27]


def test_names_match_loosely_and_keep_the_studys_spelling(tmp_path):
    path = text_file(tmp_path, '" SAND\n(kg/m3)",Y,X,x\n1,2,3,4\n')
    extract = read(path, needs("y", ["Sand (kg/m³)", "x"]))
    assert {name: values(extract, name) for name in extract.columns.numbers} == {
        "y": [2],
        "Sand (kg/m³)": [1],
        "x": [4],
    }


def test_all_missing_and_repeated_columns_are_told_at_once(tmp_path):
    path = text_file(tmp_path, "w/c,Sand (kg),Strength,w/c,spare,spare\n1,2,3,4,5,6\n")
    with pytest.raises(InputError) as caught:
        read(path, needs("Strenght", ["w/c", "Sand"]), blank_is_zero=["Ash"])
    assert len(caught.value.faults) == 4
    for words in (
        "'Strenght' (`response`). Did you mean 'Strength'?",
        "'w/c' (`predictors`) could be any of the columns A and D",
        "Did you mean 'Sand (kg)'?",
        "'Ash' (`data.blank_is_zero`)",
    ):
        assert words in str(caught.value)


@pytest.mark.parametrize("predictors", [["Y"], ["x", "X"]])
def test_one_column_cannot_serve_twice_under_two_spellings(tmp_path, predictors):
    with pytest.raises(InputError, match="are the same column"):
        read(text_file(tmp_path, "x,y\n1,2\n"), needs("y", predictors))


def test_a_header_row_past_the_end(tmp_path):
    with pytest.raises(InputError, match=r"data\.header_row"):
        read(text_file(tmp_path, "x,y\n1,2\n"), header_row=9)


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Strength (MPa)", "MPa"),
        ("Sand [kg/m³]", "kg/m³"),
        ("Прочность, МПа", "МПа"),
        ("SP (% of cement)", "% of cement"),
        ("CO2 (kg/t) - estimate", "kg/t"),
        ("Temp (°C)", "°C"),
        ("Strength (Mean)", ""),
        ("Strength (28 days)", ""),
        ("Ratio (w/c)", ""),
    ],
)
def test_units_in_headers(header, unit):
    assert split_unit(header)[1] == unit


def test_a_third_line_of_numbered_specimens(tmp_path):
    content = "x,7 days,,,\n,Load,,Strength,\n,1,2,1,2\n0.4,450,470,20,21\n0.5,400,410,18,19\n"
    assert values(read(text_file(tmp_path, content), needs("7 days Strength 2")), "7 days Strength 2") == [
        21,
        19,
    ]

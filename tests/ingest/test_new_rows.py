import numpy as np
import pytest
from lab_files import extracted, text_file, workbook

from adequa.errors import InputError
from adequa.ingest.new_rows import NewRows, scales_of

STUDY = "Lab,Ash,Age (days),Cement (kg),y\nA,0,7,300,20\nA,9,28,350,30\n"
NAMES = ["Ash", "Age (days)", "Cement (kg)"]


def new_rows(tmp_path, new, own=None, data=None, predictors=NAMES, **keys):
    own = own or text_file(tmp_path, STUDY, "own.csv")
    data = {"file": own.name, **(data or {})}
    extract, study = extracted(own, data=data, response="y", predictors=predictors, **keys)
    path = text_file(tmp_path, new) if isinstance(new, str | bytes) else new
    return NewRows.of_file(path, study, scales_of(extract, study))


def numbers(new, name):
    return new.read("predictors", [name], [])[1].numbers[name].tolist()


def percent(book):
    book["Cubes"]["A2"].number_format = "0%"


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("Age (weeks)\n4\n", "Age (days)", 28),
        ("Age\n4 weeks\n", "Age (days)", 28),
        ("Age\n28\n", "Age (days)", 28),
        ("Mix,Cement\n,lb\nM1,1000\n", "Cement (kg)", 453.59237),  # the international pound, by definition
        ("Ash\n8%\n", "Ash", 8),
    ],
)
def test_units_are_converted(tmp_path, text, name, value):
    assert numbers(new_rows(tmp_path, text), name) == [pytest.approx(value)]


def test_a_cell_showing_8_percent_is_on_the_studys_scale(tmp_path):
    new = workbook(tmp_path, [["Ash"], [0.08]], change=percent).rename(tmp_path / "new.xlsx")
    assert numbers(new_rows(tmp_path, new), "Ash") == [8]
    fractions = workbook(tmp_path, [["Ash", "y"], [0.1, 20], [0, 22]], change=percent)
    for table in (new, "Ash (%)\n8\n", "Ash\n0.08\n"):
        assert numbers(new_rows(tmp_path, table, fractions, predictors="Ash"), "Ash") == [0.08]
    with pytest.raises(InputError, match="percentages or fractions"):
        numbers(new_rows(tmp_path, "Ash (%)\n0.08\n", fractions, predictors="Ash"), "Ash")


@pytest.mark.parametrize(("text", "name"), [("Cement (l)\n3\n", "Cement (kg)"), ("Ash (lb)\n3\n", "Ash")])
def test_a_unit_that_cannot_be_converted_is_refused(tmp_path, text, name):
    with pytest.raises(InputError, match="it is in l"):
        numbers(new_rows(tmp_path, text), name)


def test_rows_outside_where_are_known_even_if_a_column_is_not_given(tmp_path):
    where = "Lab == 'A' and `Age (days)` == 28 and y > 0"
    assert new_rows(tmp_path, "Age (weeks)\n1\n4\n", where=where).fails_where().tolist() == [True, False]
    assert not new_rows(tmp_path, "Ash\n1\n", where=where).fails_where().any()


def test_every_row_comes_out(tmp_path):
    new = new_rows(
        tmp_path, workbook(tmp_path, [["Mix", "Ash"], ["007", 2], ["M2", 4], [], ["Average", 3], ["To do"]])
    )
    rows = [(0, ["007", "2"]), (1, ["M2", "4"]), (2, ["Average", "3"]), (None, ["To do", ""])]
    assert (new.names, list(new.text_rows()), numbers(new, "Ash")) == (["Mix", "Ash"], rows, [2, 4, 3])


def test_a_single_cell(tmp_path):
    assert numbers(new_rows(tmp_path, "Cement (kg)\n0,45\n"), "Cement (kg)") == [0.45]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_the_studys_rules_carry_over(tmp_path, encoding):
    own = text_file(tmp_path, "Żwir;y\n1,5;20\nbrak;22\n".encode("cp1250"), "own.csv")
    rules = {"encoding": "cp1250", "decimal": ",", "words": {"Żwir": {"brak": 0}}, "missing": "?"}
    new = new_rows(tmp_path, "Mix;Żwir\nA;1,250\nB;brak\nC;?\n".encode(encoding), own, rules, "Żwir")
    assert np.array_equal(numbers(new, "Żwir"), [1.25, 0, np.nan], equal_nan=True)

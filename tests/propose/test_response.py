"""The response is what bears its name, and loads become strengths only with a known specimen."""

import numpy as np
import pytest
from lab_files import asked, observed, proposed, workbook

from adequa.errors import InputError

ASH = [0, 5, 10, 15, 20]
CUBES = (np.array([[31, 33, 32, 29, 25]]).T + np.array([0.4, -0.3, 0.1])).tolist()
LOADS = (22.5 * np.array(CUBES)).tolist()


def sheet(title, names, values=CUBES):
    return [[title], [], ["Ash (%)", *names], *([ash, *row] for ash, row in zip(ASH, values, strict=True))]


def test_cubes_are_a_strength_and_nothing_else(tmp_path):
    path = workbook(tmp_path, sheet("Results", ["Cube 1", "Cube 2", "Cube 3"]))
    assert proposed(path, "Compressive strength")["specimens"] == ["Cube 1", "Cube 2", "Cube 3"]
    for other in ("Density", "Flexural strength"):
        assert asked(path, other) == {"headings": [other]}
    found = proposed(path, "Density", headings={"Density": "Cube 2"})
    assert (found["response"], len(found["specimens"])) == ("Density", 3)


def test_a_caption_names_its_table_in_any_language(tmp_path):
    path = workbook(tmp_path, sheet("Masse volumique", "ABC"), Other=sheet("Resistencia a la flexión", "ABC"))
    assert proposed(path, "Density")["data"]["sheet"] == "Cubes"
    assert proposed(path, "Flexural strength")["data"]["sheet"] == "Other"
    assert list(asked(path, "Compressive strength")) == ["headings"]


def test_a_name_that_covers_several_quantities_is_a_question(tmp_path):
    path = workbook(tmp_path, sheet("Results", ["Compressive strength", "Flexural strength", "Slump"]))
    assert asked(path) == {"headings": ["Strength"]}
    assert proposed(path, headings={"Strength": "Flexural strength"})["response"] == "Flexural strength"
    other = sheet("Results", ["Split tensile strength", "Slump", "Flow"])
    assert list(asked(workbook(tmp_path, sheet("Compressive strength", "ABC"), Other=other))) == ["sheet"]


def test_a_heading_over_a_load_and_a_stress_means_the_stress(tmp_path):
    values = [[22.5 * row[0], row[0]] for row in CUBES]
    rows = [["Ash (%)", "Compression"], [None, "Load (kN)", "Stress (MPa)"], *sheet("", "AB", values)[3:]]
    assert observed(workbook(tmp_path, rows), "Compression").fitted.response[0] == CUBES[0][0]
    assert asked(workbook(tmp_path, sheet("Results", ["Compression"], values)), "Compression") == {
        "headings": ["Compression"]
    }


def test_a_narrow_table_above_a_wider_one_is_found_and_any_row_can_be_named(tmp_path):
    narrow = [["Table 1"], ["Ash (%)", "Density"], *([ash, 2400 - ash**2] for ash in ASH), []]
    path = workbook(tmp_path, narrow + sheet("Table 2", ["Dry mass", "Wet mass", "Absorption", "Slump"]))
    for named in (None, "Cubes:2"):
        assert observed(path, "Density", sheet=named).fitted.response.tolist() == [
            2400 - ash**2 for ash in ASH
        ]
    short = [["Ash (%)", "Density"], [0, 2400], [5, 2380], [10, 2390], []]
    path = workbook(tmp_path, short + sheet("Table 2", ["Dry mass", "Wet mass", "Absorption", "Slump"]))
    assert observed(path, "Density", sheet="Cubes:1").fitted.n == 3


def test_the_same_mixes_under_two_captions_are_told_apart(tmp_path):
    first, second = sheet("Water cured", ["Strength 1", "Strength 2", "Strength 3"]), sheet("Air cured", "")
    found = observed(workbook(tmp_path, [first[2], first[0], *first[3:], second[0], *second[3:]])).fitted
    assert (found.n, found.columns.labels["Caption"].present()) == (10, ["Air cured", "Water cured"])


def test_specimens_with_ages_of_their_own_are_not_averaged(tmp_path):
    values = [[7, 28, 20 + ash / 5, 30 + ash**2 / 50] for ash in ASH]
    path = workbook(
        tmp_path, sheet("Register", ["Edad 1", "Edad 2", "Resistencia 1", "Resistencia 2"], values)
    )
    fitted = observed(path, "Resistencia").fitted
    assert fitted.columns.numbers["Age at test"].tolist() == [7] * 5 + [28] * 5
    assert fitted.response.tolist() == [row[2] for row in values] + [row[3] for row in values]


NAMES = [f"Load {mark} (kN)" for mark in "ABC"]


@pytest.mark.parametrize(
    ("title", "response", "load"),
    [
        ("Crushing of 150 mm cubes", "Strength", {"cube": 150}),
        ("Compressive strength, cubos de 10 x 10 x 10 cm", "Strength", {"cube": 100}),
        ("150 x 300 mm cylinders", "Compressive strength", {"cylinder": 150}),
        ("Splitting of cylinders 100mm x 200mm", "Split tensile strength", {"split": "100x200"}),
        (
            "100 x 100 x 500 mm beams, third-point loading, span 400 mm",
            "Flexural strength",
            {"beam": "100x100x400"},
        ),
        ("100 x 100 x 500 mm beams, span 400 mm", "Flexural strength", None),
        ("Split tensile test, cylinders 100 mm dia x 200 mm long", "Strength", {"split": "100x200"}),
        ("Compresión, probetas cilíndricas de 10 x 20 cm", "Resistencia", {"cylinder": 100}),
        ("4 x 8 in cylinders", "Compressive strength", {"cylinder": "101.6"}),
        ("Cube size: 100 mm", "Strength", {"cube": 100}),
        ("Cubes with 20 mm granite", "Strength", None),
        ("Slump 75 mm, cubes", "Strength", None),
        ("150 x 300 mm cylinders", "Strength", None),
        ("Results", "Strength", None),
    ],
)
def test_the_size_is_taken_from_a_caption_that_states_it_and_else_asked_for(tmp_path, title, response, load):
    path = workbook(
        tmp_path, sheet(title, NAMES, LOADS), change=lambda book: setattr(book.active, "title", "Data")
    )
    if load:
        assert proposed(path, response)["load"] == load
    else:
        assert asked(path, response) == {"loads": [response]}


def test_an_area_column_an_answer_or_the_loads_themselves(tmp_path):
    values = [[row[0], 22500] for row in LOADS]
    path = workbook(tmp_path, sheet("Compressive strength", ["Failure load (kN)", "Area (mm2)"], values))
    dataset = observed(path)
    assert dataset.fitted.response == pytest.approx([row[0] for row in CUBES])
    assert dataset.units["Strength"] == "MPa"
    assert observed(path, loads=["cube:100"]).fitted.response[0] == pytest.approx(LOADS[0][0] / 10)
    for found in (proposed(path, loads=["none"]), proposed(path, "Failure load")):
        assert (found["response"], found.get("load")) == ("Failure load (kN)", None)
    with pytest.raises(InputError, match=r"--load cube:0\.15: .* in mm"):
        proposed(path, loads=["cube:0.15"])


@pytest.mark.parametrize(
    ("title", "scale"),
    [
        ("Crushing loads of 150 mm cubes", 1),
        ("Compressive strength of 150 mm cubes, results in kN", 1),
        ("150 mm cubes, failure loads (N)", 1000),
        ("150 mm cubes, loads in kg", 1000 / 9.80665),
        ("Strength of 150 mm cubes on the 2000 kN machine", 1 / 22.5),
        ("Strength (MPa) of 150 mm cubes at a steady load rate", 1 / 22.5),
    ],
)
def test_a_caption_says_whether_cubes_are_loads_and_in_what(tmp_path, title, scale):
    path = workbook(
        tmp_path, sheet(title, ["Cube 1", "Cube 2", "Cube 3"], (scale * np.array(LOADS)).tolist())
    )
    assert observed(path).fitted.response == pytest.approx(np.mean(CUBES, axis=1))


def test_a_slump_does_not_take_the_unit_of_a_strength_in_the_title(tmp_path):
    path = workbook(tmp_path, sheet("Slump, and strength (MPa)", ["Slump"], [row[:1] for row in CUBES]))
    assert "Slump" not in proposed(path, "Slump")["units"]


def test_a_note_may_state_the_size_and_a_remark_or_a_column_put_it_in_doubt(tmp_path):
    rows = sheet("Results", NAMES, LOADS)
    assert proposed(workbook(tmp_path, [*rows, [], ["All were 100 mm cubes"]]))["load"] == {"cube": 100}
    for name, cells in (("Remarks", ["100 mm cube", *[None] * 4]), ("Size (mm)", [100, 150, 150, 100, 150])):
        values = [[*row, cell] for row, cell in zip(LOADS, cells, strict=True)]
        assert "loads" in asked(workbook(tmp_path, sheet("150 mm cubes", [*NAMES, name], values)))


def test_a_header_of_three_rows_with_ages_over_their_cubes(tmp_path):
    rows = [
        ["Mix", "Xanthan", "Compressive strength (MPa)"],
        [None, None, "7 days", None, None, "14 days", None, None, "28 days"],
        [None, None, *["C1", "C2", "C3"] * 3],
        *(
            [f"M{ash // 5}", ash, *row, *np.add(row, 4), *np.add(row, 9)]
            for ash, row in zip(ASH, CUBES, strict=True)
        ),
    ]
    found = proposed(workbook(tmp_path, rows, ["C1:K1", "C2:E2", "F2:H2", "I2:K2"]))
    assert (found["predictors"], found["specimens"]) == (["Xanthan", "Age (days)"], ["C1", "C2", "C3"])
    assert found["group"] == "Mix"


def test_a_cube_of_no_strength_beside_sound_ones_is_named(tmp_path):
    values = [CUBES[0], [33.4, 0, 33.1], *CUBES[2:]]
    with pytest.raises(InputError, match=r"cell C5 .* empty the cell"):
        proposed(workbook(tmp_path, sheet("Strength", ["Cube 1", "Cube 2", "Cube 3"], values)))

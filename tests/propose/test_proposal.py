from pathlib import Path

import numpy as np
import pytest
from lab_files import asked, observed, proposed, table, text_file, workbook

from adequa.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "data" / "cubes-simulated.xlsx"
RANDOM = np.random.default_rng(5)
WC = np.repeat([0.4, 0.45, 0.5, 0.55], 3)
SAND = np.tile([950, 1020, 1100], 4)
STRENGTH = (80 - 75 * WC + RANDOM.normal(0, 1, 12)).round(1)
CUBES = (STRENGTH + RANDOM.normal(0, 0.8, (3, 12))).round(1)
BASE = {"w/c": WC, "Sand": SAND, "Strength": STRENGTH}


def study(tmp_path, columns, *responses, **choices):
    return proposed(table(tmp_path, columns), *responses, **choices)


@pytest.mark.parametrize(
    "extra",
    [
        {"S/N": range(1, 13)},
        {"": range(12)},
        {"Lfd": [1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13]},
        {"Sample ID": RANDOM.permutation(12) + 1400},
        {"Cement": [350] * 12},
        {"Force (kN)": (STRENGTH * 22.5).round()},
        {"Strength SD": RANDOM.uniform(0, 2, 12).round(1)},
        {"Slump (mm)": RANDOM.integers(40, 120, 12)},
        {"Cast": [f"2026-03-0{day % 3 + 1}" for day in range(12)]},
        {"Remarks": ["fine", "cracked"] * 6},
        {"Total fines": SAND + 350},
        {"Nasiąkliwość": (7 - STRENGTH / 15 + RANDOM.normal(0, 0.3, 12)).round(2)},
        {"Dichte": RANDOM.integers(2300, 2400, 12)},
        {"Berat": [8.1, 8.2, 8.1, 8.3, 8.2, 8.2, 8.1, 8.3, 8.2, 8.1, 8.2, 8.2]},
        {"Strength at 7 days": np.tile([20, 25, 25, 30], 3)},
        {"Gegossen": np.tile([45001, 45008, 45020, 45020], 3)},
        {"Published": np.tile([2011, 2016, 2016, 2019], 3)},
        {"A": CUBES[0], "B": CUBES[1], "C": CUBES[2]},
    ],
)
def test_what_is_never_a_predictor(tmp_path, extra):
    found = study(tmp_path, extra | BASE)
    assert (found["predictors"], found.get("factors")) == (["w/c", "Sand"], None)


def test_a_count_is_a_predictor_if_its_name_or_the_user_says_so(tmp_path):
    path = table(tmp_path, {"n": range(1, 13), "Strength": STRENGTH})
    assert (asked(path), proposed(path, predictors="n")["predictors"]) == ({"roles": ["n"]}, ["n"])
    found = study(tmp_path, {"Age": range(1, 13), "Sand": SAND, "Strength": STRENGTH})
    assert found["predictors"] == ["Sand", "Age"]


@pytest.mark.parametrize(
    "names", ["ABC", ["Cube 1", "Cube 2", "Cube 3"], [f"Strength{n} (MPa)" for n in "123"]]
)
def test_specimens_and_their_summaries(tmp_path, names):
    summaries = {
        "m": CUBES.mean(axis=0).round(1),
        "s": CUBES.std(axis=0, ddof=1).round(2),
        "CoV": SAND[::-1] ** 2,
    }
    columns = {"w/c": WC, "Sand": SAND, **dict(zip(names, CUBES, strict=True)), **summaries}
    found = study(tmp_path, columns, headings={"Strength": "B"} if names == "ABC" else {})
    assert (found["response"], found["specimens"]) == ("Strength", list(names))
    assert found["predictors"] == ["w/c", "Sand"]


def test_factors_called_a_b_c_are_no_specimens(tmp_path):
    columns = {"A": WC * 100, "B": SAND / 20, "C": [45, 50] * 6, "Yield": STRENGTH}
    assert asked(table(tmp_path, columns), "Yield") == {"roles": ["C"]}
    with pytest.raises(InputError, match="Did you mean 'Yield'"):
        study(tmp_path, columns, "Yeild")


def test_a_batch_in_several_rows(tmp_path):
    found = study(
        tmp_path, {"Mix": np.repeat(list("PQRS"), 3), "Cube": [1, 2, 3] * 4, "w/c": WC, "Strength": STRENGTH}
    )
    assert (found["id"], found["group"], found["replicates"]) == ("Mix", "Mix", "specimens")
    assert (found["predictors"], list(found["models"])) == (["w/c"], ["linear", "abrams", "bolomey"])


@pytest.mark.parametrize("marks", [["1st", "2nd", "3rd"], ["C1", "C2", "C3"], ["S1", "S2", "S3"]])
def test_specimens_under_a_heading_typed_over_the_middle_one(tmp_path, marks):
    rows = [["w/c", None, "Strength"], [None, *marks], *zip(WC, *CUBES, strict=True)]
    found = proposed(workbook(tmp_path, rows))
    assert (found["specimens"], found["predictors"]) == ([f"Strength {own}" for own in marks], ["w/c"])


def test_a_mix_and_an_age_typed_in_the_middle_of_their_cubes(tmp_path):
    ash, ages = np.repeat([0, 10, 20, 30], 9), np.tile(np.repeat([7, 14, 28], 3), 4)
    strength = (20 + 5 * np.log(ages) - 0.2 * ash + np.random.default_rng(1).normal(0, 0.5, 36)).round(1)
    typed = {
        "Ash (%)": np.where(np.arange(36) % 9 == 4, ash, None),
        "Age": np.where(np.arange(36) % 3 == 1, ages, None),
        "Strength": strength,
    }
    path = workbook(tmp_path, [list(typed), *zip(*typed.values(), strict=True)])
    fitted = observed(path).fitted
    assert fitted.response == pytest.approx(strength.reshape(12, 3).mean(axis=1))
    assert fitted.columns.numbers["Ash (%)"].tolist() == ash[::3].tolist()
    assert fitted.columns.numbers["Age"].tolist() == ages[::3].tolist()


def test_tables_side_by_side_are_refused_where_the_result_is_in_several(tmp_path):
    top = ["Strength at 7 days", None, None, "Strength at 28 days", None, None, "Density"]
    rows = [[wc, y - 9, None, wc, y, None, wc, 2500 - y] for wc, y in zip(WC, STRENGTH, strict=True)]
    path = workbook(tmp_path, [top, ["w/c", "Result", None] * 3, *rows])
    with pytest.raises(InputError, match="side by side, the next from column D"):
        proposed(path)
    assert observed(path, "Density Result", predictors="Density w/c", replicates="specimens").fitted.n == 4


@pytest.mark.parametrize("plain", ["RHA0", "Control"])
def test_mixes_across_that_are_named_by_their_dosage(tmp_path, plain):
    rows = [[age, *(10 + 6 * np.log(age) + np.array([0, 2, 1, -3])).round(1)] for age in (7, 14, 28)]
    path = workbook(tmp_path, [["Strength"], [], ["Age (days)", plain, "RHA5", "RHA10", "RHA20"], *rows])
    assert sorted(set(observed(path).fitted.columns.numbers["RHA"])) == [0, 5, 10, 20]


def test_an_answer_about_rows_leaves_the_cubes_of_a_row_one_batch(tmp_path):
    cubes = {f"Cube {index + 1}": own for index, own in enumerate(CUBES)}
    columns = {"w/c": WC, **cubes, "Slump": (400 * WC - 100 + STRENGTH % 7).round()}
    found = study(tmp_path, columns, "Cube", "Slump", replicates="independent")["responses"]
    assert (found["cube"]["replicates"], found["slump"]["replicates"]) == ("specimens", "independent")


def test_control_rows_need_clear_signs(tmp_path):
    found = study(tmp_path, BASE | {"Kind of mix": ["trial", "trial", "trial", "Control"] * 3})
    assert (found["control"], found.get("factors")) == ("`Kind of mix` == 'Control'", None)
    found = study(tmp_path, BASE | {"Admixture": ["control", "SP"] * 6})
    assert (found.get("control"), found["factors"]) == (None, ["Admixture"])
    ids = {"Mix": [*(f"N{n}" for n in range(9)), "C1", "C2", "C3"]}
    assert list(asked(table(tmp_path, ids | BASE))) == ["controls"]
    assert "control" not in study(tmp_path, ids | BASE, controls="no")
    assert (
        study(tmp_path, ids | BASE, controls="yes")["control"] == "Mix == 'C1' or Mix == 'C2' or Mix == 'C3'"
    )


@pytest.mark.parametrize("none", ["", "-", "–", "Control", "0 (Control)", "Kontrolle", "Brak"])
@pytest.mark.parametrize("name", ["Ash", "Cendres volantes"])
def test_the_plain_mix_stays(tmp_path, name, none):
    found = observed(table(tmp_path, {"w/c": WC, name: [none, 40, 80] * 4, "Strength": STRENGTH}), "Strength")
    assert found.fitted.columns.numbers[name].tolist() == [0, 40, 80] * 4


@pytest.mark.parametrize("gap", ["", "-"])
def test_a_gap_where_none_is_impossible_costs_its_row(tmp_path, gap):
    found = observed(table(tmp_path, BASE | {"Sand": [*SAND[:5], gap, *SAND[6:]]}), "Strength")
    assert found.fitted.rows.tolist() == [2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13]


@pytest.mark.parametrize(
    ("columns", "question", "choices", "keys"),
    [
        (
            {"Strength": ["3O.5", *STRENGTH[1:]]},
            {"cells": ["Strength: 3O.5"]},
            {"cells": {"3O.5": "30.5"}},
            {"words": {"Strength": {"3O.5": 30.5}}},
        ),
        (
            {"Strength": ["<5", *STRENGTH[1:]]},
            {"below_limit": [""]},
            {"below_limit": "half"},
            {"below_limit": "half"},
        ),
        (
            {"Ash": [0, 40, 80, ""] + [0, 40, 80, 60] * 2},
            {"cells": ["Ash: blank"]},
            {"cells": {"Ash: blank": "0"}},
            {"blank_is_zero": ["Ash"]},
        ),
        (
            {"Temperature": ["Control", 200, 400, 600] * 3},
            {"cells": ["Temperature: Control"]},
            {"cells": {"control": "20"}},
            {"words": {"Temperature": {"Control": 20}}},
        ),
        (
            {"Ash": [10, 40, 80, "lost"] + [10, 40, 80, 60] * 2},
            {"cells": ["Ash: lost"]},
            {"cells": {"lost": "gap"}},
            {"missing": ["lost"]},
        ),
    ],
)
def test_a_doubt_that_changes_the_numbers_is_refused_until_settled(
    tmp_path, columns, question, choices, keys
):
    assert asked(table(tmp_path, BASE | columns)) == question
    assert study(tmp_path, BASE | columns, **choices)["data"] == {"file": "t.csv", **keys}


def test_a_result_that_is_a_word_is_a_gap(tmp_path):
    assert study(tmp_path, BASE | {"Strength": ["broken", *STRENGTH[1:]]})["data"]["missing"] == ["broken"]


def test_predictors_and_several_responses_can_be_named(tmp_path):
    columns = BASE | {'"Flow, mm"': RANDOM.integers(400, 600, 12), "Split": CUBES[0] / 10}
    assert study(tmp_path, columns, predictors="flow, mm,w/c")["predictors"] == ["w/c", "Flow, mm"]
    found = study(tmp_path, columns, "Strength", "Flow")
    assert found["responses"] == {
        "strength": {"response": "Strength"},
        "flow": {"response": "Flow, mm", "units": {"Flow, mm": "mm"}},
    }
    assert found["predictors"] == ["w/c", "Sand"]
    with pytest.raises(InputError, match="Did you mean 'Sand'"):
        study(tmp_path, columns, predictors="Snad")


def test_too_few_rows_for_the_columns_is_a_question(tmp_path):
    names = ["Cement", "Water", "Sand", "Gravel", "Slag", "Ash", "Fibre", "Temp", "Strength"]
    columns = {name: RANDOM.uniform(10, 90, 7).round(1) for name in names}
    with pytest.raises(InputError, match="7 mixes cannot tell apart the effects of 8 columns"):
        study(tmp_path, columns)
    assert study(tmp_path, columns, predictors="Water,Ash")["predictors"] == ["Water", "Ash"]


def test_columns_with_a_constant_sum_are_a_mixture(tmp_path):
    shares = np.random.default_rng(1).dirichlet([2, 2, 2], 12).round(3).T
    found = study(tmp_path, dict(zip(["lime", "ash", "slag"], shares, strict=True)) | {"Strength": STRENGTH})
    assert {model["family"] for model in found["models"].values()} == {"scheffe"}


def test_a_ratio_beside_an_age_is_no_mixture(tmp_path):
    ratios = [f"{wc}:1:{sand / 500}:4" for wc, sand in zip(WC, SAND, strict=True)]
    found = study(tmp_path, {"Ratio": ratios, "Age": [7, 28] * 6, "Strength": STRENGTH})
    assert found["ratios"] == {"Ratio": ["water", "cement", "sand", "stone"]}
    assert (found["predictors"], found.get("models")) == (["water", "sand", "Age"], None)


def test_awkward_names_survive(tmp_path):
    names = ["on", "a: b # c", "28", "null", "[x]", "it's"]
    columns = {name: np.random.default_rng(n).uniform(1, 2, 12).round(2) for n, name in enumerate(names)}
    assert (
        study(tmp_path, columns | {"Strength": STRENGTH}, predictors=",".join(names))["predictors"] == names
    )


def test_two_sheets_with_the_response_are_a_question(tmp_path):
    rows = [list(BASE), *zip(*(values.tolist() for values in BASE.values()), strict=True)]
    path = workbook(tmp_path, [["Cement", "Price"], ["OPC", 5]], Short=rows[:7], Long=rows)
    with pytest.raises(InputError, match="'Short' and 'Long' each have"):
        proposed(path)
    assert proposed(path, sheet="short")["data"]["sheet"] == "Short"


def test_a_decimal_mark_is_never_guessed(tmp_path):
    path = text_file(tmp_path, "Sand;Strength\n950;31\n1.020;35\n1.100;36\n1.200;39\n")
    assert list(asked(path)) == ["decimal"]
    assert observed(path, "Strength", decimal=",").fitted.columns.numbers["Sand"][1] == 1020


def test_a_code_page_is_shown_by_a_typed_name_or_else_asked_for(tmp_path):
    rows = "".join(f"{900 + 10 * row};{value:.0f}\n" for row, value in enumerate(STRENGTH))
    path = text_file(tmp_path, f"Żwir;Wytrzymałość\n{rows}".encode("cp1250"))
    assert proposed(path, "Wytrzymałość")["predictors"] == ["Żwir"]
    path = text_file(tmp_path, f"Żwir;Strength\n{rows}".encode("cp1250"))
    assert list(asked(path)) == ["encoding"]
    assert proposed(path, encoding="cp1250")["predictors"] == ["Żwir"]
    assert proposed(text_file(tmp_path, f"Água;Strength\n{rows}".encode("cp1252")))["predictors"] == ["Água"]


def test_captions_sheets_and_headings_can_each_hold_the_level(tmp_path):
    cubes = {age: (STRENGTH[:4] * age / (4 + age)).round(1).tolist() for age in (7, 14, 28)}
    captioned = [["Ash (%)", "Strength"]]
    for age, own in cubes.items():
        captioned += [[f"{age} DAYS"], *zip([0, 5, 10, 15], own, strict=True)]
    transposed = [
        ["Strength (MPa)"],
        ["Age", "Control", "5%", "10%", "15%"],
        *([age, *own] for age, own in cubes.items()),
    ]
    named = [
        ["Mix", "fc7", "fc14", "fc28"],
        *zip(["Control", "RHA5", "RHA10", "RHA15"], *cubes.values(), strict=True),
    ]
    expected = sorted((5 * at, age, own[at]) for age, own in cubes.items() for at in range(4))
    for rows, response in ((captioned, "Strength"), (transposed, "Strength"), (named, "fc")):
        fitted = observed(workbook(tmp_path, rows), response).fitted
        assert sorted(zip(*fitted.columns.numbers.values(), fitted.response, strict=True)) == expected


def test_the_example_workbook():
    found = proposed(EXAMPLE, "28 days")
    assert found["specimens"] == ["28 days A", "28 days B", "28 days C"]
    assert (found["id"], found["control"], found["units"]) == ("Mix", "Set == 'control'", {"28 days": "MPa"})
    assert found["predictors"] == ["water", "cement", "sand", "laterite", "granite"]
    assert found["models"]["scheffe-quadratic"]["vertices"][0] == [0.45, 1, 1.2, 0.2, 2.4]
    assert list(proposed(EXAMPLE)["responses"]) == ["7-days", "28-days"]
    assert proposed(EXAMPLE, "slump")["predictors"] == found["predictors"]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"Cement": [350] * 12, "Strength": STRENGTH}, "no column can explain"),
        ({"w/c": WC, "Strength": ["high", "low"] * 6}, "holds no numbers"),
        ({"w/c": WC, "Sand": SAND, "Strength": [30] * 12}, "nothing to explain"),
    ],
)
def test_tables_that_allow_no_study(tmp_path, columns, words):
    with pytest.raises(InputError, match=words):
        study(tmp_path, columns)

from pathlib import Path

import numpy as np
import pytest
import yaml
from lab_files import text_file, workbook

from adequa.errors import InputError
from adequa.propose.proposal import propose

EXAMPLE = Path(__file__).parents[2] / "data" / "cubes-simulated.xlsx"
RANDOM = np.random.default_rng(5)
WC = np.repeat([0.4, 0.45, 0.5, 0.55], 3)
SAND = np.tile([950, 1020, 1100], 4)
STRENGTH = (80 - 75 * WC + RANDOM.normal(0, 1, 12)).round(1)
CUBES = (STRENGTH + RANDOM.normal(0, 0.8, (3, 12))).round(1)
BASE = {"w/c": WC, "Sand": SAND, "Strength": STRENGTH}


def study_of(path, response="Strength", answer=False, sheet=None):
    return yaml.safe_load(propose(path, response, sheet, lambda question: answer).text())


def study(tmp_path, columns, response="Strength", answer=False):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return study_of(text_file(tmp_path, "\n".join(",".join(map(str, row)) for row in rows)), response, answer)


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
        {"A": CUBES[0], "B": CUBES[1], "C": CUBES[2]},
    ],
)
def test_what_is_never_a_predictor(tmp_path, extra):
    found = study(tmp_path, extra | BASE)
    assert (found["predictors"], found.get("factors")) == (["w/c", "Sand"], None)


def test_a_count_that_is_the_only_column_or_a_quantity_stays(tmp_path):
    assert study(tmp_path, {"n": range(12), "Strength": STRENGTH})["predictors"] == ["n"]
    assert study(tmp_path, {"Age": range(1, 13), "Sand": SAND, "Strength": STRENGTH})["predictors"] == [
        "Age",
        "Sand",
    ]


@pytest.mark.parametrize(
    "names", ["ABC", ["Cube 1", "Cube 2", "Cube 3"], [f"Strength{n} (MPa)" for n in "123"]]
)
def test_specimens_and_their_summaries(tmp_path, names):
    summaries = {
        "fcm": CUBES.mean(axis=0).round(1),
        "s": CUBES.std(axis=0, ddof=1).round(2),
        "CoV": SAND[::-1] ** 2,
    }
    found = study(tmp_path, {"w/c": WC, "Sand": SAND, **dict(zip(names, CUBES, strict=True)), **summaries})
    assert (found["response"], found["specimens"]) == ("Strength", list(names))
    assert found["predictors"] == ["w/c", "Sand"]


def test_factors_called_a_b_c_are_no_specimens(tmp_path):
    columns = {"A": WC * 100, "B": SAND / 20, "C": [45, 50] * 6, "Yield": STRENGTH}
    assert study(tmp_path, columns, "Yield")["predictors"] == ["A", "B", "C"]
    with pytest.raises(InputError, match="Did you mean 'Yield'"):
        study(tmp_path, columns, "Yeild")


def test_a_batch_in_several_rows(tmp_path):
    found = study(
        tmp_path, {"Mix": np.repeat(list("PQRS"), 3), "Cube": [1, 2, 3] * 4, "w/c": WC, "Strength": STRENGTH}
    )
    assert (found["id"], found["group"], found["replicates"]) == ("Mix", "Mix", "specimens")
    assert (found["predictors"], list(found["models"])) == (["w/c"], ["linear", "abrams", "bolomey"])


@pytest.mark.parametrize(("answer", "replicates"), [(False, "specimens"), (True, "independent")])
def test_repeats_are_declared(tmp_path, answer, replicates):
    assert study(tmp_path, {"w/c": WC, "Strength": STRENGTH}, answer=answer)["replicates"] == replicates


def test_control_rows_need_clear_signs(tmp_path):
    found = study(tmp_path, BASE | {"Kind of mix": ["trial", "trial", "trial", "Control"] * 3})
    assert (found["control"], found.get("factors")) == ("`Kind of mix` == 'Control'", None)
    found = study(tmp_path, BASE | {"Admixture": ["control", "SP"] * 6})
    assert (found.get("control"), found["factors"]) == (None, ["Admixture"])
    ids = {"Mix": [*(f"N{n}" for n in range(9)), "C1", "C2", "C3"]}
    assert "control" not in study(tmp_path, ids | BASE)
    assert study(tmp_path, ids | BASE, answer=True)["control"] == "Mix == 'C1' or Mix == 'C2' or Mix == 'C3'"


def test_blanks_become_zero_only_when_the_user_says_so(tmp_path):
    columns = BASE | {"Ash": ["", 40, 80, 60] * 3}
    assert "blank_is_zero" not in study(tmp_path, columns)["data"]
    assert study(tmp_path, columns, answer=True)["data"]["blank_is_zero"] == ["Ash"]


def test_unreadable_cells_become_gaps(tmp_path):
    found = study(tmp_path, BASE | {"Strength": ["3O.5", "<5", *STRENGTH[2:]]})
    assert (found["data"]["missing"], found["data"]["below_limit"]) == (["3O.5"], "drop")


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
    assert study(tmp_path, columns | {"Strength": STRENGTH})["predictors"] == names


def test_the_sheet_that_holds_the_response_is_found(tmp_path):
    rows = [list(BASE), *zip(*(values.tolist() for values in BASE.values()), strict=True)]
    path = workbook(tmp_path, [["Cement", "Price"], ["OPC", 5]], Short=rows[:7], Long=rows)
    assert study_of(path)["data"]["sheet"] == "Long"
    assert (
        study_of(path, answer=True)["data"]["sheet"]
        == study_of(path, sheet="short")["data"]["sheet"]
        == "Short"
    )


def test_a_guessed_decimal_mark_is_written_down(tmp_path):
    path = text_file(tmp_path, "Sand;Strength\n950;31\n1.020;35\n1.100;36\n1.200;39\n")
    text = propose(path, "Strength", None, lambda question: False).text()
    assert yaml.safe_load(text)["data"]["decimal"] == "," and "CHECK `decimal`" in text


def test_the_example_workbook():
    found = study_of(EXAMPLE, "28 days")
    assert found["specimens"] == ["28 days A", "28 days B", "28 days C"]
    assert (found["id"], found["control"], found["units"]) == ("Mix", "Set == 'control'", {"28 days": "MPa"})
    assert found["predictors"] == ["water", "cement", "sand", "laterite", "granite"]
    assert found["models"]["scheffe-quadratic"]["vertices"][0] == [0.45, 1, 1.2, 0.2, 2.4]
    assert list(study_of(EXAMPLE)["responses"]) == ["7-days", "28-days"]
    assert study_of(EXAMPLE, "slump")["predictors"] == found["predictors"]


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"No": range(12), "Cement": [350] * 12, "Strength": STRENGTH}, "no column can explain"),
        ({"w/c": WC, "Strength": ["high", "low"] * 6}, "holds no numbers"),
        ({"w/c": WC, "Strength": [30] * 12}, "nothing to explain"),
    ],
)
def test_tables_that_allow_no_study(tmp_path, columns, words):
    with pytest.raises(InputError, match=words):
        study(tmp_path, columns)

"""Every column is accounted for by its name, by arithmetic or by the design; else `init` asks."""

from itertools import product

import numpy as np
import pytest
from lab_files import asked, by_name, chosen, observed, proposed, table, workbook

from adequa.errors import InputError
from adequa.propose.choices import Unsettled
from adequa.propose.proposal import propose

RANDOM = np.random.default_rng(11)
FIRST, SECOND = np.array(list(product([0.4, 0.5, 0.6], [0, 10, 20, 30]))).T


def noise(size, low=20, high=50):
    return RANDOM.uniform(low, high, size).round(2)


def test_a_known_column_does_not_push_an_unknown_one_out(tmp_path):
    path = table(
        tmp_path, {"Cement": noise(20), "Xanthan": noise(20), "Rebound": noise(20), "Strength": noise(20)}
    )
    assert asked(path) == {"roles": ["Xanthan", "Rebound"]}
    assert proposed(path, predictors="Rebound,Xanthan")["predictors"] == ["Xanthan", "Rebound"]


def test_one_answer_gives_predictors_factors_and_the_group(tmp_path):
    columns = {"Kiln": np.repeat(range(1, 7), 4), "Quarry": [1, 2] * 12, "P": noise(24), "Cement": noise(24)}
    path = table(tmp_path, columns | {"Strength": noise(24)})
    assert asked(path) == {"roles": ["Kiln", "Quarry", "P"]}
    found = proposed(path, predictors="P", factors="Quarry", group="Kiln")
    assert (found["predictors"], found["factors"], found["group"]) == (["P"], ["Quarry"], "Kiln")
    with pytest.raises(InputError, match="two roles"):
        proposed(path, predictors="P,Quarry", factors="Quarry")


def test_a_factorial_proves_its_settings_and_that_the_rest_was_measured(tmp_path):
    found = proposed(table(tmp_path, {"P": FIRST, "Q": SECOND, "R": noise(12), "Strength": noise(12)}))
    assert found["predictors"] == ["P", "Q"]


@pytest.mark.parametrize(
    ("columns", "open_ones"),
    [
        (
            {"P": FIRST, "Q": SECOND, "R": np.repeat([61.2, 64.9, 63.1], 4)},
            ["P", "Q", "R"],
        ),  # R may be the cause
        ({"P": FIRST, "Q": SECOND / 10 + 1}, ["P", "Q"]),  # 1 to 4 may be anything
        (
            {"P": np.tile(FIRST, 2), "Q": np.tile(SECOND, 2), "R": noise(24)},
            ["P", "Q", "R"],
        ),  # R tells mixes apart
        ({"P": FIRST[1:], "Q": SECOND[1:]}, ["P", "Q"]),
        (
            {"P": np.repeat([71, 64, 88, 52], 3), "Age": [7, 14, 28] * 4},
            ["P"],
        ),  # as a slump is crossed with age
    ],
)
def test_what_proves_no_design(tmp_path, columns, open_ones):
    assert asked(table(tmp_path, columns | {"Strength": noise(len(columns["P"]))})) == {"roles": open_ones}


def test_an_orthogonal_array_and_a_box_behnken_design_prove_their_settings(tmp_path):
    first, second = np.array(list(product(range(3), repeat=2))).T
    array = {"P": first + 1, "Q": second + 1, "R": (first + second) % 3 + 1}
    edges = [np.roll([*pair, 0], turn) for turn in range(3) for pair in product([-1, 1], repeat=2)]
    behnken = dict(zip("PQR", np.array([*edges, *[[0, 0, 0]] * 3]).T * 5 + 20, strict=True))
    for design in (array, behnken):
        size = len(design["P"])
        dataset = observed(table(tmp_path, design | {"S": noise(size), "Strength": noise(size)}))
        assert (list(dataset.fitted.columns.numbers), dataset.fitted.n) == (["P", "Q", "R"], size)


def test_columns_beyond_an_empty_one_are_asked_about_whatever_their_names(tmp_path):
    rows = [[wc, y, None, ash] for wc, y, ash in zip(noise(9), noise(9), noise(9), strict=True)]
    assert asked(workbook(tmp_path, [["Water", "Strength", None, "Ash"], *rows])) == {"roles": ["Ash"]}


@pytest.mark.parametrize(
    ("extra", "replicates"),
    [
        ({}, None),
        ({"S/N": range(1, 13)}, None),
        ({"Trial": [1, 2, 3] * 4}, None),
        ({"Cube": [1, 2, 3] * 4}, "specimens"),
        ({"Ziffer": list("ABC") * 4}, "specimens"),
        ({"Mix": np.repeat(list("PQRS"), 3)}, "specimens"),
        ({"Run": RANDOM.permutation(12) + 1}, "independent"),
    ],
)
def test_rows_with_one_setting_are_a_question_unless_the_table_shows_what_they_are(
    tmp_path, extra, replicates
):
    strength = np.repeat([50, 44, 37, 33], 3) + np.array([1, 0, -1, 0, 1, -1, -1, 0, 1, 1, -1, 0])
    path = table(tmp_path, {"w/c": np.repeat([0.4, 0.45, 0.5, 0.6], 3), **extra, "Strength": strength})
    if replicates:
        assert proposed(path)["replicates"] == replicates
    else:
        assert list(asked(path)) == ["replicates"]
        assert [observed(path, replicates=each).fitted.n for each in ("specimens", "independent")] == [4, 12]


def test_letters_that_the_result_follows_are_no_marks(tmp_path):
    strength = np.repeat([50, 44, 37, 33], 3) + np.tile([0, 6, 12], 4) + noise(12, 0, 1)
    columns = {"w/c": np.repeat([0.4, 0.45, 0.5, 0.6], 3), "Quarry": list("ABC") * 4, "Strength": strength}
    assert proposed(table(tmp_path, columns))["factors"] == ["Quarry"]


def papers(tmp_path, name="Paper", count=6, **more):
    size = 4 * count
    columns = {name: np.repeat([f"Ref {each}" for each in range(count)], 4), "w/c": noise(size, 0.3, 0.7)}
    return table(tmp_path, columns | {"Ash (%)": [0, 10, 20, 35] * count, **more, "Strength": noise(size)})


def test_a_source_is_the_group_and_what_varies_within_it_stays_a_predictor(tmp_path):
    found = proposed(path := papers(tmp_path))
    assert (found["group"], found["predictors"], found.get("baseline")) == ("Paper", ["w/c", "Ash (%)"], None)
    assert proposed(path, predictors="w/c")["group"] == "Paper"
    assert "group" not in proposed(path, predictors="w/c", group="none")
    for name in ("Paper", "Date of casting"):
        assert ("baseline" in proposed(papers(tmp_path, name), predictors="Ash (%)")) == (name != "Paper")


def test_too_few_sources_or_crossed_ones_are_a_question(tmp_path):
    assert asked(papers(tmp_path, count=3)) == {"roles": ["Paper"]}
    assert asked(papers(tmp_path, Laboratory=list("WXYZ") * 6)) == {"roles": ["Paper"]}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Liquid limit", ["", 22, 31, 40, 49, 58] * 2),
        ("Clay (%)", ["", 21.3, 8.6, 33.9, 14.2, 40.1] * 2),  # an addition, but in no designed series
        ("Admixture", ["", "SP", "VMA"] * 4),
    ],
)
def test_a_blank_is_a_question_outside_a_designed_series(tmp_path, name, cells):
    path = table(tmp_path, {"Water": noise(12), name: cells, "Strength": noise(12)})
    assert asked(path, predictors=f"Water,{name}") == {"cells": [f"{name}: blank"]}
    counts = [
        observed(path, predictors=f"Water,{name}", cells={"blank": each}).fitted.n for each in ("0", "gap")
    ]
    assert counts == [12, 12 - cells.count("")]


def test_a_sparse_measurement_is_filled_down_only_if_the_user_says_so(tmp_path):
    path = table(
        tmp_path,
        {"Water": noise(12), "D90": [41, "", "", 37, "", "", 52, "", "", 45, "", ""], "Strength": noise(12)},
    )
    assert asked(path, predictors="Water,D90") == {"cells": ["D90: blank"]}
    filled = observed(path, predictors="Water,D90", cells={"D90: blank": "above"}).fitted
    assert filled.columns.numbers["D90"].tolist() == np.repeat([41, 37, 52, 45], 3).tolist()


def test_a_pour_without_a_grade_costs_that_pour(tmp_path):
    columns = {"Grade": ["C20", "C30", "C40"] * 3 + [""], "Water": noise(10), "Strength": noise(10)}
    fitted = observed(table(tmp_path, columns), cells={"Grade: blank": "gap"}).fitted
    assert (fitted.n, list(fitted.columns.labels)) == (9, ["Grade"])


def test_a_slump_that_is_typed_again_at_each_age_counts_once(tmp_path):
    columns = {"Ash (%)": np.repeat([0, 5, 10, 15, 20], 3), "Age": [7, 14, 28] * 5}
    dataset = observed(table(tmp_path, columns | {"Slump": np.repeat([80, 71, 66, 52, 40], 3)}), "Slump")
    assert (dataset.fitted.response.tolist(), dataset.specimens) == ([80, 71, 66, 52, 40], None)


def test_another_models_predictions_displace_no_candidate(tmp_path):
    found = proposed(
        table(tmp_path, {"w/c": FIRST, "Ash": SECOND, "Predicted strength": noise(12), "Strength": noise(12)})
    )
    assert (found["predictors"], found.get("models")) == (["w/c", "Ash"], None)


def test_labels_that_differ_between_sheets_are_shown(tmp_path):
    results = [
        ["Mix", "Weight (kg)", "Strength"],
        *([f"M{at}", 8 + at / 10, 30 + at**2] for at in range(1, 6)),
    ]
    path = workbook(
        tmp_path, results, Mixes=[["Mix", "w/c"], *([f"Mix {at}", 0.3 + at / 20] for at in range(1, 6))]
    )
    with pytest.raises(InputError, match=r"labels differ: 'M1', 'M2', .* here, and 'Mix 1', 'Mix 2'"):
        proposed(path)


def test_pairs_are_a_question_though_one_specimen_is_lost(tmp_path):
    path = table(tmp_path, {"Cement": np.repeat(noise(12), 2)[1:], "Strength": noise(23)})
    assert list(asked(path)) == ["replicates"]


def test_a_designs_centre_points_are_no_question(tmp_path):
    columns = {"Cement": [300, 400] * 2 + [350] * 5, "Water": [150, 150, 190, 190] + [170] * 5}
    assert "replicates" not in proposed(table(tmp_path, columns | {"Strength": noise(9)}))


@pytest.mark.parametrize(("name", "answers"), [("Reference", {}), ("Kiln", {"group": "Kiln"})])
def test_a_group_may_be_numbered_and_lettered(tmp_path, name, answers):
    columns = {name: np.repeat([11, 12, 13, 17, "A2", "F7"], 4), "Cement": noise(24), "Strength": noise(24)}
    answers = answers and answers | {"predictors": "Cement"}
    assert len(observed(table(tmp_path, columns), **answers).fitted.groups.present()) == 6


def test_a_dash_among_amounts_is_first_thought_to_be_none(tmp_path):
    path = table(
        tmp_path, {"Slag": ["-", *noise(11, 5)], "Water": ["", *noise(11, 5)], "Strength": noise(12)}
    )
    with pytest.raises(Unsettled) as doubt:
        proposed(path)
    items = doubt.value.questions[0].items
    assert {item.subject: item.suggested for item in items} == {"Slag: dash": "0", "Water: blank": "gap"}


def test_the_study_says_how_many_rows_its_gaps_cost(tmp_path):
    path = table(tmp_path, {"Water": [""] * 5 + [*noise(15)], "Strength": noise(20)})
    assert "5 rows of 20" in propose(by_name(path), chosen([], cells={"blank": "gap"}))


def test_a_named_column_is_dropped_if_it_follows_from_another_but_for_rounding(tmp_path):
    slag = noise(15, 0, 200) + 0.005
    columns = {"Cement": (407.003 - slag).round(2), "Slag": slag.round(2), "Strength": noise(15)}
    assert proposed(table(tmp_path, columns), predictors="Cement,Slag")["predictors"] == ["Slag"]


TWO_AGES = {"Mix": np.repeat(list("PQRST"), 2), "Slag (%)": np.repeat([0, 10, 20, 30, 40], 2)}
GAINS = {"Strength": noise(10, 20, 22) + [0, 9] * 5}


def test_ages_that_only_dates_show_are_not_averaged(tmp_path):
    dates = {"Date cast": ["2024-03-01"] * 10, "Date tested": ["2024-03-08", "2024-03-29"] * 5}
    with pytest.raises(InputError, match=r"Date tested.* no column gives their age"):
        proposed(table(tmp_path, TWO_AGES | dates | GAINS))
    assert "Age" in proposed(table(tmp_path, TWO_AGES | dates | {"Age": [7, 28] * 5} | GAINS))["predictors"]


def test_remarks_are_a_question_if_the_result_follows_them(tmp_path):
    assert asked(table(tmp_path, TWO_AGES | {"Remarks": ["air", "pond"] * 5} | GAINS)) == {
        "roles": ["Remarks"]
    }
    assert "factors" not in proposed(table(tmp_path, TWO_AGES | {"Remarks": list("abbaabbaab")} | GAINS))


def test_a_temperature_that_scatters_beside_a_series_is_a_question(tmp_path):
    columns = {"Slag (%)": range(0, 40, 5), "Temperature": noise(8, 20, 24), "Strength": noise(8)}
    assert asked(table(tmp_path, columns)) == {"roles": ["Temperature"]}


def test_a_few_levels_far_apart_beside_a_design_are_a_question(tmp_path):
    columns = {
        "P": FIRST,
        "Q": SECOND,
        "R": [0, 0, 300, 800, 300, 0, 800, 800, 0, 300, 300, 800],
        "Strength": noise(12),
    }
    assert asked(table(tmp_path, columns)) == {"roles": ["R"]}


def test_hours_in_an_oven_are_no_second_age(tmp_path):
    columns = {"Curing time (h)": 24 + 2.4 * SECOND, "Age (days)": 70 * FIRST, "Strength": noise(12)}
    assert observed(table(tmp_path, columns)).sampling.ages == ["Age (days)"]


def test_the_question_about_repeated_rows_shows_their_names(tmp_path):
    names = [f"{material}{dose}" for material in ("FA", "SF") for dose in (5, 10, 15, 20)]
    with pytest.raises(Unsettled, match="such as FA5 and SF5"):
        proposed(
            table(tmp_path, {"Mix": names, "Replacement (%)": [5, 10, 15, 20] * 2, "Strength": noise(8)})
        )

"""The section on choosing a mix."""

import re

import pytest

from adequa.expressions.evaluate import evaluate
from adequa.report.document import Figure, Table
from adequa.report.formats import html
from adequa.report.sections import build_document
from reports import block, example_document, first_page, rows, value, words


def section(inputs):
    page = html.page(build_document(inputs)).partition('id="choosing"')[2].partition("<h2")[0]
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_a_lattice_has_ratios_pseudo_components_grades_and_its_goal(subject_of):
    inputs = subject_of("lattice")
    blocks = {own.label: own for own in build_document(inputs).flat_blocks if isinstance(own, Table | Figure)}
    assert [row[0] for row in blocks["mixes"].rows] == ["Highest", "Lowest", "leanest-30"]
    assert blocks["mixes"].rows[1][1:3] == ["0.7:1:2.5:4.5", "0, 0, 0, 1"]
    assert [row[0] for row in blocks["grades"].rows] == ["15", "20", "25", "30", "35"]
    assert "shaded region" in blocks["optimum"].caption
    assert "chance of at least 95% of meeting Strength ≥ 30" in section(inputs)


def test_a_model_for_decisions_gives_mixes_to_try_and_a_failed_one_gives_none(subject_of):
    goals = {"best": {"maximise": "y"}}
    assert "to try" not in section(subject_of("hald", goals=goals))
    text = section(subject_of("hald", goals=goals, criteria={"r2": 0.999}))
    assert "mixes to try" in text and "a mix to try and no forecast" in text
    assert "No model of y is recommended" in section(subject_of("nothing fits", goals=goals))
    assert section(subject_of("nothing fits")) == ""


@pytest.mark.parametrize("name", ["lattice", "hald", "strength-laws", "long names", "ternary"])
def test_the_worked_prediction_follows_from_its_printed_digits(subject_of, name):
    worked = subject_of(name).parts[""].guide.worked
    (predicted,) = worked.mix.predicted.values()

    def value(text):
        return evaluate(text, 1, None, None)[0]

    assert [value(text) for _, text, _ in worked.helpers] == pytest.approx(
        [value(own) for *_, own in worked.helpers], rel=1e-3
    )
    totals = [value(worked.expression), value(worked.products or worked.expression), worked.total]
    assert totals == pytest.approx([predicted.value] * 3, rel=5e-4)


def test_a_trough_along_one_predictor_is_not_called_one_in_every_direction():
    text = words(example_document("box-behnken"))  # its absorption falls steadily with w/b
    assert "Along Metakaolin (%) alone, the prediction has a trough" in text
    assert "every direction" not in text + words(example_document("replacement"))  # which rises with age


def test_rounding_a_goal_costs_no_more_than_rounding_the_same_grade():
    document = example_document("replacement")
    goal = next(row for row in rows(document, "mixes") if row["Mix for"] == "most-ash")
    grade = next(row for row in rows(document, "grades") if row["Grade"] == "25")
    assert value(goal["RHA (%)"]) == pytest.approx(value(grade["RHA (%)"]), abs=0.1)


def test_of_several_responses_one_is_worked_by_hand_and_each_states_its_box_cox_power():
    document = example_document("box-behnken")
    assert [own for own in document.numbers if own.endswith("--worked")] == ["strength---reduced--worked"]
    assert "Box–Cox power" in [row[0] for row in block(document, "slump---reduced--measures").rows]


def test_a_response_that_a_goal_minimises_shows_and_works_its_lowest_mix():
    document = example_document("box-behnken")
    assert "The mix with the highest prediction" in block(document, "strength---optimum").caption
    assert "The mix with the lowest prediction" in block(document, "absorption---optimum").caption
    lowest = next(row for row in rows(document, "absorption---mixes") if row["Mix for"] == "Lowest")
    assert f"Take w/b ratio = {lowest['w/b ratio']}, Metakaolin (%) = {lowest['Metakaolin (%)']} " in words(
        document
    )
    assert (
        f"at Superplasticiser (%) = {lowest['Superplasticiser (%)']}."
        in block(document, "absorption---optimum").caption
    )
    assert "The lowest result that was measured is 3.28 %" in words(document)


def test_page_one_of_several_responses_answers_the_goal():
    document = example_document("box-behnken")
    (mix,) = rows(document, "mixes")
    assert f"Goal “balanced”: w/b ratio = {mix['w/b ratio']}, " in first_page(document)

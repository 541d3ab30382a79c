"""What the final report says of the plan."""

import openpyxl
import pytest
import yaml
from lab_sheets import PLANT, analysed, fill, peak, planned, type_in

from adequa.errors import InputError
from adequa.report.inputs import AnalysedResponse
from adequa.report.sections import views_of
from adequa.report.sections.plan import departures
from adequa.study.load import load_study, study_from_keys


@pytest.fixture
def design(tmp_path):
    design = planned(tmp_path, vary=PLANT, specimens=2, ages="7,28", once=("slump",), controls=3)
    fill(tmp_path / "data/trial.xlsx", peak, 0.5, 0.2)
    return design


def told(project, design, **keys):
    """For the first response."""
    outcomes = analysed(project, **keys)[0]
    parts = {
        name: AnalysedResponse(o.study, o.extract, o.dataset, o.results, {}) for name, o in outcomes.items()
    }
    declared = study_from_keys("trial", design.file.declared | keys).declared_keys
    return [
        [text for _, text in departures(view, design.plan)] for view in views_of(parts, declared).values()
    ]


def first(design, kind):
    return list(design.plan.mixes)[design.sets.index(kind)]


def test_none_as_planned_whatever_the_title_and_goals(tmp_path, design):
    assert told(tmp_path, design, title="Mine", goals={"best": {"maximise": "slump"}}) == [[], []]


def test_a_result_that_is_measured_once_holds_at_every_age_and_counts_once(tmp_path):
    design = planned(tmp_path, vary=PLANT, ages="7,28,56", once=("slump",))
    fill(tmp_path / "data/trial.xlsx", peak, 0.2, 0.2)
    goal = {"minimise": "cement", "subject_to": ["y >= 45", "slump >= 45"], "at": {"Age (days)": 28}}
    outcomes, choices = analysed(tmp_path, goals={"lean": goal})
    found = choices.goals["lean"]
    assert (found.status, found.predicted["slump"].extrapolated) == ("found", False)
    type_in(tmp_path / "data/trial.xlsx", first(design, "run"), "slump", 44)  # in the row of each age
    assert analysed(tmp_path)[0]["slump"].results.n == outcomes["slump"].results.n


def test_an_age_may_be_typed_with_a_decimal_point(tmp_path, design):
    book = openpyxl.load_workbook(sheet := tmp_path / "data/trial.xlsx")
    assert book.active["E3"].value == 28
    book.active["E3"] = "28.0"
    book.save(sheet)
    assert told(tmp_path, design) == [[], []]


def test_each_changed_key(tmp_path, design):
    responses, mix = design.file.declared["responses"], first(design, "run")
    models = {"quadratic": {"family": "quadratic", "transform": "log"}, "plane": {"family": "linear"}}
    models["quadratic-pruned"] = responses["y"]["models"]["quadratic-pruned"]
    keys = {
        "alpha": 0.1,
        "criteria": {"r2": 0.7},
        "data": {"file": "data/trial.xlsx", "below_limit": "zero"},
        "exclude": [{"id": mix, "reason": "honeycombed"}],
        "responses": {"y": responses["y"] | {"models": models}},
    }
    assert told(tmp_path, design, **keys) == [
        [
            "The planned response slump is not analysed under its name.",
            "α was planned as 0.05, and is 0.1.",
            "The criterion r2 was planned as 0.9, and is 0.7.",
            "The key data.below_limit was planned as unset, and is zero.",
            "The planned model linear was taken off the list.",
            "The model quadratic was planned as (family: quadratic, by_factor: true), and is (family: "
            "quadratic, transform: log).",
            "The model plane, a linear model, was added.",
            f"{mix} is excluded: honeycombed.",
            f"Planned, but with no result in the analysis: {mix}.",
        ]
    ]


def test_a_response_that_is_swapped_under_a_planned_name(tmp_path, design):
    responses = design.file.declared["responses"]
    found = told(
        tmp_path, design, responses={"y": responses["y"], "slump": responses["y"] | {"response": "z"}}
    )
    assert "The response z was not planned." in found[1]


def test_each_changed_mix(tmp_path, design):
    sheet, control = tmp_path / "data/trial.xlsx", first(design, "control")
    moved, short, renamed, deleted, *_ = (m for m in design.plan.mixes if m not in design.plan.controls)
    type_in(sheet, moved, "water", 181.5)
    type_in(sheet, short, "y 2", None)
    type_in(sheet, control, "Set", "run")
    type_in(sheet, renamed, "Mix", "extra")
    book = openpyxl.load_workbook(sheet)
    book.active.delete_rows(2 * int(deleted[1:]) + 1)
    book.save(sheet)
    assert set(told(tmp_path, design)[0]) == {
        f"{moved} has water 181.5, and was planned with {design.plan.mixes[moved][1]:g}.",
        f"1 specimen in place of 2: {short}.",
        f"Fitted, but planned as controls: {control}.",
        "Results that were not planned: extra.",
        f"Planned, but with no result in the analysis: {renamed} and {deleted} (at 28 days).",
    }


def test_the_fingerprint_follows_the_plans_values_and_not_their_layout(tmp_path, design):
    path = tmp_path / "config/studies/trial.yaml"
    keys = yaml.safe_load(path.read_text(encoding="utf-8"))
    path.write_text(yaml.safe_dump(keys, sort_keys=True).replace(".0\n", "\n"), encoding="utf-8")
    assert load_study(path, tmp_path).study.plan.fingerprint == design.plan.fingerprint
    keys["plan"]["analysis"]["alpha"] = keys["alpha"] = 0.2
    path.write_text(yaml.safe_dump(keys), encoding="utf-8")
    with pytest.raises(InputError, match="no longer the plan") as caught:
        load_study(path, tmp_path)
    assert caught.value.key == "plan"

"""Further mixes for a study that has results."""

import shutil

import numpy as np
import pytest
import yaml
from lab_sheets import CUBE, PLANT, analysed, fill, peak, planned, rows_of, saved
from planning import exact_mean_variance
from tables import ROOT

from adequa.errors import InputError
from adequa.pipeline.waiting import awaited
from adequa.planning.more import plan_more
from adequa.planning.request import MoreRequest, Vary


def more(project, name="trial", count=4, **fields):
    found = saved(plan_more(MoreRequest(name, count, **fields), project), project)
    return found, rows_of(project / f"data/{found.file.name}.xlsx")


def own_study(project, lines, **keys):
    (project / "config/studies").mkdir(parents=True)
    (project / "lab.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    (project / "config/studies/trial.yaml").write_text(
        yaml.safe_dump({"data": "lab.csv", "response": "y"} | keys)
    )


def test_they_lower_the_variance_more_than_any_random_mixes(tmp_path):
    planned(tmp_path, vary=CUBE[:2], ages="7,28", specimens=2, runs=7, repeats=2)
    fill(
        tmp_path / "data/trial.xlsx",
        lambda m: 9 + m["a"] + m["b"] + m["a"] * m["b"] + m["a"] ** 2 + m["b"] ** 2,
        0.02,
        0.01,
    )
    old = [
        (row["a"], row["b"]) for row in rows_of(tmp_path / "data/trial.xlsx")[::2] if row["Set"] != "control"
    ]
    found, rows = more(tmp_path)
    assert [(row["Mix"], row["Age (days)"]) for row in rows] == [
        (f"M{n}", age) for n in range(16, 20) for age in (7, 28)
    ]
    after = exact_mean_variance(old + [(row["a"], row["b"]) for row in rows[::2]])
    gain = found.gains[0]  # of mixes, however many ages and specimens each has
    assert (gain.before, gain.after) == pytest.approx((exact_mean_variance(old), after), rel=0.005)
    draws = np.random.default_rng(0).uniform(-1, 1, (300, 4, 2))
    assert after < min(exact_mean_variance([*old, *own]) for own in draws)


def test_a_bowed_factorial_gets_the_mixes_and_the_model_for_its_squares(tmp_path):
    planned(tmp_path, vary=PLANT, kind="factorial")
    fill(tmp_path / "data/trial.xlsx", peak)
    assert "`adequa design trial --more 6`" in analysed(tmp_path)[0][""].results.selection.advice[-1]
    more(tmp_path, count=6)
    assert awaited(tmp_path, "trial-more") == "data/trial-more.xlsx has no results yet."
    assert awaited(tmp_path, "trial") is None
    fill(tmp_path / "data/trial-more.xlsx", peak)
    outcomes, choices = analysed(tmp_path, "trial-more", goals={"best": {"maximise": "y"}})
    assert (outcomes[""].results.n, outcomes[""].results.recommended) == (14, "quadratic-pruned")
    assert choices.goals["best"].setting == pytest.approx({"cement": 380, "water": 170}, rel=0.01)
    again, rows = more(tmp_path, "trial-more", 1)
    assert (again.file.name, rows[0]["Mix"]) == ("trial-more-2", "M21")
    assert again.file.study.data_source.more == ["data/trial-more.xlsx", "data/trial-more-2.xlsx"]


def test_the_plans_limits_hold_unless_others_are_given(tmp_path):
    planned(tmp_path, vary=PLANT, where=("water / cement <= 0.55",))
    with pytest.raises(InputError, match="still waiting") as caught:
        more(tmp_path)
    assert caught.value.key == "--more"
    fill(tmp_path / "data/trial.xlsx", peak)
    assert all(
        row["water"] / row["cement"] <= 0.55 and not row["cement"] % 5 for row in more(tmp_path, count=8)[1]
    )
    rows = more(tmp_path, vary=(Vary("cement", "400", "500", "10"),), where=("water >= 160",))[1]
    assert max(row["cement"] for row in rows) == 500 and min(row["water"] for row in rows) >= 160


@pytest.mark.parametrize(
    ("name", "rows_a_mix"), [("lattice", 1), ("lattice-sheets", 3), ("replacement", 4), ("workbook", 1)]
)
def test_a_study_of_any_layout_takes_in_the_new_sheet(tmp_path, name, rows_a_mix):
    for folder in ("config", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    assert len(more(tmp_path, name)[1]) == 4 * rows_a_mix
    fill(tmp_path / f"data/{name}-more.xlsx", lambda mix: 30, 1)
    for old, new in zip(
        *(analysed(tmp_path, own)[0].values() for own in (name, f"{name}-more")), strict=True
    ):
        assert (new.results.groups or new.results.n) == (old.results.groups or old.results.n) + 4


def test_factors_totals_conditions_and_row_numbers_keep_their_meaning(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 12)
    lines = [
        (ash, 100 - ash, "AB"[n % 2], 28, ash / 5 + n % 2 + noise[n]) for n, ash in enumerate(range(0, 36, 3))
    ]
    keys = {
        "derived": {"ratio": "ash / cement"},
        "predictors": ["ratio"],
        "factors": ["plant"],
        "where": "age == 28",
    }
    own_study(
        tmp_path,
        [("ash", "cement", "plant", "age", "y"), *lines],
        exclude=[{"row": 3, "reason": "lost"}],
        **keys,
    )
    rows = more(tmp_path)[1]
    assert {(row["ash"] + row["cement"], row["age"]) for row in rows} == {(100, 28)}
    assert {row["plant"] for row in rows} == {"A", "B"}
    fill(tmp_path / "data/trial-more.xlsx", lambda mix: mix["ash"] / 5)
    assert analysed(tmp_path, "trial-more")[0][""].results.n == 11 + 4


def test_new_mixes_are_not_silently_taken_for_controls(tmp_path):
    lines = [("Run", "a", "y"), *((n, n % 7, n % 7 + n % 3 / 9) for n in range(1, 13))]
    own_study(tmp_path, lines, predictors=["a"], id="Run", control="Run > 9")
    with pytest.raises(InputError, match="from 13 on, out of the fit"):
        more(tmp_path)


def test_too_few_for_any_model_are_refused_with_the_number_that_works(tmp_path):
    lines = [("a", "b", "y"), (0, 0, 1), (10, 0, 2), (0, 10, 4), (10, 10, 3)]
    own_study(tmp_path, lines, predictors=["a", "b"], models={"surface": {"family": "quadratic"}})
    with pytest.raises(InputError, match="Use --more 2"):
        more(tmp_path, count=1)
    assert [(gain.before, bool(gain.after)) for gain in more(tmp_path, count=2)[0].gains] == [(None, True)]

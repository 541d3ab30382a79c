import numpy as np
import pandas as pd
import pytest
from tables import blends, codes, example, model, results, surface


def line(n=24, noise=0.5, seed=1):
    x = np.linspace(1, 10, n)
    return pd.DataFrame({"x": x, "y": 20 + 3 * x + np.random.default_rng(seed).normal(0, noise, n)})


def test_a_sound_line_is_fit_for_forecasts():
    found = results(line(), predictors=["x"])
    assert (found.recommended, found.models["linear"].verdict, found.selection.advice) == (
        "linear",
        "forecast",
        [],
    )


@pytest.mark.parametrize(
    ("change", "keys", "code"),
    [
        (lambda f: f.assign(y=f.y + 0.2 * (f.x - 5) ** 2), {}, "curvature"),
        (lambda f: f.assign(y=f.y + 0.04 * (f.x - 5.5) ** 3), {}, "reset"),
        (lambda f: f.assign(y=f.y + 5 * (f.index == 9)), {}, "outlier"),
        (
            lambda f: f.assign(x=1 + 9 * (f.index == 23), y=f.y * 0.02 + 20 + 30 * (f.index == 23)),
            {},
            "r2_cv",
        ),
        (lambda f: f, {"criteria": {"r2": 0.9999}}, "r2"),
        (lambda f: f, {"criteria": {"r2_gap": 1e-6}}, "r2_gap"),
        (lambda f: f, {"criteria": {"ser": 0.1}}, "ser"),
        (lambda f: f, {"extra_trials": [30.0, 30.01, 30.02]}, "reproducibility"),
        (lambda f: f.assign(y=f.y + 3 * (f.x > 9)), {"control": "x > 9"}, "control"),
    ],
)
def test_evidence_lowers_what_the_lecture_would_pass(change, keys, code):
    found = model(change(line()), predictors=["x"], replicates="independent", **keys)
    assert (found.adequacy, found.verdict) == ("forecast", "decision")
    assert code in codes(found)


def test_a_term_that_rests_on_few_batches_lowers_the_verdict():
    frame = line(40, 0.1).assign(batch=np.arange(40) % 4)
    frame["z"] = frame.batch % 2
    frame["y"] += frame.batch.map({0: 0, 1: 2, 2: 1, 3: 0.2})
    assert "clustered" in codes(model(frame, predictors=["x", "z"], group="batch"))


def test_controls_that_contradict_the_fit_make_it_inadequate():
    frame = line().assign(role=np.resize(["trial", "trial", "control"], 24))
    frame.loc[frame.role == "control", "y"] = frame.y[frame.role == "control"].to_numpy()[::-1]
    found = results(frame, predictors=["x"], control="role == 'control'")
    assert (found.models["linear"].verdict, found.recommended) == ("inadequate", None)
    assert found.selection.advice


def test_f_without_any_term_points_to_the_vifs():
    found = model(example("hald"), predictors=["x1", "x2", "x3", "x4"])
    assert found.verdict == "inadequate"
    assert "VIF up to 283" in found.reasons[0].text


def test_a_failed_f_says_which_cause_the_diagnostics_point_to():
    frame = line()
    found = model(frame.assign(y=frame.y - 3 * frame.x + (frame.x - 5.5) ** 2), predictors=["x"])
    assert "point to the structure" in found.reasons[0].text


@pytest.mark.parametrize(
    ("x", "y", "verdict"),
    [
        ([2, 5, 8, 9], [22.1, 25, 27.9, 29.2], "forecast"),
        ([1, 4, 7, 10], [17, 22.5, 28.5, 34], "decision"),
        ([5, 5.1, 4.9, 5.05], [25.2, 24.8, 25.1, 25], "untestable"),
        ([1, 4, 7, 10], [30, 27, 24, 21], "inadequate"),
    ],
)
def test_a_saturated_model_is_judged_by_its_controls(x, y, verdict):
    frame = pd.DataFrame({"x": [0, 10, *x], "y": [20, 30, *y], "check": [0, 0, 1, 1, 1, 1]})
    found = model(frame, predictors=["x"], control="check == 1")
    assert (found.adequacy, found.verdict, found.refit.n) == ("untestable", verdict, 6)


def test_trying_more_models_raises_the_bar_except_for_the_primary_one():
    frame = surface(n=20)
    p = model(frame, predictors=["a"]).tests["overall_f"].p
    models = {"a": {"family": "linear"}, "twin": {"family": "terms", "terms": ["2 * a"]}}
    keys = {"predictors": ["a"], "alpha": 1.5 * p, "term_alpha": 0.4}
    alone = results(frame, models=models, **keys)
    assert (alone.recommended, alone.selection.models_tried, alone.models["twin"].same_as) == ("a", 1, "a")
    models["other"] = {"family": "linear", "predictors": ["c"]}
    assert results(frame, models=models, **keys).recommended is None
    assert results(frame, models=models, primary="a", **keys).recommended == "a"


def test_predictions_from_elsewhere_win_only_by_default():
    frame = line(noise=5).assign(guess=lambda f: f.y + np.resize([0.1, -0.1], 24))
    given = {"net": {"family": "predictions", "column": "guess", "k": 1}}
    assert results(frame, models=given).recommended == "net"
    assert (
        results(frame, predictors=["x"], models=given | {"line": {"family": "linear"}}).recommended == "line"
    )


def test_a_mixtures_linear_terms_are_neither_tested_nor_pruned():
    frame = blends()
    found = model(frame.assign(y=frame.y - 20), {"family": "osadebe", "prune": True}, predictors=list("abc"))
    assert (found.terms, found.adequacy) == (["a", "b", "c", "a*b"], "forecast")


def test_the_verdict_with_excluded_rows_put_back():
    frame = line()
    frame.loc[9, "y"] += 5
    found = model(frame, predictors=["x"], exclude=[{"row": 11, "reason": "honeycombed"}])
    assert (found.verdict, found.verdict_with_excluded) == ("forecast", "decision")


def test_each_rung_of_the_ladder_is_the_verdict_that_declaring_it_gives():
    frame = line(n=5, noise=2.5)
    keys = {"predictors": ["x"], "criteria": {"ser": 9}}
    ladder = {level: rung.verdict for level, rung in model(frame, **keys).significance.ladder.items()}
    assert ladder == {level: model(frame, alpha=level, **keys).verdict for level in ladder}
    assert len(set(ladder.values())) > 1

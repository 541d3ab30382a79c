import numpy as np
import pandas as pd
from tables import blends, example, model, results, surface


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

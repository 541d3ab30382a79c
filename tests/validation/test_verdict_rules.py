"""One test for each row of the tables in docs/verdicts.md. Each table breaks its own rule and no other."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tables import codes, model, results

LENIENT = {"r2": 0.01, "r2_gap": 0.9, "ser": 1e6}  # switches the checklist off
X = np.linspace(-1, 1, 24)


def unit(values, *others):
    """What is left of `values` beside a constant and the others, with a length of 1."""
    known = np.column_stack([np.ones(len(values)), *others])
    left = values - known @ np.linalg.lstsq(known, values)[0]
    return left / np.linalg.norm(left)


def noise(n, *others, seed=1):
    """Scatter that neither a constant nor the others explain, with a sum of squares of n."""
    return unit(np.random.default_rng(seed).uniform(-1, 1, n), *others) * n**0.5


def line(extra=0.0, slope=10.0):
    return pd.DataFrame({"x": X, "y": 40 + slope * X + noise(24, X, X**2, X**3) + extra})


def outcome(frame, spec=None, **keys):
    found = model(frame, spec, **{"predictors": ["x"], "replicates": "independent"} | keys)
    return found.adequacy, found.verdict, codes(found)


def lowered_by(code):
    return "forecast", "decision", [code]


def test_forecast_needs_f_and_all_terms():
    assert outcome(line()) == ("forecast", "forecast", [])


def test_a_contained_term_need_not_be_significant():
    assert outcome(line(20 * X**2, slope=0), {"family": "quadratic"}) == ("forecast", "forecast", [])


@pytest.mark.parametrize("x", [[1, 2], [1, 2, 3, 4]], ids=["saturated", "exact"])
def test_untestable_without_an_f(x):
    assert outcome(pd.DataFrame({"x": x, "y": 3.0 + 2 * np.array(x)})) == (
        "untestable",
        "untestable",
        ["no_f"],
    )


def test_inadequate_if_f_fails():
    adequacy, verdict, reasons = outcome(line(slope=0.5))
    assert (adequacy, verdict, reasons[0]) == ("inadequate", "inadequate", "f")


def test_inadequate_if_no_term_is_significant():
    frame = line().assign(twin=X + 0.01 * noise(24, X, line().y, seed=2))
    assert outcome(frame, predictors=["x", "twin"]) == ("inadequate", "inadequate", ["no_significant_term"])


def test_inadequate_if_pruning_leaves_no_term():
    adequacy, _, reasons = outcome(line(), {"family": "linear", "prune": True}, term_alpha=1e-30)
    assert (adequacy, reasons[0]) == ("inadequate", "no_significant_term")


def test_inadequate_if_f_failed_before_pruning():
    frame = line(slope=1.2)
    idle = {f"z{seed}": noise(24, X, frame.y, seed=seed) for seed in range(2, 10)}
    spec, keys = {"family": "linear", "prune": True}, {"predictors": ["x", *idle], "criteria": LENIENT}
    assert outcome(frame, criteria=LENIENT)[0] == "forecast"
    assert outcome(frame.assign(**idle), spec, **keys)[0::2] == ("inadequate", ["unpruned_f"])


def test_decision_if_a_term_fails():
    frame = line().assign(idle=noise(24, X, line().y, seed=2))
    assert outcome(frame, predictors=["x", "idle"]) == ("decision", "decision", ["terms"])


def test_decision_for_predictions_made_elsewhere():
    spec = {"family": "predictions", "column": "guess", "k": 1}
    assert outcome(line().assign(guess=40 + 10 * X), spec) == ("decision", "decision", ["terms_unknown"])


def test_not_estimable():
    assert outcome(line().assign(twin=2 * X), predictors=["x", "twin"])[1] == "not_estimable"


@pytest.mark.parametrize(
    ("key", "met", "unmet"), [("r2", 0.97, 0.975), ("r2_gap", 0.0013, 0.0011), ("ser", 1.05, 1.04)]
)
def test_the_checklist(key, met, unmet):
    # R² = 36.23 / 37.23 = 0.9731, the gap is 0.0269 / 22 = 0.00122, and the SER is √(24 / 22) = 1.044.
    assert outcome(line(), criteria={key: met})[1] == "forecast"
    assert outcome(line(), criteria={key: unmet}) == lowered_by(key)


def test_the_checklists_defaults():
    assert outcome(line(slope=4.5)) == lowered_by("r2")
    assert outcome(line(-31.0, slope=6)) == lowered_by("ser")


def test_reproducibility():
    assert outcome(line(), extra_trials=[39.0, 40.0, 41.0])[1] == "forecast"
    assert outcome(line(), extra_trials=[39.9, 40.0, 40.1]) == lowered_by("reproducibility")


def test_lack_of_fit():
    x = np.repeat(np.linspace(-1, 1, 8), 2)
    zigzag = unit(np.repeat([1, -1] * 4, 2), x, x**2, x**3)
    frame = pd.DataFrame({"x": x, "y": 40 + 10 * x + 4 * zigzag + np.resize([0.2, -0.2], 16)})
    assert outcome(frame) == lowered_by("lack_of_fit")


def size_for(p, rank, df, ss_left):
    """The length of an added pattern whose F test has this p."""
    return (stats.f.isf(p, rank, df) * rank * ss_left / df) ** 0.5


@pytest.mark.parametrize(("p", "expected"), [(0.008, ["curvature"]), (0.012, [])])
def test_curvature_at_the_level_of_one_percent(p, expected):
    bend = size_for(p, 1, 21, 24) * unit(X**2, X)
    assert outcome(line(bend))[1:] == ("decision" if expected else "forecast", expected)


@pytest.mark.parametrize(("p", "expected"), [(0.008, ["reset"]), (0.012, [])])
def test_reset_at_the_level_of_one_percent(p, expected):
    wave = size_for(p, 2, 20, 24) * unit(X**3, X)
    assert outcome(line(wave))[1:] == ("decision" if expected else "forecast", expected)


@pytest.mark.parametrize(("p", "expected"), [(0.008, ["outlier"]), (0.012, [])])
def test_an_outlier_at_the_level_of_one_percent(p, expected):
    row = np.arange(24) == 11
    y = 40 + 10 * X + noise(24, X, X**2, X**3, row) + size_for(p / 24, 1, 21, 24) * unit(1.0 * row, X)
    assert outcome(pd.DataFrame({"x": X, "y": y}))[1:] == ("decision" if expected else "forecast", expected)


@pytest.mark.parametrize(("p", "expected"), [(0.008, ["factor_slopes"]), (0.012, [])])
def test_unequal_slopes_at_the_level_of_one_percent(p, expected):
    kind = np.resize([0.0, 1.0], 24)
    fan = size_for(p, 1, 20, 24) * unit(X * kind, X, kind)
    frame = pd.DataFrame(
        {"x": X, "kind": kind, "y": 40 + 10 * X + 3 * kind + noise(24, X, X**2, kind, X * kind) + fan}
    )
    assert outcome(frame, factors=["kind"])[1:] == ("decision" if expected else "forecast", expected)


@pytest.mark.parametrize(("gain", "expected"), [(1.04, []), (1.06, ["curvature"])])
def test_a_fault_counts_only_if_the_ser_is_five_percent_above_its_remedys(gain, expected):
    x = np.linspace(-1, 1, 500)
    bend = (gain**2 * 498 / 497 - 1) ** 0.5 * 500**0.5 * unit(x**2, x)
    found = model(
        pd.DataFrame({"x": x, "y": 40 + 10 * x + noise(500, x, x**2, x**3) + bend}), predictors=["x"]
    )
    assert (found.tests["curvature"].reject, found.tests["curvature"].matters) == (True, bool(expected))
    assert [code for code in codes(found) if code != "reset"] == expected


def test_one_outlier_among_thousands_is_slight():
    x = np.linspace(-1, 1, 3000)
    found = model(
        pd.DataFrame({"x": x, "y": 40 + 10 * x + noise(3000, x) + 8 * (x == x[9])}), predictors=["x"]
    )
    assert (found.tests["outlier"].reject, found.verdict) == (True, "forecast")
    assert "slight" in found.tests["outlier"].finding


def test_uneven_scatter_is_not_blamed_on_an_outlier():
    x = np.repeat(np.geomspace(0.1, 100, 7), 3)
    frame = pd.DataFrame(
        {"x": x, "y": 20 * x * (1 + 0.03 * np.resize([-1.9, 0.6, 0.4, -0.2, 0.7], 21)[::-1])}
    )
    found = results(frame, predictors=["x"], replicates="independent", models={"m": {"family": "linear"}})
    assert (found.models["m"].tests["outlier"].reject, codes(found.models["m"])) == (True, ["uneven"])
    assert 'weights: "1 / x^2"' in found.selection.advice[0]
    assert outcome(frame, {"family": "linear", "weights": "1 / x^2"})[1] == "forecast"


def test_a_law_about_zero_qualifies_only_if_the_results_rise_with_it():
    x, keys = np.linspace(0.99, 1.01, 24), {"predictors": ["x"], "models": {"m": {"family": "feret"}}}
    rising, flat = (
        pd.DataFrame({"x": x, "y": 40 * (1 + share * (x**2 - 1)) + 0.1 * noise(24, x)}) for share in (1, 0)
    )
    assert results(rising, **keys).recommended == "m"
    found = results(flat.assign(y=flat.y + 20 * noise(24, x, seed=5) / 10), **keys)
    assert (found.models["m"].tests["overall_f"].reject, found.recommended) == (True, None)


def test_clustered():
    batch = np.arange(24) % 6
    frame = line(np.array([3, -3, 0, 3, -3, 0])[batch // 2 + 3 * (batch % 2)] + 3 * (batch % 2), slope=30)
    frame = frame.assign(batch=batch, z=batch % 2)
    assert outcome(
        frame, {"family": "linear", "batch_effect": False}, predictors=["x", "z"], group="batch"
    ) == lowered_by("clustered")


def test_no_cross_validation():
    frame = line().assign(z=1.0 * (np.arange(24) == 5))
    assert outcome(frame.assign(y=frame.y + 9 * frame.z), predictors=["x", "z"]) == lowered_by("r2_cv")


def with_a_lone_far_mix(slope):
    """Only the last row tells the slope of z, and the others hint at a different one."""
    frame = line()
    z = np.append(0.05 * noise(23, X[:-1], frame.y[:-1], seed=3), 1.0)
    return frame.assign(z=z, y=frame.y + np.where(z < 1, slope * z, 20))


def test_cross_validation_far_below_the_fit():
    keys = {"predictors": ["x", "z"], "criteria": LENIENT}
    near, far = (model(with_a_lone_far_mix(slope), **keys) for slope in (6, 2))
    assert near.r2_adjusted - near.r2_cv < 0.2 < far.r2_adjusted - far.r2_cv < 0.3
    assert "r2_cv" not in codes(near)
    assert (far.verdict, "r2_cv" in codes(far)) == ("decision", True)


def test_cross_validation_no_better_than_the_mean():
    found = model(with_a_lone_far_mix(-25), predictors=["x", "z"], criteria=LENIENT)
    assert found.r2_cv <= 0
    assert (found.adequacy, found.verdict, codes(found)[0]) == ("forecast", "inadequate", "r2_cv")


def with_controls(x, y):
    return pd.concat([line().assign(check=0), pd.DataFrame({"x": x, "y": y, "check": 1})], ignore_index=True)


def test_controls_that_fail_the_joint_f():
    x = np.array([-0.9, 0.1, 0.8])
    assert outcome(with_controls(x, 40.5 + 10 * x), control="check == 1")[1] == "forecast"
    assert outcome(with_controls(x, 43 + 10 * x), control="check == 1") == lowered_by("control")


def test_a_control_for_which_the_model_is_undefined():
    spec = {"family": "terms", "terms": ["x + 0 * log(x + 2)"]}
    assert outcome(with_controls([-3], [10]), spec, control="check == 1") == lowered_by("control")


def test_controls_that_contradict_the_model():
    x = np.array([-0.9, 0.1, 0.8])
    assert outcome(with_controls(x, 40 - 10 * x), control="check == 1") == (
        "forecast",
        "inadequate",
        ["control"],
    )


def test_the_other_diagnostics_do_not_decide():
    x = np.linspace(-1, 1, 200)
    y = 40 + 10 * x + np.resize([1, 1, 1, 1, -1, -1, -1, -1], 200) * (0.8 + 0.2 * x)
    found = model(pd.DataFrame({"x": x, "y": y}), predictors=["x"])
    assert (found.tests["shapiro_wilk"].reject, found.tests["breusch_pagan"].reject) == (True, True)
    assert found.verdict == "forecast"


@pytest.mark.parametrize(
    ("x", "y", "verdict"),
    [
        ([2, 5, 8, 9], [22.1, 25, 27.9, 29.2], "forecast"),
        ([1, 4, 7, 10], [17, 22.5, 28.5, 34], "decision"),
        ([5, 5.1, 4.9, 5.05], [25.2, 24.8, 25.1, 25], "untestable"),
        ([1, 4, 7, 10], [30, 27, 24, 21], "inadequate"),
        ([1, 4, 7, 10], [19.2, 25.8, 25.2, 31.8], "decision"),  # an RMSE of 1.8 may be a true 3.5
        ([2, 8], [22.1, 27.9], "untestable"),
    ],
)
def test_a_saturated_model_is_judged_by_three_or_more_controls(x, y, verdict):
    frame = pd.DataFrame({"x": [0, 10, *x], "y": [20, 30, *y], "check": [0, 0] + [1] * len(x)})
    assert outcome(frame, control="check == 1")[:2] == ("untestable", verdict)


def test_forecast_is_recommended_before_a_more_accurate_decision():
    frame = line().assign(idle=noise(24, X, line().y, seed=2), rough=X + 0.1 * noise(24, X, seed=4))
    models = {"idle": {"family": "linear", "predictors": ["x", "idle"]}, "rough": {"family": "linear"}}
    found = results(frame, predictors=["rough"], models=models)
    assert found.models["idle"].cv_rmse < found.models["rough"].cv_rmse / 1.1
    assert found.recommended == "rough"


@pytest.mark.parametrize(("p", "expected"), [(0.13, "short"), (0.05, "long")])
def test_the_simplest_model_wins_within_two_percent(p, expected):
    z = np.resize([1.0, -1.0], 24)
    y = 40 + 10 * X + noise(24, X, X**2, X**3, z) + size_for(p, 1, 21, 24) * unit(z, X)
    models = {"long": {"family": "linear"}, "short": {"family": "linear", "predictors": ["x"]}}
    found = results(
        pd.DataFrame({"x": X, "z": z, "y": y}), predictors=["x", "z"], models=models, term_alpha=0.2
    )
    assert found.models["long"].cv_rmse < found.models["short"].cv_rmse
    assert found.recommended == expected

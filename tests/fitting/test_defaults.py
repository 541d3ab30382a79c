"""The default candidates follow from the design, and find the usual models."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from tables import blends, cured, model, results, surface

import adequa


def test_an_age_gets_its_logarithm_and_that_wins():
    found = results(cured(ages=(7, 28, 90)), predictors=["w", "age"])
    assert found.models[found.recommended].terms == ["intercept", "w", "log(age)"]


@pytest.mark.parametrize(
    ("levels", "logged"), [([1, 2, 4, 8, 16], True), ([1, 5, 9, 13, 17], False), ([0, 2, 4, 8, 16], False)]
)
def test_levels_spread_by_ratios_get_a_logarithm(levels, logged):
    frame = surface().assign(dose=np.resize(levels, 40))
    assert ("linear-log-x" in results(frame, predictors=["a", "dose"]).models) == logged


@pytest.mark.parametrize(("reach", "logged"), [(0.05, False), (0.5, True)])
def test_a_response_that_spans_more_than_double_gets_a_logarithm(reach, logged):
    frame = surface().assign(y=lambda f: np.exp(reach * f.a + np.random.default_rng(0).normal(0, 0.01, 40)))
    found = results(frame, predictors=["a"])
    assert (found.models[found.recommended].spec.transform == "log") == logged


def test_a_factor_gets_its_own_slopes():
    frame = surface().assign(y=lambda f: 40 + f.a * np.where(f.kind == "OPC", 2, 4) + f.c)
    found = results(frame, predictors=["a"], factors=["kind"])
    lead, fit = found.models[found.recommended], smf.ols("y ~ a * kind", frame).fit()
    parallel = smf.ols("y ~ a + kind", frame).fit()
    assert (lead.verdict, lead.ss_residual) == ("forecast", pytest.approx(fit.ssr))
    slopes = pytest.approx(fit.compare_f_test(parallel)[0])
    assert (
        lead.factor_tests["a*kind"].statistic
        == slopes
        == found.models["linear"].tests["factor_slopes"].statistic
    )


def test_a_default_that_does_not_apply_cannot_be_primary():
    with pytest.raises(adequa.InputError, match="no predictor calls for that logarithm"):
        results(surface(), predictors=["a"], primary="linear-log-age")


def heated():
    frame = blends(n=40).assign(temp=np.resize([20.0, 40, 60, 80], 40), kind=np.resize(["p", "q", "q"], 40))
    return frame.assign(y=frame.y + 0.1 * frame.temp * frame.a)


def test_a_process_variable_is_crossed_with_each_term_of_a_mixture():
    frame, spec = heated(), {"family": "scheffe", "order": "quadratic", "process": ["temp"]}
    fit = smf.ols("y ~ 0 + (a + b + c) ** 2 + ((a + b + c) ** 2) : temp", frame).fit()
    found = model(frame, spec, predictors=["a", "b", "c", "temp"])
    assert {name: each.estimate for name, each in found.coefficients.items()} == pytest.approx(
        {name.replace(":", "*"): value for name, value in fit.params.items()}
    )
    assert "a*temp" in model(frame, spec | {"prune": True}, predictors=list("abc")).terms


def test_a_mixture_by_factor():
    spec = {"family": "scheffe", "order": "linear", "by_factor": True}
    found = model(heated(), spec, predictors=list("abc"), factors=["kind"])
    assert found.ss_residual == pytest.approx(smf.ols("y ~ 0 + (a + b + c) : kind", heated()).fit().ssr)


def test_a_column_beside_a_constant_sum_must_be_declared():
    spec, keys = {"family": "osadebe"}, {"predictors": ["a", "b", "c", "temp"]}
    with pytest.raises(adequa.InputError, match=r"process: \[temp\]") as refusal:
        model(heated(), spec, **keys)
    assert refusal.value.key == "models.m.process"
    assert model(heated(), spec | {"process": []}, **keys).terms[3] == "temp"


def test_a_curve_with_a_limit_at_zero():
    x = np.array([0, 0.3, 1, 2, 3, 5, 10, 30])
    frame = pd.DataFrame({"x": x, "y": 10 + 80 * x**1.5 / (x**1.5 + 5) + np.resize([0.3, -0.3], 8)})
    start = {"low": 5, "high": 90, "mid": 2, "h": 1}
    one, other = (
        model(frame, {"family": "nonlinear", "expression": text, "start": start}).ss_residual
        for text in ("low + (high - low) / (1 + (mid / x)^h)", "high - (high - low) / (1 + (x / mid)^h)")
    )
    assert one == pytest.approx(other) and one < 0.75


def test_a_mix_on_an_edge_typed_to_three_decimals_is_within_the_simplex():
    vertices = np.array([[0.5, 1, 1.5], [0.52, 1, 3], [0.55, 1, 2]])
    shares = np.vstack(
        [np.eye(3), (1 - np.eye(3)) / 2, [[1 / 3, 2 / 3, 0], [0, 1 / 3, 2 / 3], [2 / 3, 0, 1 / 3]]]
    )
    frame = pd.DataFrame((shares @ vertices).round(3), columns=list("abc")).assign(
        y=shares @ [20, 30, 26] + np.arange(9) % 2 / 10
    )
    spec = {"family": "scheffe", "order": "quadratic", "vertices": vertices.tolist()}
    keys = {"response": "y", "predictors": list("abc"), "models": {"m": spec}, "control": "check == 1"}
    frame["check"] = 1 * (frame.index > 5)
    analysis = adequa.validate(frame, **keys)
    assert "simplex" not in [note.code for note in analysis.results.models["m"].notes]
    assert not analysis.predict(frame, "m").extrapolated.any()
    frame.loc[8, "a"] += 0.02
    assert "simplex" in [note.code for note in adequa.validate(frame, **keys).results.models["m"].notes]

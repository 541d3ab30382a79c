"""Each family against statsmodels or scipy.optimize.curve_fit, from formulas written out here."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.optimize import curve_fit
from tables import blends, codes, model, results, surface

from adequa import InputError

PAIRS = "a + b + c + a:b + a:c + b:c"


def estimates(found):
    return [each.estimate for each in found.coefficients.values()]


@pytest.mark.parametrize(
    ("spec", "formula"),
    [
        ({"family": "linear"}, "y ~ a + b"),
        ({"family": "interactions"}, "y ~ a * b"),
        ({"family": "quadratic"}, "y ~ a * b + I(a**2) + I(b**2)"),
        ({"family": "polynomial", "degree": 3, "predictors": ["a"]}, "y ~ a + I(a**2) + I(a**3)"),
        ({"family": "terms", "terms": ["log(a)", "b / c"]}, "y ~ np.log(a) + I(b / c)"),
        ({"family": "linear", "intercept": False}, "y ~ a + b - 1"),
        ({"family": "linear", "transform": "log"}, "np.log(y) ~ a + b"),
        ({"family": "linear", "transform": "sqrt"}, "np.sqrt(y) ~ a + b"),
        ({"family": "linear", "transform": "inverse"}, "I(1 / y) ~ a + b"),
    ],
)
def test_linear_families(spec, formula):
    found, reference = model(surface(), spec, predictors=["a", "b"]), smf.ols(formula, surface()).fit()
    assert estimates(found) == pytest.approx(reference.params.tolist())
    assert [each.se for each in found.coefficients.values()] == pytest.approx(reference.bse.tolist())
    assert found.tests["overall_f"].statistic == pytest.approx(reference.fvalue)
    assert found.r2 == pytest.approx(1 - reference.ssr / reference.centered_tss)


@pytest.mark.parametrize(
    ("spec", "terms"),
    [
        ({"family": "scheffe", "order": "linear"}, "a + b + c"),
        ({"family": "scheffe", "order": "quadratic"}, PAIRS),
        ({"family": "osadebe"}, PAIRS),
        ({"family": "scheffe", "order": "special_cubic"}, PAIRS + " + a:b:c"),
        ({"family": "scheffe", "order": "centroid"}, PAIRS + " + a:b:c"),
        (
            {"family": "scheffe", "order": "cubic"},
            PAIRS + " + a:b:c + I(a*b*(a-b)) + I(a*c*(a-c)) + I(b*c*(b-c))",
        ),
    ],
)
def test_mixtures_in_any_batch_size(spec, terms):
    frame = blends()
    reference = smf.ols(f"y ~ {terms} - 1", frame).fit()
    masses = frame[["a", "b", "c"]].mul(np.linspace(1, 2400, len(frame)), axis=0).assign(y=frame.y)
    found = model(masses, spec, predictors=["a", "b", "c"])
    assert estimates(found) == pytest.approx(reference.params.tolist())
    assert found.r2 == pytest.approx(1 - reference.ssr / reference.centered_tss)
    assert found.coefficients["a"].p is None


def test_pseudo_components_are_the_blend_of_the_vertices():
    frame, vertices = blends(), [[0.5, 1, 2], [0.6, 1, 4], [0.45, 1, 3]]
    real = pd.DataFrame(frame[["a", "b", "c"]].to_numpy() @ vertices, columns=["X1", "u1", "sand"]).assign(
        y=frame.y
    )
    spec = {"family": "scheffe", "order": "quadratic", "vertices": vertices}
    found = model(real, spec, predictors=["X1", "u1", "sand"])
    assert found.terms == ["X1", "X2", "X3", "X1*X2", "X1*X3", "X2*X3"]
    assert estimates(found) == pytest.approx(smf.ols(f"y ~ {PAIRS} - 1", frame).fit().params.tolist())


def test_odd_mixes_are_flagged():
    frame = blends()
    frame.loc[4, "a"] += 0.1
    spec = {"family": "scheffe", "order": "linear", "vertices": [[0.9, 0.1, 0], [0, 1, 0], [0, 0, 1]]}
    notes = {note.code: note.text for note in model(frame, spec, predictors=["a", "b", "c"]).notes}
    assert "row 6" in notes["total"]
    assert "simplex" in notes


def test_bad_mixtures_are_refused():
    frame, spec = blends(), {"family": "scheffe", "order": "linear"}
    with pytest.raises(InputError, match="singular"):
        model(frame, spec | {"vertices": [[1, 1, 0], [2, 2, 0], [0, 0, 1]]}, predictors=["a", "b", "c"])
    frame.loc[2, "b"] = -0.1
    with pytest.raises(InputError, match="'b' is negative in row 4"):
        model(frame, spec, predictors=["a", "b", "c"])


LAWS = {
    "abrams": (lambda x, a, b: a / b**x, (96, 7), (0.3, 0.8)),
    "bolomey": (lambda x, big, small: big * (1 / x - small), (25, 0.5), (0.3, 0.8)),
    "feret": (lambda x, k: k * x**2, (250,), (0.3, 0.5)),
    "aci209": (lambda t, a, b: t / (a + b * t), (0.1, 0.02), (1, 90)),
    "fib": (lambda t, f28, s: f28 * np.exp(s * (1 - np.sqrt(28 / t))), (40, 0.25), (2, 90)),
}


def law_data(family):
    law, truth, span = LAWS[family]
    x = np.linspace(*span, 20)
    return pd.DataFrame({"x": x, "y": law(x, *truth) + np.random.default_rng(3).normal(0, 1, 20)})


@pytest.mark.parametrize("family", LAWS)
@pytest.mark.parametrize("unit", [1e-6, 1, 145.038, 1e8])
def test_laws_find_their_own_start_in_any_unit(family, unit):
    frame, (law, truth, _) = law_data(family), LAWS[family]
    parameters, covariance = curve_fit(law, frame.x, frame.y, truth, xtol=1e-13, ftol=1e-13)
    found = model(frame.assign(y=frame.y * unit), {"family": family}, predictors=["x"])
    assert found.ss_residual / unit**2 == pytest.approx(np.sum((frame.y - law(frame.x, *parameters)) ** 2))
    assert [each.t for each in found.coefficients.values()] == pytest.approx(
        parameters / np.diag(covariance) ** 0.5, rel=1e-4
    )


def test_abrams_with_water_cement_in_percent_under_the_name_of_a_parameter():
    frame = law_data("abrams")
    found = model(frame.assign(B=frame.x * 100), {"family": "abrams"}, predictors=["B"])
    assert found.r2 == pytest.approx(model(frame, {"family": "abrams"}, predictors=["x"]).r2)


def test_a_curve_is_cross_validated_by_refitting():
    frame, (law, truth, _) = law_data("abrams"), LAWS["abrams"]
    errors = [
        frame.y[i] - law(frame.x[i], *curve_fit(law, frame.x.drop(i), frame.y.drop(i), truth)[0])
        for i in frame.index
    ]
    spec = {"family": "nonlinear", "expression": "p / abs(q)^x", "start": {"p": 50, "q": 3}}
    assert model(frame, spec, predictors=["x"]).cv_rmse == pytest.approx(
        np.sqrt(np.mean(np.square(errors))), rel=1e-5
    )


@pytest.mark.parametrize(
    ("spec", "code", "words"),
    [
        ({"family": "terms", "terms": ["a", "b", "2 * a - b"]}, "dependent_terms", "2 * a - b"),
        ({"family": "terms", "terms": ["a", "0 * b + 0.1"]}, "dependent_terms", "same value"),
        ({"family": "terms", "terms": ["a / (a + b)", "b / (a + b)"]}, "dependent_terms", "mixture"),
        ({"family": "terms", "terms": ["log(a - 3)"]}, "undefined", "row"),
        ({"family": "polynomial", "degree": 9}, "too_few_rows", "55 coefficients"),
        (
            {"family": "nonlinear", "expression": "p * q * a", "start": {"p": 1, "q": 1}},
            "no_convergence",
            "converge",
        ),
        (
            {"family": "nonlinear", "expression": "p + exp(q * b)", "start": {"p": 1, "q": -9}},
            "no_convergence",
            "start",
        ),
        ({"family": "nonlinear", "expression": "sqrt(p - a)", "start": {"p": 0}}, "undefined", "start"),
    ],
)
def test_a_candidate_that_cannot_be_fitted_says_why_and_the_others_run(spec, code, words):
    found = results(surface(), predictors=["a", "b"], models={"bad": spec, "good": {"family": "quadratic"}})
    assert (found.models["bad"].verdict, codes(found.models["bad"])) == ("not_estimable", [code])
    assert words in found.models["bad"].reasons[0].text
    assert found.recommended == "good"


def test_an_unknown_name_in_a_curve_is_refused():
    with pytest.raises(InputError, match=r"no column 'q'.*under `start`"):
        model(surface(), {"family": "nonlinear", "expression": "p * a + q", "start": {"p": 1}})


def test_default_candidates_are_those_that_the_data_can_carry():
    found = results(surface(n=9), predictors=["a", "b", "c"])
    assert list(found.models) == ["linear", "linear-pruned", "interactions", "interactions-pruned", "grown"]
    assert list(found.selection.not_tried) == ["quadratic"]

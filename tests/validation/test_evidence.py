"""Every statistic against statsmodels and scipy.stats, or against its definition written out plainly."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson
from statsmodels.stats.weightstats import ttost_paired
from tables import model, results, surface

FRAME = surface()
KEYS = {"predictors": ["a", "b"], "factors": ["kind"]}
SPEC = {"family": "interactions"}
ORDER = {
    "intercept": "Intercept",
    "a": "a",
    "b": "b",
    "a*b": "a:b",
    "kind[PPC]": "kind[T.PPC]",
    "kind[SRC]": "kind[T.SRC]",
}


def reference(frame=FRAME, more="", **options):
    return smf.ols("y ~ a * b + kind" + more, frame).fit(**options)


def column(found, key):
    return {ORDER[name]: getattr(each, key) for name, each in found.coefficients.items()}


def outcome(test):
    return pytest.approx((test.statistic, test.p), rel=1e-5, abs=0)


@pytest.fixture(scope="module")
def found():
    return model(FRAME, SPEC, **KEYS)


def test_summary_measures(found):
    fit = reference()
    press = fit.get_influence().ess_press
    assert (found.r2, found.r2_adjusted, found.ser) == pytest.approx(
        (fit.rsquared, fit.rsquared_adj, fit.scale**0.5)
    )
    assert (found.press, found.cv_rmse) == pytest.approx((press, (press / 40) ** 0.5))
    assert found.aicc == pytest.approx(-2 * fit.llf + 2 * 7 * 40 / (40 - 8))
    assert (fit.fvalue, fit.f_pvalue) == outcome(found.tests["overall_f"])
    assert found.significance.ladder["0.01"].critical == pytest.approx(stats.f.isf(0.01, 5, 34))


def test_coefficients(found):
    fit = reference()
    assert column(found, "p") == pytest.approx(fit.pvalues.to_dict())
    assert column(found, "low") == pytest.approx(fit.conf_int()[0].to_dict())
    assert column(found, "se_robust") == pytest.approx(fit.HC3_se.to_dict())
    for index, name in list(enumerate(fit.params.index))[1:]:
        assert column(found, "vif")[name] == pytest.approx(variance_inflation_factor(fit.model.exog, index))
    coded = FRAME.assign(**{name: FRAME[name] - (FRAME[name].min() + FRAME[name].max()) / 2 for name in "ab"})
    assert column(found, "p_coded") == pytest.approx(reference(coded).pvalues.to_dict(), rel=1e-5, abs=0)
    assert fit.compare_f_test(smf.ols("y ~ a * b", FRAME).fit())[:2] == outcome(found.factor_tests["kind"])


def test_diagnostics(found):
    fit, tests = reference(), found.tests
    influence, reset = fit.get_influence(), linear_reset(fit, power=3, use_f=True)
    assert reference(more=" + I(a**2) + I(b**2)").compare_f_test(fit)[:2] == outcome(tests["curvature"])
    assert (reset.fvalue, reset.pvalue) == outcome(tests["reset"])
    assert het_breuschpagan(fit.resid, fit.model.exog)[:2] == outcome(tests["breusch_pagan"])
    assert tuple(stats.shapiro(fit.resid)) == outcome(tests["shapiro_wilk"])
    worst = fit.outlier_test(order=True).iloc[0]
    assert (abs(worst["student_resid"]), worst["bonf(p)"]) == outcome(tests["outlier"])
    assert tests["durbin_watson"].statistic == pytest.approx(durbin_watson(fit.resid))
    assert tests["cook"].statistic == pytest.approx(influence.cooks_distance[0].max())
    assert tests["leverage"].statistic == pytest.approx(influence.hat_matrix_diag.max())
    assert "along a" in tests["curvature"].finding


def test_constant_variance_without_an_intercept():
    fit = smf.ols("y ~ a + b - 1", FRAME).fit()
    found = model(FRAME, {"family": "linear", "intercept": False}, predictors=["a", "b"])
    assert het_breuschpagan(fit.resid, sm.add_constant(fit.model.exog))[:2] == outcome(
        found.tests["breusch_pagan"]
    )


def test_clustered_errors():
    frame = FRAME.assign(batch=np.arange(40) // 4)
    fit = reference(frame, cov_type="cluster", cov_kwds={"groups": frame.batch}, use_t=True)
    found = model(frame, SPEC | {"batch_effect": False}, group="batch", **KEYS)
    assert column(found, "se_robust") == pytest.approx(fit.bse.to_dict())
    weakest = max(fit.pvalues["a:b"], float(fit.f_test("kind[T.PPC] = 0, kind[T.SRC] = 0").pvalue))
    assert found.tests["robust_errors"].p == pytest.approx(weakest)


def test_many_units_are_sorted_and_dealt_into_ten_folds():
    frame = surface(n=137).round({"a": 0}).sort_values(["a", "b"]).reset_index(drop=True)
    errors = pd.concat(
        fold.y - reference(frame.drop(fold.index)).predict(fold)
        for _, fold in frame.groupby(frame.index % 10)
    )
    found = model(frame.sample(frac=1, random_state=0), SPEC, **KEYS)
    assert found.cv_rmse == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_transformed_model_is_compared_on_the_responses_scale():
    fit = smf.ols("np.log(y) ~ a", FRAME).fit()
    found = model(FRAME, {"family": "linear", "transform": "log"}, predictors=["a"])
    left_out = np.exp(np.log(FRAME.y) - fit.get_influence().resid_press)
    likelihood = stats.lognorm.logpdf(FRAME.y, (fit.ssr / 40) ** 0.5, scale=np.exp(fit.fittedvalues)).sum()
    assert found.cv_rmse == pytest.approx(np.sqrt(np.mean((FRAME.y - left_out) ** 2)))
    assert found.ser_response == pytest.approx(
        np.sqrt(np.sum((FRAME.y - np.exp(fit.fittedvalues)) ** 2) / 38)
    )
    assert found.aicc == pytest.approx(-2 * likelihood + 2 * 3 * 40 / 36)


def test_extra_trials():
    trials, fit = [50.1, 51.0, 49.4, 50.6], reference()
    found = model(FRAME, SPEC, extra_trials=trials, **KEYS)
    t = fit.tvalues * fit.scale**0.5 / np.std(trials, ddof=1)
    assert column(found, "t_trials") == pytest.approx(t.to_dict())
    assert found.coefficients["a*b"].p_coded == pytest.approx(2 * stats.t.sf(abs(t["a:b"]), 3))
    f = fit.scale / np.var(trials, ddof=1)
    assert (f, stats.f.sf(f, 34, 3)) == outcome(found.tests["reproducibility"])


def repeated():
    x = np.repeat(np.arange(5.0), 3)
    return pd.DataFrame({"x": x, "y": 30 + 2 * x + 0.2 * x**2 + np.random.default_rng(0).normal(0, 0.4, 15)})


def test_lack_of_fit_and_cochran():
    frame = repeated()
    found = results(frame, predictors=["x"], replicates="independent", models={"m": {"family": "linear"}})
    full, variances = smf.ols("y ~ C(x)", frame).fit(), frame.groupby("x").y.var()
    assert full.compare_f_test(smf.ols("y ~ x", frame).fit())[:2] == outcome(
        found.models["m"].tests["lack_of_fit"]
    )
    assert found.replicates.repeatability == pytest.approx(full.scale**0.5)
    assert found.replicates.cochran.statistic == pytest.approx(variances.max() / variances.sum())
    # The tabled 5% point for five variances of three values each, as in ISO 5725-2.
    assert found.replicates.cochran.critical == pytest.approx(0.684, abs=5e-4)
    assert found.replicates.strays == []


@pytest.mark.parametrize("value", [0, 25])
def test_a_stray_specimen_is_named(value):
    frame = repeated()
    frame.loc[7, "y"] = value
    (stray,) = results(frame, predictors=["x"], replicates="specimens").replicates.strays
    assert stray.startswith(f"Row 9, y: {value},")


def test_control_rows():
    frame = FRAME.assign(role=np.where(np.arange(40) < 8, "Control", "trial"))
    control, fit = frame[:8], reference(frame[8:])
    found = model(frame, SPEC, control="role == 'control'", criteria={"margin": 2}, **KEYS).control
    predicted = fit.predict(control)
    differences = control.y - predicted
    assert (found.bias, found.rmse) == pytest.approx((differences.mean(), np.sqrt(np.mean(differences**2))))
    assert found.r2 == pytest.approx(
        1 - np.sum(differences**2) / np.sum((control.y - frame.y[8:].mean()) ** 2)
    )
    # Chow's forecast test, by way of a fit to all rows, is the joint F.
    chow = (reference(frame).ssr - fit.ssr) / 8 / fit.scale
    assert (chow, stats.f.sf(chow, 8, 26)) == outcome(found.joint_f)
    assert tuple(stats.ttest_rel(control.y, predicted)) == outcome(found.paired_t)
    assert found.equivalence.p == pytest.approx(ttost_paired(control.y, predicted, -2, 2)[0])
    assert found.tracking.p == pytest.approx(
        stats.linregress(predicted, control.y, alternative="greater").pvalue
    )


def test_a_rule_sets_the_level_of_f_alone():
    rule = {"rule": "balance", "r2": 0.3, "cost_ratio": 2}
    found = results(FRAME, alpha=rule, **KEYS)
    linear = found.models["linear"]
    assert 2 * linear.alpha == pytest.approx(
        stats.ncf.cdf(linear.tests["overall_f"].critical, 4, 35, 40 * 0.3 / 0.7)
    )
    assert found.models["quadratic-pruned"].alpha == found.models["quadratic"].alpha != linear.alpha
    assert found.levels.term_alpha == 0.05

"""Batch effects and weights, against statsmodels and against their definitions in dense matrices."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from tables import cured, model, results, surface

import adequa

LAW = {"family": "terms", "terms": ["w", "z", "log(age)"]}
KEYS = {"predictors": ["w", "z", "age"], "group": "mix"}
UNEVEN = cured(seed=1).drop([0, 1, 6, 13, 14, 15, 22]).reset_index(drop=True)


class Dense:
    """The mixed model written out with its full covariance matrix."""

    def __init__(self, frame, more=(), weights=None):
        self.y = frame.y.to_numpy()
        self.x = np.column_stack([np.ones(len(frame)), frame.w, frame.z, np.log(frame.age), *more])
        self.shared = 1.0 * np.equal.outer(frame.mix.to_numpy(), frame.mix.to_numpy())
        self.own = np.diag(np.ones(len(frame)) if weights is None else np.mean(1 / weights) ** -1 / weights)
        options = {"xatol": 1e-9, "fatol": 1e-13}
        self.logs = optimize.minimize(self.deviance, [1.5, -0.5], method="Nelder-Mead", options=options).x
        self.v, self.covariance, self.beta = self.at(self.logs)

    def at(self, logs):
        v = np.exp(logs[0]) * self.shared + np.exp(logs[1]) * self.own
        covariance = np.linalg.inv(self.x.T @ np.linalg.solve(v, self.x))
        return v, covariance, covariance @ self.x.T @ np.linalg.solve(v, self.y)

    def deviance(self, logs):
        v, covariance, beta = self.at(logs)
        left = self.y - self.x @ beta
        return np.linalg.slogdet(v)[1] - np.linalg.slogdet(covariance)[1] + left @ np.linalg.solve(v, left)

    def df(self, variance):
        """Satterthwaite's, by numerical derivatives."""
        steps = 1e-3 * np.eye(2)

        def slope(function, at):
            return np.array([function(at + step) - function(at - step) for step in steps]) / 2e-3

        gradient = slope(variance, self.logs)
        hessian = slope(lambda at: slope(self.deviance, at), self.logs)
        return variance(self.logs) ** 2 / (gradient @ np.linalg.solve(hessian, gradient))

    def df_of(self, index):
        return self.df(lambda logs: self.at(logs)[1][index, index])


def column(found, key):
    return [getattr(each, key) for each in found.coefficients.values()]


def test_the_fit_is_statsmodels_mixed_model():
    fit = smf.mixedlm("y ~ w + z + np.log(age)", UNEVEN, groups="mix").fit(method="powell", ftol=1e-14)
    found = model(UNEVEN, LAW, **KEYS)
    assert column(found, "estimate") == pytest.approx(fit.fe_params.tolist(), rel=1e-5)
    assert (found.batch.sd**2, found.batch.within_sd**2) == pytest.approx(
        (fit.cov_re.iloc[0, 0], fit.scale), rel=1e-5
    )
    assert found.ss_residual == pytest.approx(np.sum((UNEVEN.y - fit.predict(UNEVEN)) ** 2), rel=1e-6)


@pytest.mark.parametrize("weights", [None, "1 / age^0.3"])
def test_standard_errors_and_satterthwaites_degrees_of_freedom(weights):
    dense = Dense(UNEVEN, weights=weights and UNEVEN.age.to_numpy() ** -0.3)
    found = model(UNEVEN, LAW | {"weights": weights}, **KEYS)
    assert column(found, "se") == pytest.approx(np.sqrt(dense.covariance.diagonal()), rel=1e-5)
    assert column(found, "df") == pytest.approx([dense.df_of(index) for index in range(4)], rel=1e-3)
    wald = dense.beta[1:] @ np.linalg.solve(dense.covariance[1:, 1:], dense.beta[1:]) / 3
    assert found.tests["overall_f"].statistic == pytest.approx(wald, rel=1e-5)


def test_in_a_balanced_table_a_mixs_own_terms_are_tested_as_on_the_mixes_means():
    frame = cured()
    means, found = smf.ols("y ~ w + z", frame.groupby("mix").mean()).fit(), model(frame, LAW, **KEYS)
    assert [found.coefficients[name].p for name in "wz"] == pytest.approx(means.pvalues[1:].tolist())
    assert found.coefficients["z"].df == pytest.approx(9)
    plain = smf.ols("y ~ w + z + np.log(age)", frame).fit()
    assert column(found, "p_textbook") == pytest.approx(plain.pvalues.tolist(), rel=1e-5, abs=0)
    assert found.textbook["overall_f"].statistic == pytest.approx(plain.fvalue)


def test_a_bend_between_mixes_is_tested_with_the_batch_effect_estimated_again():
    frame = UNEVEN.assign(y=UNEVEN.y + 900 * (UNEVEN.w - 0.5) ** 2)
    spec = {"family": "linear", "log": ["age"]}
    dense = Dense(frame, more=[frame.w**2, frame.z**2, np.log(frame.age) ** 2])
    wald = dense.beta[4:] @ np.linalg.solve(dense.covariance[4:, 4:], dense.beta[4:]) / 3
    found = model(frame, spec, **KEYS)
    assert found.tests["curvature"].statistic == pytest.approx(wald, rel=1e-4)
    assert found.tests["curvature"].df[1] < 15 < found.df_residual


def test_cross_validation_and_press_predict_a_new_mix():
    errors = []
    for _, mix in UNEVEN.groupby("mix"):
        dense = Dense(UNEVEN.drop(mix.index))
        errors += list(mix.y - np.column_stack([mix.w * 0 + 1, mix.w, mix.z, np.log(mix.age)]) @ dense.beta)
    found, dense = model(UNEVEN, LAW, **KEYS), Dense(UNEVEN)
    assert found.cv_rmse == pytest.approx(np.sqrt(np.mean(np.square(errors))), rel=1e-5)
    press = 0
    for row in UNEVEN.index:
        rest = UNEVEN.index != row
        pull = np.linalg.solve(dense.v[rest][:, rest], dense.x[rest]).T
        press += (
            dense.y[row] - dense.x[row] @ np.linalg.solve(pull @ dense.x[rest], pull @ dense.y[rest])
        ) ** 2
    assert found.press == pytest.approx(press, rel=1e-5)


def test_each_step_of_pruning_has_its_own_batch_effect():
    spec = {"family": "terms", "terms": ["w", "z", "log(age)", "w * z", "z * age"]}
    steps = model(UNEVEN, spec | {"prune": True}, **KEYS).pruning.steps
    assert len(steps) > 1
    for step in steps:
        before = model(UNEVEN, spec, **KEYS).coefficients
        assert (step.term, step.p) == (
            max(before, key=lambda name: before[name].p),
            pytest.approx(before[step.term].p),
        )
        spec["terms"].remove(step.term)


def test_the_classical_interval_is_for_a_new_mix():
    dense, new = Dense(UNEVEN), pd.DataFrame({"w": [0.5], "z": [0.2], "age": [14]})
    row = np.array([1, 0.5, 0.2, np.log(14)])

    def variance(logs):
        return np.exp(logs).sum() + row @ dense.at(logs)[1] @ row

    analysis = adequa.validate(UNEVEN, response="y", models={"m": LAW}, intervals="classical", **KEYS)
    told = analysis.predict(new, "m").iloc[0]
    half = stats.t.isf(0.025, dense.df(variance)) * variance(dense.logs) ** 0.5
    assert told.high - told.predicted == pytest.approx(half, rel=1e-4)


def test_control_mixes_share_errors_too():
    frame = cured(16).assign(check=lambda f: 1 * (f.mix >= 12))
    dense, control = Dense(frame[frame.check == 0]), frame[frame.check == 1]
    x = np.column_stack([np.ones(16), control.w, control.z, np.log(control.age)])
    d, v = control.y - x @ dense.beta, dense.v[:16, :16] + x @ dense.covariance @ x.T
    found = model(frame, LAW, control="check == 1", **KEYS).control
    assert (found.joint_f.statistic, found.units) == (
        pytest.approx(d @ np.linalg.solve(v, d) / 16, rel=1e-5),
        4,
    )


def test_a_curve_that_is_linear_gets_the_linear_models_batch_effect():
    curve = {
        "family": "nonlinear",
        "expression": "p + q * w + r * z + s * log(age)",
        "start": dict.fromkeys("pqrs", 1),
    }
    found, linear = model(UNEVEN, curve, **KEYS), model(UNEVEN, LAW, **KEYS)
    for key in ("estimate", "se", "df"):
        assert column(found, key) == pytest.approx(column(linear, key), rel=1e-5)
    assert (found.cv_rmse, found.tests["overall_f"].p) == pytest.approx(
        (linear.cv_rmse, linear.tests["overall_f"].p), rel=1e-4, abs=0
    )


def test_two_mixes_cannot_show_that_mixes_differ():
    frame = cured(2, ages=(1, 3, 7, 14, 28, 90)).assign(y=lambda f: f.y + 10 * f.mix)
    analysis = adequa.validate(
        frame, response="y", predictors=["w", "age"], models={"m": {"family": "linear", "log": ["age"]}}
    )
    found = analysis.results.models["m"]
    assert (found.batch.sd, found.coefficients["w"].p, found.verdict) == (None, None, "decision")
    assert found.coefficients["w"].p_textbook < 1e-4 > found.coefficients["log(age)"].p
    assert (found.tests["overall_f"].df, "few_groups" in [note.code for note in found.notes]) == (
        [1, 9],
        True,
    )
    assert analysis.predict(frame, "m").low.isna().all()


def test_a_result_that_is_copied_down_its_mix_counts_once():
    frame = cured().assign(y=lambda f: f.groupby("mix").y.transform("mean"))
    means = smf.ols("y ~ w + z", frame.groupby("mix").mean()).fit()
    found = model(frame, {"family": "linear", "predictors": ["w", "z"]}, **KEYS)
    assert column(found, "p") == pytest.approx(means.pvalues.tolist(), rel=1e-3, abs=0)


def test_groups_are_inferred_from_ages_unless_the_study_says_otherwise():
    declared, keys = model(UNEVEN, LAW, **KEYS), {"predictors": ["w", "z", "age"]}
    assert column(model(UNEVEN, LAW, **keys), "se") == pytest.approx(column(declared, "se"))
    assert model(UNEVEN, LAW, replicates="independent", **keys).batch is None
    assert model(UNEVEN, LAW | {"claims": {"r2": "0.9"}}, **keys).batch is None
    derived = results(UNEVEN, predictors=["w", "t"], derived={"t": "log(age)"})
    assert derived.groups == 12
    assert results(UNEVEN.query("mix == 4"), predictors=["age"]).groups is None


def test_weights_are_statsmodels_weighted_least_squares():
    frame, new = surface(), pd.DataFrame({"a": [3, 8.5], "b": [120, 140]})
    fit = smf.wls("y ~ a + b", frame, weights=frame.a**-2).fit()
    spec = {"family": "linear", "weights": "1 / a^2"}
    analysis = adequa.validate(frame, response="y", predictors=["a", "b"], models={"m": spec})
    found = analysis.results.models["m"]
    assert column(found, "se") == pytest.approx(fit.bse.tolist())
    assert column(found, "se_robust") == pytest.approx(fit.HC3_se.tolist())
    assert found.tests["overall_f"].statistic == pytest.approx(fit.fvalue)
    assert found.aicc == pytest.approx(-2 * fit.llf + 2 * 4 * 40 / 35)
    told = fit.get_prediction(new, weights=new.a**-2).summary_frame()
    assert analysis.predict(new, "m").high.tolist() == pytest.approx(told.obs_ci_upper.tolist())


def test_weights_must_be_positive_and_known_for_a_new_mix():
    assert (
        model(surface(), {"family": "linear", "weights": "a - 5"}, predictors=["a"]).verdict
        == "not_estimable"
    )
    with pytest.raises(adequa.InputError, match="not known for a new mix") as refusal:
        model(surface(), {"family": "linear", "weights": "1 / y^2"}, predictors=["a"])
    assert refusal.value.key == "models.m.weights"


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(2, 9), st.sampled_from([0, 0.3, 2, 50]), st.floats(0.5, 1))
def test_row_order_and_the_responses_unit_change_no_test_of_a_ragged_table(seed, mixes, batch_sd, kept):
    frame = cured(mixes, seed=seed, batch_sd=batch_sd).sample(frac=kept, random_state=seed)
    other = frame[::-1].assign(y=frame.y * 1e3)
    first, second = (results(each, predictors=["w", "age"], group="mix").models for each in (frame, other))
    assert {name: own.verdict for name, own in first.items()} == {
        name: own.verdict for name, own in second.items()
    }
    for name, own in first.items():
        one, two = ([p or 1 for p in column(each, "p")[1:]] for each in (own, second[name]))
        assert one == pytest.approx(two, rel=1e-4, abs=1e-12)

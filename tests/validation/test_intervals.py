"""The default interval, t·√(r²V + D), against its definition; and the other things that page 1 tells."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from tables import codes, model, results, surface

import adequa
from adequa.prediction.model import FittedModels
from adequa.records import storage

NEW = pd.DataFrame({"a": [2.5, 5, 8.5], "b": [110, 130, 150], "c": 0.5})


def analysed(frame, models, **keys):
    return adequa.validate(frame, response="y", models=models, **{"predictors": list("abc")} | keys)


def half_widths(analysis, name, new=NEW):
    told = analysis.predict(new, name)
    return (told.high - told.predicted).to_numpy()


def test_the_variance_is_the_larger_of_the_even_and_the_growing_one():
    frame = surface().assign(y=lambda f: 10 * f.a * (1 + np.random.default_rng(1).normal(0, 0.06, 40)))
    x, new = sm.add_constant(frame.a).to_numpy(), sm.add_constant(NEW.a).to_numpy()
    fit = sm.OLS(frame.y, x).fit()
    sizes = np.maximum(fit.fittedvalues.to_numpy(), frame.y.min())

    def weighted(power):
        own = sm.WLS(frame.y, x, sizes ** (-2 * power)).fit()
        spent = 2 * power * np.log(sizes).sum() - np.linalg.slogdet(own.normalized_cov_params)[1]
        return own.scale, -(38 * np.log(own.ssr) + spent) / 2

    powers = np.linspace(0, 1, 5)
    likelihoods = np.array([weighted(power)[1] for power in powers])
    power = np.average(powers, weights=[4, 1, 1, 1, 4] * np.exp(likelihoods - likelihoods.max()))
    hat = new @ np.linalg.pinv(x)
    growing = weighted(power)[0] * (fit.predict(new) ** (2 * power) + hat**2 @ sizes ** (2 * power))
    even = fit.scale * (1 + np.sum(hat**2, axis=1))
    assert growing[0] < even[0] and even[2] < growing[2]
    found = half_widths(analysed(frame, {"m": {"family": "linear"}}, predictors=["a"]), "m")
    assert found == pytest.approx(stats.t.isf(0.025, 38) * np.sqrt(np.maximum(even, growing)))


def test_selection_and_rivals_widen_the_interval():
    frame = surface(3, 20, 3).assign(y=lambda f: f.y - f.y.mean())  # no growing scatter fits such a response
    models = {"m": {"family": "quadratic", "prune": True}, "line": {"family": "linear"}}
    models["far"] = {"family": "terms", "terms": ["c^-9", "c^-8", "c^9"]}
    analysis = analysed(frame, models)
    found = analysis.results.models
    assert found["line"].cv_rmse < 1.5 * found["m"].cv_rmse < found["far"].cv_rmse
    r, t = found["m"].cv_rmse / found["m"].cv_rmse_fixed, stats.t.isf(0.025, found["m"].df_residual)
    gaps = (analysis.predict(NEW, "line").predicted - analysis.predict(NEW, "m").predicted) ** 2
    classical = half_widths(analysed(frame, models, intervals="classical"), "m")
    assert r > 1.05
    assert half_widths(analysis, "m") == pytest.approx(np.sqrt((r * classical) ** 2 + t**2 * gaps / 2))


def test_a_saturated_model_takes_its_intervals_from_the_controls():
    frame = pd.DataFrame({"a": [0, 10, 2, 5, 8], "y": [20, 30, 22.3, 24.6, 28.1], "check": [0, 0, 1, 1, 1]})
    analysis = analysed(frame, {"m": {"family": "linear"}}, predictors=["a"], control="check == 1")
    rmse = np.sqrt(np.mean(np.square([0.3, 0.4, 0.1])))
    at_an_end = (
        2 / (1 + (0.68 + 0.5 + 0.68) / 3)
    ) ** 0.5  # 1 + the leverage there, over that of the controls
    found = half_widths(analysis, "m", pd.DataFrame({"a": [5, 10]}))
    assert found == pytest.approx(stats.t.isf(0.025, 3) * rmse * np.array([1, at_an_end]))
    assert analysis.results.models["m"].control.rmse_bound == pytest.approx(
        rmse * (3 / stats.chi2.ppf(0.1, 3)) ** 0.5
    )


def test_overfitted_predictions_get_the_error_of_their_controls():
    frame = surface().assign(check=lambda f: 1 * (f.index < 10))
    frame["net"] = frame.y + np.resize([1, -1], 40) * np.where(frame.check, 6, 0.2)
    analysis = analysed(
        frame, {"m": {"family": "predictions", "column": "net", "k": 2}}, control="check == 1"
    )
    assert half_widths(analysis, "m", frame) == pytest.approx(stats.t.isf(0.025, 10) * 6)
    assert "control_gap" in [note.code for note in analysis.results.models["m"].notes]


def two_levels(centre_points=0):
    a, b = np.resize([-1, 1], 8), np.resize([-1, -1, 1, 1], 8)
    frame = pd.DataFrame({"a": [*a, *[0] * centre_points], "b": [*b, *[0] * centre_points]})
    return frame.assign(
        y=40
        + 9 * frame.a
        + 6 * frame.b
        - 4 * frame.a**2
        + np.random.default_rng(0).normal(0, 0.3, len(frame))
    )


def test_between_two_levels_is_beyond_the_data():
    analysis = analysed(
        two_levels(), {"m": {"family": "linear"}}, predictors=["a", "b"], replicates="independent"
    )
    assert analysis.predict(pd.DataFrame({"a": [1, 0], "b": [-1, 1]})).extrapolated.tolist() == [False, True]
    assert "any size along a and b" in analysis.results.models["m"].unseen.text


def test_with_centre_points_alone_the_advice_is_for_axial_runs():
    found = results(two_levels(3), predictors=["a", "b"], replicates="independent")
    assert "cannot tell along which of a and b" in found.models["linear"].tests["curvature"].finding
    assert [step for step in found.selection.advice if "square" in step] == [
        "Add runs in which just one of a and b is at an end of its range and the others are at the centre, "
        "so that each can have a square."
    ]


def test_the_unseen_bow_is_the_largest_that_the_data_allow():
    frame = surface()
    coded = frame.assign(**{n: 2 * (frame[n] - frame[n].min()) / np.ptp(frame[n]) - 1 for n in "ab"})
    bows = {n: smf.ols(f"y ~ a + b + I({n} ** 2)", coded).fit().conf_int().iloc[-1].abs().max() for n in "ab"}
    found = model(frame, predictors=["a", "b"]).unseen
    assert (found.along, found.bow) == (max(bows, key=bows.get), pytest.approx(max(bows.values())))


@pytest.mark.parametrize("reach", [0.3, 3])
def test_box_cox_against_refitting_at_each_power(reach):
    frame = surface()
    frame["y"] = np.exp(reach * (frame.a - 5) / 3 + np.random.default_rng(2).normal(0, reach / 20, 40))
    x, scaled = sm.add_constant(frame.a), frame.y / stats.gmean(frame.y)

    def deviance(power):
        return 40 * np.log(sm.OLS(stats.boxcox(scaled, power), x).fit().ssr)

    best = optimize.minimize_scalar(deviance, bounds=(-1, 1))
    ends = [
        optimize.brentq(lambda at: deviance(at) - best.fun - stats.chi2.isf(0.05, 1), best.x, end)
        for end in (-2, 2)
    ]
    found = model(frame, predictors=["a"]).box_cox
    assert [found.power, found.low, found.high] == pytest.approx([best.x, *ends], abs=1.5e-3)


def test_a_transformed_model_is_not_told_to_try_the_transform_that_it_has():
    frame = surface().assign(y=lambda f: np.exp(f.a / 2 + np.random.default_rng(2).normal(0, 0.05, 40)))
    plain, wrong = (
        results(frame, predictors=["a"], models={"m": {"family": "linear", "transform": own}})
        for own in (None, "inverse")
    )
    assert all(any("`transform: log`" in step for step in each.selection.advice) for each in (plain, wrong))
    bent = results(
        frame.assign(y=frame.y * np.exp(0.3 * np.sin(frame.a))),
        predictors=["a"],
        models={"m": {"family": "linear", "transform": "log"}},
    )
    assert "try a transform" not in " ".join(
        [*bent.selection.advice, *(each.text for each in bent.models["m"].reasons)]
    )


def test_a_narrow_range_is_named_as_the_cause_of_a_low_r2():
    frame = surface().assign(y=lambda f: 40 + 0.3 * f.a + np.random.default_rng(0).normal(0, 0.4, 40))
    found = results(frame, predictors=["a"], models={"m": {"family": "linear"}})
    assert (codes(found.models["m"]), "narrow range" in found.models["m"].reasons[0].text) == (["r2"], True)
    assert found.selection.advice[0].startswith("Test a wider range")


def test_both_of_two_repeats_that_disagree_are_named():
    frame = surface().assign(
        first=lambda f: f.y, second=lambda f: f.y + np.resize([0.1, -0.2], 40) + 9 * (f.index == 4)
    )
    (stray,) = results(frame, specimens=["first", "second"], predictors=["a"]).replicates.strays
    assert ("row 6, first" in stray, "row 6, second" in stray) == (True, True)


def test_a_stored_model_predicts_alone_and_does_not_grow_with_the_rows(tmp_path):
    sizes = []
    for n in (200, 20_000):
        analysis = analysed(
            surface(n=n), {"m": {"family": "quadratic", "prune": True}}, predictors=["a", "b"]
        )
        outcome = analysis._single()
        storage.save(outcome.models, tmp_path / "models.zip")
        stored = storage.load(tmp_path / "models.zip", FittedModels).choose("m")
        told = stored.predict(outcome.dataset.fitted.columns)
        assert told.high.tolist() == analysis.predict(surface(n=n), "m").high.tolist()
        sizes.append((tmp_path / "models.zip").stat().st_size)
    assert sizes[1] < 1.2 * sizes[0]

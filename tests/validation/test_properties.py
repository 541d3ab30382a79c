"""What must hold for any table."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import blends, model, surface

import adequa

quick = settings(max_examples=20)
seeds, sizes = st.integers(0, 10_000), st.sampled_from([18, 40, 130])
SPECS = [
    {"family": "linear"},
    {"family": "quadratic"},
    {"family": "quadratic", "prune": True},
    {"family": "interactions", "transform": "sqrt"},
]
CURVE = {"family": "nonlinear", "expression": "p * a^q + r * b", "start": {"p": 5, "q": 1, "r": -0.3}}
KEYS = {"predictors": ["a", "b", "c"], "factors": ["kind"]}


def statistics(found):
    tests = {
        name: test.statistic
        for name, test in found.tests.items()
        if name not in ("durbin_watson", "robust_errors")
    }
    deciding = {name: each.t_coded for name, each in found.coefficients.items()}
    figures = tests | deciding | {"r2": found.r2, "r2_cv": found.r2_cv, found.verdict: 1}
    return {name: value for name, value in figures.items() if value is not None}


@quick
@given(seeds, sizes, st.sampled_from([*SPECS, CURVE]))
def test_row_order_changes_nothing(seed, n, spec):
    frame = surface(seed, n)
    shuffled = frame.sample(frac=1, random_state=seed)
    assert statistics(model(shuffled, spec, **KEYS)) == pytest.approx(
        statistics(model(frame, spec, **KEYS)), rel=1e-4
    )


@quick
@given(
    seeds,
    sizes,
    st.sampled_from(SPECS),
    st.lists(st.sampled_from([1e-8, 0.0254, 1, 1e8]), min_size=4, max_size=4),
)
def test_a_change_of_unit_changes_nothing(seed, n, spec, factors):
    frame = surface(seed, n)
    scaled = frame.assign(
        **{name: frame[name] * factor for name, factor in zip("abcy", factors, strict=True)}
    )
    assert statistics(model(scaled, spec, **KEYS)) == pytest.approx(statistics(model(frame, spec, **KEYS)))


@quick
@given(seeds, sizes, st.sampled_from(SPECS), st.sampled_from([-5, 273.15, 1e6]))
def test_a_shift_of_a_predictor_changes_nothing(seed, n, spec, shift):
    frame = surface(seed, n)
    shifted = frame.assign(a=frame.a + shift)
    assert statistics(model(shifted, spec, **KEYS)) == pytest.approx(
        statistics(model(frame, spec, **KEYS)), rel=1e-5
    )


def by_python(text, names):
    """Evaluates a printed expression without adequa's own evaluator."""
    return eval(re.sub(r"\^", "**", text), {"log": np.log}, names)


@quick
@given(
    seeds,
    st.sampled_from([0, 2000]),
    st.sampled_from([*SPECS[:3], CURVE, {"family": "terms", "terms": ["-a^2", "b - c", "log(c)", "1 / b"]}]),
)
def test_the_printed_equation_reproduces_the_fit_and_so_does_predict(seed, shift, spec):
    frame = surface(seed)
    frame["b"] += shift
    analysis = adequa.validate(frame, response="y", models={"m": spec}, **KEYS)
    found, predicted = analysis.results.models["m"], analysis.predict(frame, "m")
    assert np.sum((frame.y - predicted.predicted) ** 2) == pytest.approx(found.ss_residual)
    assert not predicted.extrapolated.any()
    printed = by_python(found.equation.removeprefix("y = "), dict(frame))
    assert np.abs(printed - predicted.predicted).max() <= 0.01 * found.ser


@quick
@given(seeds, st.sampled_from([None, [[1, 1, 2], [0.5, 3, 1], [2, 0.7, 0.1]]]))
def test_a_mixtures_printed_equation_reproduces_the_fit(seed, vertices):
    frame, spec = blends(seed), {"family": "scheffe", "order": "cubic", "vertices": vertices}
    frame[list("abc")] = frame[list("abc")].to_numpy() @ (vertices or 100 * np.eye(3))
    analysis = adequa.validate(frame, response="y", predictors=list("abc"), models={"m": spec})
    found, names = analysis.results.models["m"], dict(frame)
    for name, text in found.formula.helpers.items():
        names[name] = by_python(text, names)
    gaps = by_python(found.formula.printed, names) - analysis.predict(frame, "m").predicted
    assert np.abs(gaps).max() <= 0.01 * found.ser

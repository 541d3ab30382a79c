"""Accuracy against exact arithmetic: mpmath at 100 digits, on the same float64 data."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from tables import example, model, surface

from adequa.stats import least_squares


def exact(columns, y):
    with mpmath.workdps(100):
        x = mpmath.matrix([list(row) for row in zip(*columns(), strict=True)])
        inverse = (x.T * x) ** -1
        estimates = inverse * x.T * mpmath.matrix(list(y))
        variance = mpmath.norm(mpmath.matrix(list(y)) - x * estimates) ** 2 / (x.rows - x.cols)
        errors = [float(mpmath.sqrt(variance * inverse[j, j])) for j in range(x.cols)]
        return [float(value) for value in estimates], errors


def powers(x, degree):
    return lambda: [[mpmath.mpf(float(value)) ** power for value in x] for power in range(degree + 1)]


def assert_twelve_digits(found, reference):
    assert [each.estimate for each in found.coefficients.values()] == pytest.approx(
        reference[0], rel=1e-12, abs=0
    )
    assert [each.se for each in found.coefficients.values()] == pytest.approx(reference[1], rel=1e-12, abs=0)


@pytest.mark.parametrize("seed", range(3))
def test_a_tenth_degree_polynomial_far_from_the_origin(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(-9, -3, 80)
    y = np.tanh(x + 6) + random.normal(0, 0.003, 80)
    found = model(pd.DataFrame({"x": x, "y": y}), {"family": "polynomial", "degree": 10}, predictors=["x"])
    assert_twelve_digits(found, exact(powers(x, 10), y))


@pytest.mark.parametrize("size", [1e-3, 1, 1e4, 1e7])
def test_small_coefficients_under_noise_that_is_orthogonal_to_the_model(size):
    x = np.arange(25.0)
    noise = np.convolve(np.random.default_rng(1).integers(-9, 9, 19), [1, -6, 15, -20, 15, -6, 1])
    y = np.polyval(np.ones(6), x) + size * noise
    found = model(pd.DataFrame({"x": x, "y": y}), {"family": "polynomial", "degree": 5}, predictors=["x"])
    assert_twelve_digits(found, exact(powers(x, 5), y))


def test_nearly_collinear_predictors():
    frame = example("hald")
    names = ["x1", "x2", "x3", "x4"]
    reference = exact(lambda: [[1] * 13, *(frame[name].tolist() for name in names)], frame.y)
    assert_twelve_digits(model(frame, predictors=names), reference)


@pytest.mark.parametrize("n", [30, 1000, 30_000])
def test_a_well_conditioned_fit_is_not_refined(monkeypatch, n):
    monkeypatch.delattr(least_squares, "_refined")
    assert model(surface(n=n), {"family": "quadratic"}, predictors=["a", "b", "c"]).r2 > 0.9


def test_blocks_of_rows_give_the_fit_of_the_whole():
    frame = surface(n=70_000)
    reference = np.linalg.lstsq(np.column_stack([np.ones(len(frame)), frame.a, frame.b]), frame.y)[0]
    found = model(frame, predictors=["a", "b"])
    assert [each.estimate for each in found.coefficients.values()] == pytest.approx(reference, rel=1e-10)


@pytest.mark.parametrize("n", [60_000, 65_536 + 3])  # the second ends on a block with fewer rows than columns
def test_a_large_table_agrees_with_lapacks_own_least_squares(monkeypatch, n):
    monkeypatch.setattr(least_squares, "LARGE_TABLE", 0)
    frame = pd.DataFrame(np.random.default_rng(n).normal(1, 1, (n, 7)), columns=list("abcdefy"))
    x = np.column_stack([np.ones(n), frame[list("abcdef")]])
    estimates, (ss,), *_ = np.linalg.lstsq(x, frame.y)
    found = model(frame, predictors=list("abcdef")).coefficients.values()
    assert [each.estimate for each in found] == pytest.approx(estimates, abs=1e-12)
    errors = np.sqrt(np.linalg.inv(x.T @ x).diagonal() * ss / (n - 7))
    assert [each.se for each in found] == pytest.approx(errors, rel=1e-10)

"""Against scipy.stats, scipy.optimize and published values."""

import numpy as np
import pytest
from scipy import optimize, stats

from adequa.stats import distributions, power


def test_the_chapters_critical_f():
    assert distributions.f_critical(0.13, 3, 1) == pytest.approx(31.53, abs=0.005)


def test_a_far_tail_keeps_its_digits():
    assert distributions.f_tail(distributions.f_critical(1e-30, 4, 60), 4, 60) == pytest.approx(
        1e-30, rel=1e-8, abs=0
    )


def test_the_density_of_log_f():
    f = np.array([0.2, 1, 7])
    assert distributions.log_f_density(f, 3, 9) == pytest.approx(f * stats.f.pdf(f, 3, 9))


def miss(alpha, r2=0.2, n=30):
    return stats.ncf.cdf(stats.f.isf(alpha, 3, n - 4), 3, n - 4, n * r2 / (1 - r2))


def test_cohens_64_a_group_for_a_medium_effect():
    # d = 0.5 is R² = 1/17; Cohen (1992), "A power primer", table 2.
    assert power.observations_for_power(0.05, 1 / 17, 1, lambda n: n - 2) == 128


def test_the_detectable_r2_has_power_of_80_percent():
    assert miss(0.05, power.detectable_r2(0.05, 30, 3, 26)) == pytest.approx(0.2)


@pytest.mark.parametrize("weight", [0.25, 1, 2])
def test_the_rules_for_alpha(weight):
    cheapest = optimize.minimize_scalar(
        lambda a: a + weight * miss(a), bounds=(1e-4, 0.49), options={"xatol": 1e-10}
    )
    assert power.cheapest_alpha(miss, weight, 1e-4, 0.49) == pytest.approx(cheapest.x, rel=1e-5)
    balanced = power.balanced_alpha(miss, weight, 1e-4, 0.49)
    assert balanced == pytest.approx(weight * miss(balanced))


@pytest.mark.parametrize("n", [5, 100, 2_000_000])
@pytest.mark.parametrize("r2", [0.001, 0.9, 0.999999])
@pytest.mark.parametrize("alpha", [1e-9, 0.05, 0.49])
def test_beta_is_a_probability_at_the_extremes(n, r2, alpha):
    assert 0 <= power.beta(alpha, r2, n, 3, n - 4) <= 1

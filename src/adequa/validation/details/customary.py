"""The tests that examiners expect on a table of mixes by age. They take every specimen as independent."""

import warnings

import numpy as np

from adequa.records.experiment import Experiment, Source
from adequa.stats.arrays import Floats, Ints
from adequa.stats.distributions import f_critical, f_tail
from adequa.stats.least_squares import EXACT_FIT

SEED = 0  # SciPy integrates Dunnett's distribution at random points


def dunnett(plain: Floats, others: list[Floats]) -> tuple[Floats, Floats]:
    """Each sample's t against the plain one, and its two-sided p. NaN if no sample has any scatter."""
    from scipy import stats

    if not any(np.ptp(own) for own in (plain, *others)):
        return np.full(len(others), np.nan), np.full(len(others), np.nan)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # of a sample whose values are all equal
        found = stats.dunnett(*others, control=plain, rng=np.random.default_rng(SEED))
    return found.statistic, found.pvalue


def mix_and_age_anova(found: Experiment, alpha: float) -> list[Source]:
    """Mix and age, each adjusted for the other (type II), and their interaction if cells hold repeats."""
    cells, weights = found.cells, np.sqrt(found.cells.count)
    ages = found.settings.numbers[found.age] if found.age else np.zeros(len(weights))
    mix, age = found.mixes, np.unique(ages, return_inverse=True)[1]

    def unexplained(*factors: Ints) -> Floats:
        """The sum of squares between cells that these factors leave, and its degrees of freedom."""
        design = weights[:, None] * np.hstack([np.eye(own.max() + 1)[own] for own in factors])
        solution, _, rank, _ = np.linalg.lstsq(design, weights * cells.mean, rcond=1e-10)
        return np.array([np.sum((weights * cells.mean - design @ solution) ** 2), len(weights) - rank])

    both = unexplained(mix, age)
    lines = {"mix": unexplained(age) - both, "age": unexplained(mix) - both, "both": both}
    error = np.array([np.nansum(cells.sd**2 * (cells.count - 1)), np.sum(cells.count - 1)])
    if not error[1]:
        error = lines.pop("both")
    if not error[1] or error[0] <= EXACT_FIT * (found.values @ found.values):
        return []
    ms_error, df_error = float(error[0] / error[1]), int(error[1])
    return [
        *(source(name, ss, int(df), ms_error, df_error, alpha) for name, (ss, df) in lines.items() if df),
        Source("error", float(error[0]), df_error, ms_error),
        Source("total", float(found.values.var() * len(found.values)), len(found.values) - 1),
    ]


def source(name: str, ss: float, df: int, ms_error: float, df_error: int, alpha: float) -> Source:
    """A line of an analysis of variance, with its F test."""
    ss = max(float(ss), 0.0)
    f = ss / df / ms_error
    return Source(name, ss, df, ss / df, f, f_critical(alpha, df, df_error), f_tail(f, df, df_error))

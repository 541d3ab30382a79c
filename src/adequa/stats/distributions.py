"""Tail areas and critical values. Upper tails are computed directly, so a small p keeps its digits."""

import numpy as np
from scipy import special

from adequa.stats.arrays import Floats


def f_tail(f: float, df1: int, df2: float) -> float:
    return float(special.fdtrc(df1, df2, max(f, 0.0)))


def f_critical(alpha: float, df1: int, df2: float) -> float:
    return float(1 / special.fdtri(df2, df1, alpha))


def t_tail(t: float, df: float) -> float:
    """One-sided."""
    return float(special.stdtr(df, -t))


def t_tails(t: Floats, df: Floats | float) -> Floats:
    """Two-sided."""
    return 2 * special.stdtr(df, -np.abs(t))


def t_critical(tail: float, df: float) -> float:
    """One-sided: pass α/2 for a two-sided test."""
    return float(-special.stdtrit(df, tail))


def t_criticals(tail: float, df: Floats) -> Floats:
    """`t_critical` for many degrees of freedom. NaN stays NaN."""
    return -special.stdtrit(df, tail)


def chi2_tail(value: float, df: int) -> float:
    return float(special.chdtrc(df, value))


def chi2_critical(alpha: float, df: int) -> float:
    return float(special.chdtri(df, alpha))


def log_f_density(f: Floats, df1: int, df2: float) -> Floats:
    """The density of ln F at F = f: on a logarithmic axis, its areas are probabilities."""
    ratio = df1 * f / df2
    log_beta = special.betaln(df1 / 2, df2 / 2)
    return np.exp(df1 / 2 * np.log(ratio) - (df1 + df2) / 2 * np.log1p(ratio) - log_beta)


def normal_quantiles(n: int) -> Floats:
    """Blom's expected positions of n sorted normal values."""
    return special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))

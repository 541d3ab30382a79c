"""Holds a publication's printed statistics against its own table."""

import math
from collections.abc import Callable
from decimal import Decimal
from typing import get_args

import numpy as np
from msgspec.structs import replace

from adequa.families.forms import columns_read
from adequa.records.findings import Finding
from adequa.records.results import ClaimCheck, Test
from adequa.stats.arrays import Floats, decimals_of
from adequa.stats.distributions import f_tail
from adequa.stats.power import bisect
from adequa.study.schema import Claim
from adequa.validation.fit_under_test import FitUnderTest

Statistic = Callable[[float, float], float]  # of the residual and the total sum of squares


def audit_claims(tested: FitUnderTest, overall: Test) -> tuple[dict[str, ClaimCheck], list[Finding]]:
    """Compares published figures with those that the data gives."""
    claims = {str(key): printed for key, printed in (tested.spec.claims or {}).items()}
    if not claims:
        return {}, []
    statistics = _statistics(tested, overall)
    rounding = _rounding(tested)

    def check(key: str, residual: float, total: float, slack: Floats) -> ClaimCheck:
        if key not in statistics:
            return ClaimCheck(claims[key], None, None)
        return _check(claims[key], statistics[key], residual, total, slack)

    checks = {key: check(key, tested.ss_residual, tested.ss_total, rounding) for key in claims}
    wrong = [key for key in get_args(Claim) if key in checks and checks[key].agrees is False]
    findings = [
        Finding("claims.tally", checked=sum(own.agrees is not None for own in checks.values()), wrong=wrong)
    ]
    if len(wrong) > 1 and (cause := _single_cause(tested, claims, wrong, statistics, rounding, check)):
        others = [key for key in wrong if key != cause]
        findings.append(Finding("claims.one_slip", cause=cause, printed=claims[cause], others=others))
    return checks, findings + _consequences(tested, claims, overall) * bool(wrong or overall.p is None)


def _statistics(tested: FitUnderTest, overall: Test) -> dict[str, Statistic]:
    k, df = tested.df_model, tested.df_residual
    level = tested.ss_total - tested.ss_about_mean  # n·ȳ² where the total is about zero

    def f(residual: float, total: float) -> float:
        return (total - residual) / k / (residual / df)

    statistics: dict[str, Statistic] = {
        "ss_regression": lambda residual, total: total - residual,
        "ss_residual": lambda residual, total: residual,
        "ss_total": lambda residual, total: total,
        "r2": lambda residual, total: 1 - residual / (total - level),
    }
    if df:
        statistics["ser"] = lambda residual, total: math.sqrt(residual / df)
        statistics["r2_adjusted"] = lambda residual, total: (
            1 - residual / (total - level) * (tested.n - 1) / df
        )
    if (critical := overall.critical) is not None:
        statistics |= {"f": f, "f_critical": lambda *_: critical, "p": lambda *sums: f_tail(f(*sums), k, df)}
    return statistics


def _half_unit(values: Floats) -> float:
    """Half a unit in the last digit that a column is printed to."""
    return 0.5 * 10.0 ** -decimals_of(values)


def _rounding(tested: FitUnderTest) -> Floats:
    """How the two sums of squares move when each value of the table moves by half a unit: one row a value."""
    fit, observations = tested.fit, tested.observations
    step = _half_unit(observations.response) * tested.transform.slope_at(observations.response)
    step = np.nan_to_num(step, posinf=0)
    about = 0.0 if tested.about_zero else tested.y.mean()
    moves = [np.column_stack([2 * fit.residuals * step, 2 * (tested.y - about) * step])]
    for name in columns_read(fit.form)[0]:
        values = observations.columns.numbers[name]
        nudged = replace(
            observations.columns,
            numbers=observations.columns.numbers | {name: values + 1e-3 * _half_unit(values)},
        )
        shift = 1e3 * (
            np.concatenate([each for _, each, _ in fit.form.blocks(nudged, fit.coded)]) - fit.fitted
        )
        moves.append(np.column_stack([np.nan_to_num(2 * fit.residuals * shift), np.zeros(tested.n)]))
    return np.vstack(moves)


def _last_digit(printed: str) -> float:
    return 0.5 * 10.0 ** min(int(Decimal(printed).as_tuple().exponent), 300)


def _check(printed: str, statistic: Statistic, residual: float, total: float, moves: Floats) -> ClaimCheck:
    value, tiny = statistic(residual, total), 1e-6
    slopes = [
        (statistic(residual * (1 + tiny), total) - value) / (residual * tiny) if residual else 0.0,
        (statistic(residual, total * (1 + tiny)) - value) / (total * tiny),
    ]
    # The table that rounding allows and that moves this statistic furthest, in each direction.
    worst = np.sign(moves @ slopes) @ moves
    ends = [value] + [
        statistic(max(residual + sign * worst[0], 1e-6 * residual), total + sign * worst[1])
        for sign in (-1, 1)
    ]
    if printed.startswith("<"):
        return ClaimCheck(printed, value, bool(min(ends) < float(printed[1:])))
    claimed = float(printed)
    allowance = _last_digit(printed) + abs((max(ends) if claimed > value else min(ends)) - value)
    return ClaimCheck(printed, value, bool(abs(claimed - value) <= allowance * (1 + 1e-9)), float(allowance))


def _single_cause(
    tested: FitUnderTest,
    claims: dict[str, str],
    wrong: list[str],
    statistics: dict[str, Statistic],
    rounding: Floats,
    check: Callable[[str, float, float, Floats], ClaimCheck],
) -> str | None:
    """The first wrong figure that, with one true sum of squares, reproduces every other printed one."""
    residual, total = tested.ss_residual, tested.ss_total
    paths: list[Callable[[float], tuple[float, float]]] = [
        lambda factor: (residual, residual + (total - residual) * factor),
        lambda factor: (residual * factor, total),
        lambda factor: (residual * factor, total + residual * (factor - 1)),
    ]
    for key in (key for key in wrong if key not in ("f_critical", "p")):
        claimed, half = float(claims[key]), _last_digit(claims[key])
        for path in paths:
            sums, nearby = (_solve(statistics[key], path, target) for target in (claimed, claimed + half))
            slack = np.vstack([rounding, np.subtract(nearby, sums)])
            if all(check(other, *sums, slack).agrees is not False for other in claims):
                return key
    return None


def _solve(
    statistic: Statistic, path: Callable[[float], tuple[float, float]], target: float
) -> tuple[float, float]:
    rising = statistic(*path(2.0)) > statistic(*path(1.0))
    return path(bisect(lambda factor: (statistic(*path(factor)) >= target) == rising, 1e-4, 1e4))


def _consequences(tested: FitUnderTest, claims: dict[str, str], overall: Test) -> list[Finding]:
    if overall.critical is None or overall.level is None:
        return [Finding("claims.no_f", why=overall.reason)]
    findings = []
    printed_significant = None
    if "f" in claims:
        printed_significant = float(claims["f"]) > float(claims.get("f_critical", overall.critical))
    elif "p" in claims:
        printed_significant = float(claims["p"].lstrip("<")) <= overall.level
    if printed_significant is not None:
        findings.append(
            Finding(
                "claims.conclusion",
                printed_significant=printed_significant,
                significant=overall.reject,
                f=overall.statistic,
                critical=overall.critical,
                alpha=overall.level,
            )
        )
    limit, r2 = tested.study.criteria.r2, 1 - tested.ss_residual / tested.ss_about_mean
    if "r2" in claims:
        passes = {"passes": r2 > limit, "printed_passes": float(claims["r2"]) > limit}
        findings.append(Finding("claims.r2", r2=r2, limit=limit, **passes))
    return findings

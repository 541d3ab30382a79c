"""Each coefficient's tests, and each factor's test as one term."""

from typing import Any

import numpy as np

from adequa.fitting.forms import LinearForm
from adequa.records.results import Coefficient, Test
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical, t_tails
from adequa.validation.case import Case, finite
from adequa.validation.checks.common import f_test


def coefficients(case: Case) -> dict[str, Coefficient]:
    fit = case.fit
    c_ii = np.sum(case.natural_root**2, axis=1)
    table: dict[str, Floats | None] = {"c_ii": c_ii, "se_robust": case.robust_errors, "vif": _vif(case, c_ii)}
    roles = _roles(case)
    untested = np.array([np.nan if role == "component" else 1.0 for role in roles])

    def t_test(suffix: str, ratios: Floats, df: int) -> None:
        table["t" + suffix], table["p" + suffix] = ratios * untested, t_tails(ratios, df) * untested

    if not case.no_scatter:
        table["se"] = errors = np.sqrt(case.variance * c_ii)
        margin = t_critical(case.study.term_level / 2, case.df_residual) * errors
        table["low"], table["high"] = fit.estimates - margin, fit.estimates + margin
        t_test("", fit.estimates / errors, case.df_residual)
    if case.trials:
        table["se_trials"] = errors = np.sqrt(case.trials[0] * c_ii)
        t_test("_trials", fit.estimates / errors, case.trials[1])
    if deciding := deciding_variance(case):
        effects = (
            fit.coded / np.linalg.norm(case.inverse, axis=1)
            if case.is_polynomial
            else fit.estimates / c_ii**0.5
        )
        t_test("_coded", effects / deciding[0] ** 0.5, deciding[1])
    columns: dict[str, Any] = {
        key: map(finite, values.tolist()) for key, values in table.items() if values is not None
    }
    return {
        name: Coefficient(estimate, role=role, **{key: next(values) for key, values in columns.items()})
        for name, estimate, role in zip(fit.form.names, fit.estimates.tolist(), roles, strict=True)
    }


def factor_tests(case: Case) -> dict[str, Test]:
    tests = {}
    deciding = deciding_variance(case)
    for name, columns in _factors(case).items():
        if deciding is None:
            tests[name] = Test(reason=case.no_scatter)
            continue
        effects = case.fit.triangle @ case.fit.coded @ np.linalg.qr(case.inverse[columns].T)[0]
        f = float(effects @ effects) / len(columns) / deciding[0]
        tests[name] = f_test(f, len(columns), deciding[1], case.study.term_level)
    return tests


def deciding_variance(case: Case) -> tuple[float, int] | None:
    return case.trials or (None if case.no_scatter else (case.variance, case.df_residual))


def _factors(case: Case) -> dict[str, list[int]]:
    form, (names, terms) = case.fit.form, case.terms
    if not isinstance(form, LinearForm):
        return {}
    return {
        name: columns
        for name, columns in zip(names, terms.columns, strict=True)
        if any(form.variables[v].factor for v in form.monomials[columns[0]])
    }


def _roles(case: Case) -> list[Any]:
    (names, terms), factors, tested = case.terms, _factors(case), set(case.tested_terms)
    roles = []
    for term, (name, columns) in enumerate(zip(names, terms.columns, strict=True)):
        if not terms.testable[term]:
            role = "component" if case.components else "intercept"
        else:
            role = "level" if name in factors else "tested" if term in tested else "contained"
        roles += [role] * len(columns)
    return roles


def _vif(case: Case, c_ii: Floats) -> Floats | None:
    if not isinstance(case.fit.form, LinearForm) or case.fit.form.monomials[0]:
        return None
    # Below its first row, which belongs to the intercept, R holds each column's spread about its mean.
    vif = np.maximum(c_ii * np.sum(case.fit.natural_triangle[1:] ** 2, axis=0), 1.0)
    vif[0] = np.nan
    return vif

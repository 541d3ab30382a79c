"""Each coefficient's tests, and each factor's test as one term."""

from typing import Any

import numpy as np

from adequa.families.forms import LinearForm
from adequa.records.results import Coefficient, Model, Test
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical, t_tails
from adequa.validation.checks.f_test import f_test
from adequa.validation.fit_under_test import FitUnderTest, finite
from adequa.validation.verdict import TermTest


def coefficients(tested: FitUnderTest) -> dict[str, Coefficient]:
    fit = tested.fit
    c_ii = np.sum(tested.natural_root**2, axis=1)
    table: dict[str, Floats | None] = {
        "c_ii": c_ii,
        "se_robust": tested.robust_errors,
        "vif": _vif(tested, c_ii),
    }
    roles = _roles(tested)
    no_test = np.array([np.nan if role == "component" else 1.0 for role in roles])

    def t_test(suffix: str, ratios: Floats, df: int) -> None:
        table["t" + suffix], table["p" + suffix] = ratios * no_test, t_tails(ratios, df) * no_test

    if not tested.no_scatter:
        table["se"] = errors = np.sqrt(tested.variance * c_ii)
        margin = t_critical(tested.study.term_level / 2, tested.df_residual) * errors
        table["low"], table["high"] = fit.estimates - margin, fit.estimates + margin
        t_test("", fit.estimates / errors, tested.df_residual)
    if tested.trials:
        table["se_trials"] = errors = np.sqrt(tested.trials[0] * c_ii)
        t_test("_trials", fit.estimates / errors, tested.trials[1])
    if deciding := deciding_variance(tested):
        effects = (
            fit.coded / np.linalg.norm(tested.inverse, axis=1)
            if tested.is_polynomial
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


def factor_tests(tested: FitUnderTest) -> dict[str, Test]:
    tests = {}
    deciding = deciding_variance(tested)
    for name, columns in _factors(tested).items():
        if deciding is None:
            tests[name] = Test(reason=tested.no_scatter)
            continue
        effects = tested.fit.triangle @ tested.fit.coded @ np.linalg.qr(tested.inverse[columns].T)[0]
        f = float(effects @ effects) / len(columns) / deciding[0]
        tests[name] = f_test(f, len(columns), deciding[1], tested.study.term_level)
    return tests


def term_tests(model: Model) -> list[TermTest]:
    single = [
        TermTest(name, each.p_coded, each.role == "tested")
        for name, each in model.coefficients.items()
        if each.role in ("tested", "contained")
    ]
    return single + [TermTest(name, test.p, True) for name, test in model.factor_tests.items()]


def deciding_variance(tested: FitUnderTest) -> tuple[float, int] | None:
    return tested.trials or (None if tested.no_scatter else (tested.variance, tested.df_residual))


def _factors(tested: FitUnderTest) -> dict[str, list[int]]:
    form, (names, terms) = tested.form, tested.terms
    if not isinstance(form, LinearForm):
        return {}
    return {
        name: columns
        for name, columns in zip(names, terms.columns, strict=True)
        if any(form.variables[v].factor for v in form.monomials[columns[0]])
    }


def _roles(tested: FitUnderTest) -> list[Any]:
    (names, terms), factors, required = tested.terms, _factors(tested), set(tested.required_terms)
    roles = []
    for term, (name, columns) in enumerate(zip(names, terms.columns, strict=True)):
        if not terms.testable[term]:
            role = "component" if tested.components else "intercept"
        else:
            role = "level" if name in factors else "tested" if term in required else "contained"
        roles += [role] * len(columns)
    return roles


def _vif(tested: FitUnderTest, c_ii: Floats) -> Floats | None:
    if not isinstance(tested.form, LinearForm) or tested.form.monomials[0]:
        return None
    # Below its first row, which belongs to the intercept, R holds each column's spread about its mean.
    vif = np.maximum(c_ii * np.sum(tested.fit.natural_triangle[1:] ** 2, axis=0), 1.0)
    vif[0] = np.nan
    return vif

"""Each coefficient's tests, and each factor's test as one term."""

import math
from typing import Any

import numpy as np

from adequa.families.forms import LinearForm
from adequa.records.results import Coefficient, Model, Test
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_criticals, t_tails
from adequa.validation.checks.f_test import f_test, not_run
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.verdict import TermTest


def coefficients(tested: FitUnderTest, robust_errors: Floats | None) -> dict[str, Coefficient]:
    fit, roles = tested.fit, _roles(tested)
    spread = np.linalg.norm(tested.natural_root, axis=1)
    c_ii = (
        spread**2 if tested.errors.is_plain else np.sum((fit.to_natural @ tested.plain_inverse) ** 2, axis=1)
    )
    table: dict[str, Floats | None] = {"c_ii": c_ii, "se_robust": robust_errors, "vif": _vif(tested, c_ii)}
    no_test = np.array([np.nan if role == "component" else 1.0 for role in roles])

    def t_test(suffix: str, ratios: Floats, df: Floats | float) -> None:
        ratios = ratios * no_test + 0 * df  # NaN degrees of freedom leave no t either
        table["t" + suffix], table["p" + suffix] = ratios, t_tails(ratios, df)

    df = tested.df_of(tested.natural_root)
    if not tested.no_scatter:
        errors = tested.variance**0.5 * spread + 0 * df
        margin = t_criticals(tested.study.term_level / 2, df) * errors
        table |= {"se": errors, "df": df, "low": fit.estimates - margin, "high": fit.estimates + margin}
        t_test("", fit.estimates / errors, df)
    if not tested.is_textbook:
        table["se_textbook"] = errors = np.sqrt(tested.ms_residual * c_ii)
        t_test("_textbook", fit.estimates / errors, tested.df_residual)
    if tested.trials:
        table["se_trials"] = errors = np.sqrt(tested.trials[0] * c_ii)
        t_test("_trials", fit.estimates / errors, tested.trials[1])
    if variance := _deciding_variance(tested):
        values, root = (
            (fit.coded, tested.inverse) if _is_coded(tested) else (fit.estimates, tested.natural_root)
        )
        df = _deciding_df(tested, tested.df_of(root))
        t_test("_coded", values / np.linalg.norm(root, axis=1) / variance**0.5, df)
        table["t_coded_critical"] = t_criticals(tested.study.term_level / 2, df)
    columns = {key: values for key, values in table.items() if values is not None}
    figures = np.column_stack(list(columns.values()))
    rows: Any = np.where(np.isfinite(figures), figures, np.array(None)).tolist()
    return {
        name: Coefficient(estimate, role=role, **dict(zip(columns, row, strict=True)))
        for name, estimate, role, row in zip(fit.form.names, fit.estimates.tolist(), roles, rows, strict=True)
    }


def factor_tests(tested: FitUnderTest) -> dict[str, Test]:
    """An F test for each factor, and for each product with one."""
    tests, variance = {}, _deciding_variance(tested)
    for name, columns in _factors(tested).items():
        if variance is None:
            tests[name] = Test(reason=tested.no_scatter)
            continue
        square, df1, df2 = tested.joint(np.linalg.qr(tested.inverse[columns].T)[0])
        if math.isnan(square):
            tests[name] = not_run(
                "few_groups", groups=len(tested.errors.sizes), kind=tested.observations.group_kind
            )
        else:
            df2 = float(_deciding_df(tested, np.array(df2)))
            tests[name] = f_test(square / variance, df1, df2, tested.study.term_level)
    return tests


def term_tests(tested: FitUnderTest, model: Model) -> list[TermTest]:
    """The deciding test of each term that counts."""
    (names, terms), required = tested.terms, set(tested.required_terms)
    return [
        TermTest(
            name,
            model.factor_tests[name].p if name in model.factor_tests else model.coefficients[name].p_coded,
            term in required,
        )
        for term, name in enumerate(names)
        if terms.testable[term]
    ]


def _is_coded(tested: FitUnderTest) -> bool:
    """In natural units, a term that a product contains would be tested where its partner is 0."""
    return tested.is_polynomial or tested.spec.by_factor or bool(tested.spec.process)


def _deciding_variance(tested: FitUnderTest) -> float | None:
    if tested.trials:  # each is a run of its own, so their variance holds the batch effect too
        return tested.trials[0] / (1 + tested.errors.ratio)
    return None if tested.no_scatter else tested.variance


def _deciding_df(tested: FitUnderTest, own: Floats) -> Floats:
    if not tested.trials:
        return own
    return np.minimum(own, tested.trials[1]) if tested.fit.batch else np.full_like(own, tested.trials[1])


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

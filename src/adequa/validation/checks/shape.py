"""Has the model the right shape? Tests that add terms and see whether they explain anything."""

import math

import numpy as np

from adequa.families.forms import LinearForm
from adequa.records.results import Test
from adequa.stats.arrays import Floats
from adequa.stats.projection import new_directions
from adequa.validation.added_terms import added_terms
from adequa.validation.checks.f_test import STRICT_LEVEL, f_test, not_run, weighed
from adequa.validation.fit_under_test import FitUnderTest

MOST_SLOPES = 500


def curvature(tested: FitUnderTest) -> Test:
    if not (tested.is_polynomial and tested.spec.intercept):
        return not_run("curvature.no_polynomial")
    if not (lacking := without_a_square(tested)):
        return not_run("curvature.nothing_new")

    squares = np.empty((len(lacking), tested.n))
    for line, values in zip(squares, lacking.values(), strict=True):
        np.square(_standardised(values), out=line)
    test = _tested(tested, "curvature", squares, least_rank=1)
    if test.matters and test.finding:
        # Without weights, the test has left in `squares` what each adds to the model.
        new = squares if tested.errors.weights is None else new_directions(tested.plain_basis, squares)[0]
        lengths = np.sqrt(np.einsum("ij,ij->i", new, new))
        new /= np.where(lengths > 1e-6, lengths, np.inf)[:, None]
        best = new[np.abs(new @ tested.fit.residuals).argmax()]
        # With centre points alone, every square is the same column.
        test.finding.values["names"] = [
            name for name, own in zip(lacking, new, strict=True) if abs(own @ best) > 0.999
        ]
    return test


def without_a_square(tested: FitUnderTest) -> dict[str, Floats]:
    """The predictors of a polynomial that lacks their square, each as the model takes it."""
    assert isinstance(tested.form, LinearForm)
    numbers, present = tested.observations.columns.numbers, set(tested.form.monomials)
    return {
        name: np.log(numbers[name]) if name in (tested.spec.log or []) else numbers[name]
        for v, name in enumerate(tested.spec.predictors or [])
        if (v, v) not in present
    }


def reset(tested: FitUnderTest) -> Test:
    """Ramsey's RESET: whether powers of the fitted value explain more."""
    if tested.is_given:
        return not_run("fitted_elsewhere")
    if not tested.spec.intercept:
        return not_run("reset.no_intercept")
    if tested.fit.fitted.var() * tested.n <= tested.rounding:
        return not_run("reset.nothing_new")
    fitted = _standardised(tested.fit.fitted)
    return _tested(tested, "reset", np.array([fitted * fitted, fitted * fitted * fitted]), least_rank=2)


def factor_slopes(tested: FitUnderTest) -> Test:
    """Does each predictor act alike at every level of the factors?"""
    form, columns = tested.form, tested.observations.columns
    factors = [columns.labels[name] for name in tested.study.factors]
    if not (isinstance(form, LinearForm) and factors):
        return not_run("factor_slopes.no_factors")
    own = [monomial for monomial in form.monomials if monomial and not form.variables[monomial[-1]].factor]
    levels = [(labels.codes, code) for labels in factors for code in np.unique(labels.codes)[1:]]
    if not (own and levels):
        return not_run("factor_slopes.nothing_new")
    if len(own) * len(levels) > MOST_SLOPES:
        return not_run("factor_slopes.too_many", count=len(own) * len(levels), most=MOST_SLOPES)
    terms = form.keeping([form.monomials.index(monomial) for monomial in own]).design(columns)
    lines = np.vstack([terms.block(slice(0, tested.n)), np.ones(tested.n)])
    return _tested(tested, "factor_slopes", np.vstack([lines * (codes == code) for codes, code in levels]), 1)


def _tested(tested: FitUnderTest, topic: str, lines: Floats, least_rank: int) -> Test:
    found = added_terms(tested, lines)
    if tested.df_residual <= least_rank or (found.rank >= least_rank and math.isnan(found.f)):
        return not_run("added_terms.no_freedom")
    if found.rank < least_rank:
        return not_run(f"{topic}.nothing_new")
    test = f_test(found.f, found.df1, found.df2, STRICT_LEVEL, topic)
    return weighed(test, tested.scatter, found.scatter)


def _standardised(values: Floats) -> Floats:
    deviations = values - values.mean()
    deviations /= np.sqrt(deviations @ deviations / len(values)) or 1
    return deviations

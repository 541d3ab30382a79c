"""A response surface in coded units, in which each predictor runs from −1 to +1."""

import math

import numpy as np
from msgspec.structs import replace

from adequa.families.forms import LinearForm
from adequa.records.details import Coded, Coding
from adequa.records.experiment import Source
from adequa.validation.checks.robust import RobustErrors
from adequa.validation.coefficients import coefficients
from adequa.validation.details.customary import source
from adequa.validation.equation import rounded, with_coefficients
from adequa.validation.fit_under_test import FitUnderTest

LETTERS = "ABCDEGHJKLMNPQSTUVW"  # F, I, O and R would be misread


def coded(tested: FitUnderTest) -> Coded | None:
    """For a polynomial with an intercept and a product or a power. In others, coding changes no test."""
    form, fit = tested.form, tested.fit
    if not (isinstance(form, LinearForm) and form.polynomial and tested.spec.intercept):
        return None
    if max(map(len, form.monomials)) < 2 or sum(not own.factor for own in form.variables) > len(LETTERS):
        return None
    codings = {
        index: Coding(LETTERS[index], own.expression, own.centre, float(np.ptp(values)) / 2)
        for index, values in form.values(tested.observations.columns).items()
        if not (own := form.variables[index]).factor
    }
    # The fit has the same centres, but scales by powers of two.
    stretch = {index: own.half_range / form.variables[index].scale for index, own in codings.items()}
    factors = np.array([math.prod(stretch.get(index, 1.0) for index in own) for own in form.monomials])
    recoded = replace(
        fit,
        estimates=fit.coded * factors,
        to_natural=np.diag(factors),
        natural_triangle=fit.plain_triangle / factors,
    )
    again = FitUnderTest(recoded, tested.observations, tested.study)
    lettered = replace(
        form,
        variables=[
            replace(own, name=codings[index].letter, expression=codings[index].letter)
            if index in codings
            else own
            for index, own in enumerate(form.variables)
        ],
    )
    found = coefficients(again, RobustErrors(again).errors)
    return Coded(
        codings=list(codings.values()),
        printed=with_coefficients(again, lettered),
        digits=rounded(again)[0],
        coefficients=dict(zip(lettered.names, found.values(), strict=True)),
        terms={} if tested.no_scatter else _anova(tested, lettered.terms()[0]),
    )


def _anova(tested: FitUnderTest, lettered: list[str]) -> dict[str, Source]:
    """Each term's partial sum of squares: what the residual one gains if that term alone is dropped."""
    (names, terms), effects = tested.terms, tested.fit.plain_triangle @ tested.fit.coded
    lines = {}
    for term in np.flatnonzero(terms.testable):
        columns = terms.columns[term]
        ss = float(np.sum((effects @ np.linalg.qr(tested.plain_inverse[columns].T)[0]) ** 2))
        error = tested.ms_residual, tested.df_residual
        lines[names[term]] = source(lettered[term], ss, len(columns), *error, tested.study.term_level)
    return lines

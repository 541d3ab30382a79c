"""The model as a printed equation, with enough digits to reproduce the fitted values."""

import math

import numpy as np

from adequa.expressions.syntax import quoted, substituted
from adequa.families.forms import CurveForm, Form, columns_read
from adequa.records.results import Formula
from adequa.validation.fit_under_test import FitUnderTest

FEWEST_DIGITS, MOST_DIGITS = 4, 17
TOLERATED_SHARE_OF_SER = 0.009  # the promise is 1%; a curve's bound holds to first order only


def formula(tested: FitUnderTest) -> Formula:
    form = tested.form
    return Formula(form.helpers, form.expression, with_coefficients(tested, form), columns_read(form)[0])


def with_coefficients(tested: FitUnderTest, form: Form) -> str:
    """The expression of `form`, with the fit's coefficients put in."""
    numbers = {f"#{index}": text for index, text in enumerate(rounded(tested)[1])}
    if isinstance(form, CurveForm):
        numbers = {name: f"({text})" if text[0] == "-" else text for name, text in numbers.items()}
        return substituted(form.expression, numbers)
    signed = {name: text.replace("-", "\0", 1) if text[0] == "-" else text for name, text in numbers.items()}
    return substituted(form.expression, signed).replace("+ \0", "- ").replace("\0", "-")


def equation(tested: FitUnderTest, printed: str) -> str:
    return f"{tested.transform.applied_to(quoted(tested.study.response))} = {printed}"


def tolerance(tested: FitUnderTest) -> float:
    """How far the rounding of what is printed may move a fitted value."""
    scatter = (
        0.01 * math.sqrt(tested.ss_about_mean / tested.n)
        if tested.no_scatter
        else math.sqrt(tested.ms_residual)
    )
    return TOLERATED_SHARE_OF_SER * scatter


def rounded(tested: FitUnderTest) -> tuple[int, list[str]]:
    """The significant digits that the coefficients need, and the coefficients to so many."""
    estimates, allowed = tested.fit.estimates, tolerance(tested)
    # A coefficient that is zero but for rounding is printed as 0.
    sizes = np.abs(estimates) * np.linalg.norm(tested.fit.natural_triangle, axis=0)
    shown = np.where(sizes < 1e-9 * allowed, 0, estimates)
    for digits in range(FEWEST_DIGITS, MOST_DIGITS + 1):
        halves_up = shown * (1 + 1e-6 / 10**digits)  # as in the tables
        texts = [f"{value:z.{digits}g}" for value in halves_up.tolist()]
        # No fitted value moves by more than the length of all the changes times the root of its leverage.
        change = tested.fit.natural_triangle @ (np.array(texts, float) - estimates)
        if np.linalg.norm(change) * math.sqrt(tested.plain_leverage.max()) <= allowed:
            break
    return digits, texts

"""The model as a printed equation, with enough digits to reproduce the fitted values."""

import math

import numpy as np

from adequa.expressions.syntax import quoted, substituted
from adequa.families.forms import CurveForm, columns_read
from adequa.records.results import Formula
from adequa.validation.fit_under_test import FitUnderTest

FEWEST_DIGITS = 4
TOLERATED_SHARE_OF_SER = 0.009  # the promise is 1%; a curve's bound holds to first order only


def formula(tested: FitUnderTest) -> Formula:
    form = tested.form
    numbers = {f"#{index}": text for index, text in enumerate(_rounded(tested))}
    if isinstance(form, CurveForm):
        numbers = {name: f"({text})" if text[0] == "-" else text for name, text in numbers.items()}
        printed = substituted(form.expression, numbers)
    else:
        signed = {
            name: text.replace("-", "\0", 1) if text[0] == "-" else text for name, text in numbers.items()
        }
        printed = substituted(form.expression, signed).replace("+ \0", "- ").replace("\0", "-")
    return Formula(form.helpers, form.expression, printed, columns_read(form)[0])


def equation(tested: FitUnderTest, printed: str) -> str:
    return f"{tested.transform.applied_to(quoted(tested.study.response))} = {printed}"


def _rounded(tested: FitUnderTest) -> list[str]:
    estimates = tested.fit.estimates
    scatter = (
        0.01 * math.sqrt(tested.ss_about_mean / tested.n)
        if tested.no_scatter
        else math.sqrt(tested.ms_residual)
    )
    tolerance = TOLERATED_SHARE_OF_SER * scatter
    # A coefficient that is zero but for rounding is printed as 0.
    shown = np.where(
        np.abs(estimates) * np.linalg.norm(tested.fit.natural_triangle, axis=0) < 1e-9 * tolerance,
        0,
        estimates,
    )
    for digits in range(FEWEST_DIGITS, 18):
        texts = [f"{value:z.{digits}g}" for value in shown.tolist()]
        # No fitted value moves by more than the length of all the changes times the root of its leverage.
        change = tested.fit.natural_triangle @ (np.array(texts, float) - estimates)
        if np.linalg.norm(change) * math.sqrt(tested.plain_leverage.max()) <= tolerance:
            break
    return texts

"""The model as a printed equation, with enough digits to reproduce the fitted values."""

import math

import numpy as np

from adequa.expressions.syntax import quoted, substituted
from adequa.fitting.forms import CurveForm, columns_read
from adequa.records.results import Formula
from adequa.validation.case import Case

FEWEST_DIGITS = 4
TOLERATED_SHARE_OF_SER = 0.009  # the promise is 1%; a curve's bound holds to first order only


def formula(case: Case) -> Formula:
    form = case.fit.form
    numbers = {f"#{index}": text for index, text in enumerate(_rounded(case))}
    if isinstance(form, CurveForm):
        numbers = {name: f"({text})" if text[0] == "-" else text for name, text in numbers.items()}
        printed = substituted(form.expression, numbers)
    else:
        signed = {
            name: text.replace("-", "\0", 1) if text[0] == "-" else text for name, text in numbers.items()
        }
        printed = substituted(form.expression, signed).replace("+ \0", "- ").replace("\0", "-")
    return Formula(form.helpers, form.expression, printed, columns_read(form)[0])


def equation(case: Case, printed: str) -> str:
    return f"{case.transform.pattern.format(quoted(case.study.response))} = {printed}"


def _rounded(case: Case) -> list[str]:
    estimates = case.fit.estimates
    scatter = 0.01 * math.sqrt(case.ss_about_mean / case.n) if case.no_scatter else math.sqrt(case.variance)
    tolerance = TOLERATED_SHARE_OF_SER * scatter
    # A coefficient that is zero but for rounding is printed as 0.
    shown = np.where(
        np.abs(estimates) * np.linalg.norm(case.fit.natural_triangle, axis=0) < 1e-9 * tolerance, 0, estimates
    )
    for digits in range(FEWEST_DIGITS, 18):
        texts = [f"{value:z.{digits}g}" for value in shown.tolist()]
        # No fitted value moves by more than the length of all the changes times the root of its leverage.
        change = case.fit.natural_triangle @ (np.array(texts, float) - estimates)
        if np.linalg.norm(change) * math.sqrt(case.leverage.max()) <= tolerance:
            break
    return texts

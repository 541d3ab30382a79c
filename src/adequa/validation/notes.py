"""Why a figure is blank or approximate, and what is odd about a mixture's rows."""

from collections.abc import Iterator

import numpy as np

from adequa.fitting.forms import CurveForm
from adequa.fitting.linear import has_constant_sum
from adequa.formatting import short
from adequa.records.results import Reason
from adequa.records.table import Observations
from adequa.validation.case import Case
from adequa.validation.checks.influence import pinned_reason
from adequa.validation.prediction import coordinates

SIMPLEX_SLACK = 0.005  # mixes are typed to two or three decimals


def notes(
    case: Case, unpruned: Case, control: Observations | None, cross_validated: bool
) -> Iterator[Reason]:
    spec = case.fit.spec
    if case.no_scatter:
        yield Reason(
            "no_scatter", f"{case.no_scatter} That is why F, the t tests and the intervals are blank."
        )
    elif case.is_given:
        yield Reason(
            "approximate",
            "F is approximate: it assumes that the predictions came from a least-squares fit of "
            f"{case.fit.p} coefficients to these rows. They cannot be cross-validated, and their intervals "
            "are too narrow.",
        )
    elif isinstance(case.fit.form, CurveForm):
        yield Reason(
            "approximate", "The curve is not linear in its parameters, so F, t and PRESS are approximate."
        )
    if case.df_residual and not case.is_given and len(case.pinned):
        yield Reason("press", f"There is no PRESS. {pinned_reason(case)}")
    if case.df_residual and not case.is_given and not cross_validated:
        why = (
            pinned_reason(unpruned)
            if len(unpruned.pinned)
            else "Without one of the folds, it cannot be fitted."
        )
        yield Reason("r2_cv", f"It cannot be cross-validated. {why}")
    if case.fit.dropped:
        yield Reason(
            "after_selection", "Its terms were selected on these data, so its p-values are optimistic."
        )
    if spec.transform:
        yield Reason(
            "transform",
            f"The statistics are for the {spec.transform_in_words} of the response. Predictions, the "
            "cross-validated error, the control figures and the checklist's SER are on the response's own "
            "scale.",
        )
    if not spec.intercept:
        yield Reason(
            "no_intercept", "Without an intercept, the ANOVA and F are about zero. R² stays about the mean."
        )
    if case.components:
        for rows in filter(None, (case.observations, control)):
            yield from _odd_mixes(case, rows)
    predictors = [case.observations.columns.numbers[name] for name in spec.predictors or []]
    if case.is_polynomial and len(predictors) > 1 and has_constant_sum(predictors):
        yield Reason(
            "mixture", "The predictors have a nearly constant sum: a mixture family suits them better."
        )


def _odd_mixes(case: Case, rows: Observations) -> Iterator[Reason]:
    totals = np.sum([rows.columns.numbers[name] for name in case.fit.spec.predictors or []], axis=0)
    usual = float(np.median(totals))
    gaps = np.abs(totals / usual - 1)
    rounding = float(np.quantile(gaps, 0.75, method="lower"))
    if rounding <= 0.005 and len(odd := np.flatnonzero(gaps > max(4 * rounding, 0.0025))):
        text = (
            f"The components add up to {short(usual, 4)} in most rows, but not in {rows.listing(odd)}: "
            "check for a slip."
        )
        yield Reason("total", text)
    shares = np.array(list(coordinates(case, rows.columns).values()))
    if len(outside := np.flatnonzero(shares.min(0) < -SIMPLEX_SLACK)):
        yield Reason(
            "simplex",
            f"Outside the simplex of the vertices (a pseudo component is negative): {rows.listing(outside)}.",
        )

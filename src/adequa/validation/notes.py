"""Why a figure is blank or approximate, and what is odd about a mixture's rows."""

from collections.abc import Iterator

import numpy as np

from adequa.families.forms import CurveForm, coordinates
from adequa.fitting.linear import has_constant_sum
from adequa.records.findings import Finding
from adequa.records.table import Observations
from adequa.validation.checks.influence import pinned_reason
from adequa.validation.fit_under_test import FitUnderTest

SIMPLEX_SLACK = 0.005  # mixes are typed to two or three decimals


def notes(
    tested: FitUnderTest, unpruned: FitUnderTest, control: Observations | None, cross_validated: bool
) -> Iterator[Finding]:
    spec = tested.spec
    if tested.no_scatter:
        yield Finding("no_scatter", why=tested.no_scatter)
    elif tested.is_given:
        yield Finding("approximate.given", p=tested.fit.p)
    elif isinstance(tested.form, CurveForm):
        yield Finding("approximate.curve")
    if tested.df_residual and not tested.is_given and len(tested.pinned):
        yield Finding("press", why=pinned_reason(tested))
    if tested.df_residual and not tested.is_given and not cross_validated:
        pinned = len(unpruned.pinned)
        yield Finding("r2_cv.pinned", why=pinned_reason(unpruned)) if pinned else Finding("r2_cv.fold")
    if tested.fit.dropped:
        yield Finding("after_selection")
    if spec.transform:
        yield Finding("transform", scale=spec.scale.words)
    if not spec.intercept:
        yield Finding("no_intercept")
    if tested.components:
        for rows in filter(None, (tested.observations, control)):
            yield from _odd_mixes(tested, rows)
    predictors = [tested.observations.columns.numbers[name] for name in spec.predictors or []]
    if tested.is_polynomial and len(predictors) > 1 and has_constant_sum(predictors):
        yield Finding("mixture")


def _odd_mixes(tested: FitUnderTest, rows: Observations) -> Iterator[Finding]:
    totals = np.sum([rows.columns.numbers[name] for name in tested.spec.predictors or []], axis=0)
    usual = float(np.median(totals))
    gaps = np.abs(totals / usual - 1)
    rounding = float(np.quantile(gaps, 0.75, method="lower"))
    if rounding <= 0.005 and len(odd := np.flatnonzero(gaps > max(4 * rounding, 0.0025))):
        yield Finding("total", usual=usual, rows=rows.listing(odd))
    shares = np.array(list(coordinates(tested.form, tested.spec.predictors or [], rows.columns).values()))
    if len(outside := np.flatnonzero(shares.min(0) < -SIMPLEX_SLACK)):
        yield Finding("simplex", rows=rows.listing(outside))

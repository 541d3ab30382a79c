"""Why a figure is blank or approximate, and what is odd about a mixture's rows."""

from collections.abc import Iterator

import numpy as np

from adequa.families.forms import CurveForm, coordinates
from adequa.families.mixtures import rounding_slack
from adequa.fitting.guards import has_constant_sum
from adequa.records.findings import Finding
from adequa.records.results import Control, Test
from adequa.records.table import Observations
from adequa.stats.arrays import decimals_of
from adequa.validation.checks.influence import pinned_reason
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.uneven import marked_growth

SIMPLEX_SLACK = 0.005  # too little to be worth a word, however the mixes were typed
OVERFITTED = 2  # the error on the control mixes over the SER


def notes(
    tested: FitUnderTest,
    start: FitUnderTest,
    control: Observations | None,
    tests: dict[str, Test],
    on_control: Control | None,
    cross_validated: bool,
) -> Iterator[Finding]:
    """Why figures are blank or approximate."""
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
        pinned = len(start.pinned)
        yield Finding("r2_cv.pinned", why=pinned_reason(start)) if pinned else Finding("r2_cv.fold")
    if tested.fit.choice and (tested.fit.choice.dropped or tested.fit.choice.added):
        yield Finding("after_selection")
    if spec.transform:
        yield Finding("transform", scale=spec.scale.words)
    if tested.about_zero:
        yield Finding("no_intercept")
    yield from _errors(tested, tests)
    error = on_control.rmse if on_control else None
    if tested.is_given and error and error > OVERFITTED * tested.ms_residual**0.5:
        yield Finding("control_gap", ser=tested.ms_residual**0.5, rmse=error)
    if tested.components:
        for rows in filter(None, (tested.observations, control)):
            yield from _odd_mixes(tested, rows)
    predictors = [tested.observations.columns.numbers[name] for name in spec.predictors or []]
    if tested.is_polynomial and len(predictors) > 1 and has_constant_sum(predictors):
        yield Finding("mixture")


def _errors(tested: FitUnderTest, tests: dict[str, Test]) -> Iterator[Finding]:
    if tested.errors.weights is not None:
        yield Finding("weights", weights=tested.spec.weights)
    kind = tested.observations.group_kind
    if (batch := tested.fit.batch) and batch.separable:
        sizes = {"sd": (batch.ratio * batch.variance) ** 0.5, "within": batch.variance**0.5}
        code, transform = "batch" if batch.ratio else "batch.none", tested.spec.transform
        yield Finding(code, groups=len(tested.errors.sizes), kind=kind, transformed=bool(transform), **sizes)
    elif batch:
        yield Finding(
            "few_groups" if batch.vagueness else "batch.no_repeats",
            groups=len(tested.errors.sizes),
            kind=kind,
        )
    suspect = any(tests[name].reject for name in ("breusch_pagan", "outlier", "shapiro_wilk"))
    if suspect and (growth := marked_growth(tested)):
        yield growth


def _odd_mixes(tested: FitUnderTest, rows: Observations) -> Iterator[Finding]:
    totals = np.sum([rows.columns.numbers[name] for name in tested.spec.components], axis=0)
    usual = float(np.median(totals))
    gaps = np.abs(totals / usual - 1)
    rounding = float(np.quantile(gaps, 0.75, method="lower"))
    if rounding <= 0.005 and len(odd := np.flatnonzero(gaps > max(4 * rounding, 0.0025))):
        yield Finding("total", usual=usual, rows=rows.listing(odd))
    if not tested.spec.vertices:
        return
    shares = np.array(list(coordinates(tested.form, tested.spec, rows.columns).values())[: tested.components])
    typed = max(decimals_of(rows.columns.numbers[name]) for name in tested.spec.components)
    slack = np.maximum(rounding_slack(tested.spec.vertices, max(typed, 2)), SIMPLEX_SLACK)
    if len(outside := np.flatnonzero(np.any(shares < -slack[:, None], axis=0))):
        yield Finding("simplex", rows=rows.listing(outside))

"""A mixture's shares, and Scheffé's own way to the coefficients of a simplex lattice."""

import math
from itertools import combinations

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.families.forms import LinearForm, coordinates
from adequa.records.details import Lattice, Shares
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.validation.equation import tolerance
from adequa.validation.fit_under_test import FitUnderTest

ROUNDED_BY = 0.03  # how far a pseudo component may lie from 0, ½ or 1 because the mix was rounded
NO_SHARE = 1e-10  # what solving for the shares leaves of a zero
ROWS_CHECKED = 200  # more than a report prints


def shares(tested: FitUnderTest, control: Observations | None) -> Shares:
    """The shares of the fitted and the control mixes, and how many decimals they need."""
    spec, parts = tested.spec, [own for own in (tested.observations, control) if own]
    tables = [
        np.array(list(coordinates(tested.form, spec, own.columns).values())[: tested.components])
        for own in parts
    ]
    tables = [np.where(np.abs(own) < NO_SHARE, 0.0, own) for own in tables]
    totals = sum(tested.observations.columns.numbers[name] for name in spec.components)
    return Shares(
        names=tested.form.names[: tested.components],
        fitted=tables[0],
        control=tables[1] if control else None,
        decimals=max(_decimals(tested, *own) for own in zip(parts, tables, strict=True)),
        as_typed=not spec.vertices and bool(np.allclose(totals, 1, rtol=0, atol=1e-9)),
    )


def _decimals(tested: FitUnderTest, rows: Observations, table: Floats) -> int:
    """Enough for the equation to give the predictions: real shares span little, so its terms cancel."""
    columns = rows.columns.take(np.arange(min(rows.n, ROWS_CHECKED)))
    symbols = list(tested.form.helpers)[-tested.components :]
    numbers = {**columns.numbers, **{f"#{index}": own for index, own in enumerate(tested.fit.estimates)}}

    def predicted(values: Floats) -> Floats:
        known = numbers | dict(zip(symbols, values[:, :ROWS_CHECKED], strict=True))
        return evaluate(tested.form.expression, columns.size, known.__getitem__, columns.has_text)

    exact, allowed = predicted(table), tolerance(tested)
    return next((d for d in range(2, 12) if not np.any(abs(predicted(table.round(d)) - exact) > allowed)), 12)


def lattice(tested: FitUnderTest, table: Floats) -> Lattice | None:
    """None unless the mixes are the corners and, for a quadratic, the midpoints of the edges, once each."""
    q, form = tested.components, tested.form
    points = [(i,) for i in range(q)] + list(combinations(range(q), 2)) * (tested.n > q)
    if not isinstance(form, LinearForm) or tested.df_residual or list(map(tuple, form.monomials)) != points:
        return None
    rows = []
    for point in points:
        gaps = np.abs(table.T - np.eye(q)[list(point)].mean(0)).max(1)
        if gaps.min() > ROUNDED_BY:
            return None
        rows.append(int(gaps.argmin()))
    y = tested.y[rows].tolist()
    betas = y[:q] + [4 * y[at] - 2 * y[own[0]] - 2 * y[own[-1]] for at, own in enumerate(points) if at >= q]
    is_exact = math.dist(betas, tested.fit.estimates.tolist()) <= tolerance(tested)
    return Lattice([list(own) for own in points], rows, betas, is_exact)

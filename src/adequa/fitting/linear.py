"""Fits, and prunes, any family that is linear in its coefficients."""

import math
from collections import Counter

import numpy as np
from msgspec.structs import replace

from adequa.families.forms import LinearForm
from adequa.fitting.guards import LARGEST, require_defined, require_enough_rows, settled
from adequa.fitting.records import Dropped, Fit, NotEstimable
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import EXACT_FIT, dependent_columns, factorise, solve, triangle_of
from adequa.stats.monomials import Design
from adequa.stats.pruning import Factorised, prune
from adequa.study.schema import ModelSpec


def fit_linear(spec: ModelSpec, form: LinearForm, observations: Observations, y: Floats) -> Fit:
    require_enough_rows(len(form.monomials), observations.n)
    if twice := [name for name, count in Counter(form.names).items() if count > 1]:
        raise NotEstimable("same_name", name=twice[0])
    values = form.values(observations.columns)
    for v, each in values.items():
        require_defined(each, observations, "undefined.term", name=form.variables[v].name)
    form = _coded(form, values, centred=spec.intercept and not form.components)
    design = form.design(observations.columns)
    augmented = factorise(design, y)
    if len(dependent := dependent_columns(augmented[:-1, :-1])):
        raise _dependence(form, values, dependent.tolist())
    return _solved(spec, form, design, y, augmented)


def pruned(
    spec: ModelSpec,
    full: Fit,
    observations: Observations,
    y: Floats,
    alpha: float,
    trials: tuple[float, int] | None,
) -> Fit:
    assert isinstance(full.form, LinearForm)
    names, terms = full.form.terms()
    effects = full.triangle @ full.coded
    start = Factorised(
        np.linalg.inv(full.triangle)[None],
        effects[None],
        np.array([full.residuals @ full.residuals]),
        np.array([observations.n - full.p]),
    )
    steps = prune(start, terms, alpha, trials, EXACT_FIT * float(y @ y))[1]
    if not steps:
        return replace(full, spec=spec, unpruned=full)
    gone = {column for step in steps for column in terms.columns[step.term]}
    kept = [column for column in range(full.p) if column not in gone]
    form = full.form.keeping(kept)
    augmented = triangle_of(np.column_stack([full.triangle[:, kept], effects]))
    dropped = [Dropped(names[step.term], step.p, step.ss_residual, step.df_residual) for step in steps]
    return replace(
        _solved(spec, form, form.design(observations.columns), y, augmented), unpruned=full, dropped=dropped
    )


def _solved(spec: ModelSpec, form: LinearForm, design: Design, y: Floats, augmented: Floats) -> Fit:
    solution, triangle = solve(design, y, augmented), augmented[:-1, :-1]
    to_natural, natural_triangle = design.to_natural(), triangle @ design.to_coded()
    if not all(np.all(np.abs(each) < LARGEST) for each in (solution.natural, to_natural, natural_triangle)):
        raise NotEstimable("overflow")
    residuals = settled(solution.residuals, y, saturated=design.n == len(triangle))
    return Fit(
        spec,
        form,
        solution.coded,
        solution.natural,
        to_natural,
        triangle,
        natural_triangle,
        y - residuals,
        residuals,
    )


def _coded(form: LinearForm, values: dict[int, Floats], centred: bool) -> LinearForm:
    """Centres each variable and scales it to about −1…1. Only the centre affects any result."""
    variables = []
    for v, variable in enumerate(form.variables):
        low, high = float(values[v].min()), float(values[v].max())
        centre = 0.0
        if centred and not variable.factor:
            centre = (low + high) / 2 if form.polynomial else float(values[v].mean())
        reach = max(high - centre, centre - low)
        if reach <= 1e-13 * abs(centre):  # constant but for rounding, which scaling must not blow up
            raise NotEstimable("dependent_terms.constant", name=variable.name)
        variables.append(replace(variable, centre=centre, scale=2.0 ** math.frexp(reach)[1]))
    return replace(form, variables=variables)


def _dependence(form: LinearForm, values: dict[int, Floats], columns: list[int]) -> NotEstimable:
    names = form.names
    monomials = [form.monomials[column] for column in columns]
    parts = [values[each[0]] for each in monomials if len(each) == 1 and not form.variables[each[0]].factor]
    is_mixture = len(parts) > 1 and not form.components and has_constant_sum(parts)
    code = "dependent_terms.mixture" if is_mixture else "dependent_terms"
    return NotEstimable(code, terms=[names[column] for column in columns])


def has_constant_sum(parts: list[Floats]) -> bool:
    """True for shares or percentages, even rounded ones: the total varies far less than its parts."""
    total = sum(parts[1:], parts[0])
    return bool(np.ptp(total) <= 0.02 * min(abs(total.mean()), 5 * min(np.ptp(part) for part in parts)))

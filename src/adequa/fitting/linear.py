"""Fits any family that is linear in its coefficients."""

import dataclasses
import math
from collections import Counter

import numpy as np
from msgspec.structs import replace

from adequa.families.forms import LinearForm
from adequa.fitting.error_model import batch_effect, error_structure
from adequa.fitting.guards import LARGEST, has_constant_sum, require_defined, require_enough_rows, settled
from adequa.fitting.records import Fit, NotEstimable
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import dependent_columns, factorise, inverse_of, solve
from adequa.study.schema import ModelSpec


def fit_linear(spec: ModelSpec, form: LinearForm, observations: Observations, y: Floats) -> Fit:
    require_enough_rows(len(form.monomials), observations.n)
    form = coded(spec, form, observations)
    augmented = factorise(form.design(observations.columns), y)
    if len(dependent := dependent_columns(augmented[:-1, :-1])):
        raise _dependence(form, form.values(observations.columns), dependent.tolist())
    return fit_factorised(spec, form, observations, y, augmented)


def fit_factorised(
    spec: ModelSpec, form: LinearForm, observations: Observations, y: Floats, augmented: Floats
) -> Fit:
    """The fit of a coded form, from the triangle of [X | y]."""
    design, errors = form.design(observations.columns), error_structure(spec, observations)
    solution, plain = solve(design, y, augmented), augmented[:-1, :-1]
    residuals = settled(solution.residuals, y, saturated=design.n == len(plain))
    triangle, batch = plain, None
    if not errors.is_plain and residuals.any():
        matrix = design.block(slice(0, design.n))
        batch = batch_effect(matrix.T @ inverse_of(plain), residuals, errors)
        errors = errors.at(batch.ratio if batch else 0)
        whitened = dataclasses.replace(design, whitened=errors.whiten(matrix))
        augmented = factorise(whitened, errors.whiten(y))
        solution, triangle = solve(whitened, errors.whiten(y), augmented), augmented[:-1, :-1]
        residuals = y - solution.coded @ matrix
    to_natural, natural_triangle = design.to_natural(), plain @ design.to_coded()
    if not all(np.all(np.abs(each) < LARGEST) for each in (solution.natural, to_natural, natural_triangle)):
        raise NotEstimable("overflow")
    return Fit(
        spec=spec,
        form=form,
        coded=solution.coded,
        estimates=solution.natural,
        to_natural=to_natural,
        triangle=triangle,
        plain_triangle=plain,
        natural_triangle=natural_triangle,
        fitted=y - residuals,
        residuals=residuals,
        batch=batch,
    )


def coded(spec: ModelSpec, form: LinearForm, observations: Observations) -> LinearForm:
    """Centres each variable and scales it to about −1…1. Only the centre affects any result."""
    if twice := [name for name, count in Counter(form.names).items() if count > 1]:
        raise NotEstimable("same_name", name=twice[0])
    values, variables = form.values(observations.columns), []
    for v, variable in enumerate(form.variables):
        require_defined(values[v], observations, "undefined.term", name=variable.name)
        low, high = float(values[v].min()), float(values[v].max())
        centre = 0.0
        if variable.centred:
            centre = float(values[v].mean()) if spec.terms else (low + high) / 2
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

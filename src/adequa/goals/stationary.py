"""Where a quadratic is level, and whether that is a peak, a trough or a saddle."""

from itertools import permutations
from math import prod

import numpy as np

from adequa.expressions.syntax import columns_in
from adequa.families.forms import LinearForm
from adequa.goals.mixes import setting_of
from adequa.goals.space import Space
from adequa.goals.trial import Trial
from adequa.records.goals import Stationary
from adequa.records.table import Columns
from adequa.stats.arrays import Floats

RIDGE = 1e-3  # the least curvature, as a share of the greatest


def stationary(space: Space, point: Floats) -> Stationary | None:
    """In the free numbers that the model is curved in. The rest stay as they are at `point`."""
    (response,), columns = space.responses, space.columns(point[None])
    model, form = response.model, response.model.form
    if not isinstance(form, LinearForm) or not (form.polynomial or form.components):
        return None
    if form.components:
        free = list(range(form.components)) if model.spec.order in (None, "quadratic") else []
    else:
        read = [(columns_in(own.expression)[0] or [""])[0] for own in form.variables]
        free = [index for index, name in enumerate(read) if name in space.ranges]
    orders = [[v for v in monomial if v in free] for monomial in form.monomials]
    has_square = any(len(own) == 2 and (form.components or own[0] == own[1]) for own in orders)
    if not has_square or max(map(len, orders)) > 2:
        return None
    curved = free if form.components else sorted({v for own in orders if len(own) == 2 for v in own})
    natural = {v: float(own[0]) for v, own in form.values(columns).items()}
    slope, hessian = _derivatives(form, model.coded, natural, curved)
    # Shares can only move against one another.
    moves = np.eye(len(curved))
    moves = np.linalg.qr((moves[:-1] - moves[-1]).T)[0] if form.components else moves
    curvatures = np.linalg.eigvalsh(moves.T @ hessian @ moves) * (-1 if model.spec.scale.power < 0 else 1)
    if np.abs(curvatures).min() <= RIDGE * np.abs(curvatures).max():
        return Stationary("ridge", {}, False)
    step = moves @ np.linalg.solve(moves.T @ hessian @ moves, -moves.T @ slope)
    level = np.array(
        [natural[v] + move * form.variables[v].scale for v, move in zip(curved, step, strict=True)]
    )
    if form.components:
        assert space.blend
        real = level @ np.array(model.spec.vertices) if model.spec.vertices else level
        if model.spec.components != space.blend.components:
            return None
        numbers = dict(zip(model.spec.components, space.blend.scaled(real[None]).T, strict=True))
    else:
        logged = model.spec.log or []
        numbers = {
            read[v]: (np.exp if read[v] in logged else np.array)([own])
            for v, own in zip(curved, level, strict=True)
        }
    there = Trial(space, space.completed(Columns(1, columns.numbers | numbers, columns.labels)))
    setting = {name: own for name, own in setting_of(there).items() if name in numbers}
    return Stationary(
        "peak" if curvatures.max() < 0 else "trough" if curvatures.min() > 0 else "saddle",
        setting if np.isfinite(np.array(list(setting.values()))).all() else {},
        not there.is_outside()[0],
        [] if len(curved) == len(natural) else list(numbers),
    )


def _derivatives(
    form: LinearForm, coded: Floats, natural: dict[int, float], curved: list[int]
) -> tuple[Floats, Floats]:
    """The first and the second, in the coded variables."""
    at = {v: (value - form.variables[v].centre) / form.variables[v].scale for v, value in natural.items()}
    slope, hessian = np.zeros(len(curved)), np.zeros((len(curved),) * 2)
    for coefficient, monomial in zip(coded, form.monomials, strict=True):
        places = [place for place, v in enumerate(monomial) if v in curved]
        for order, table in ((1, slope), (2, hessian)):
            for taken in permutations(places, order):
                rest = prod(at[v] for place, v in enumerate(monomial) if place not in taken)
                table[tuple(curved.index(monomial[place]) for place in taken)] += coefficient * rest
    return slope, hessian

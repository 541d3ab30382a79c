"""The slice through an optimum that a report draws."""

import numpy as np

from adequa.goals.mixes import Objective, exact, setting_of
from adequa.goals.problem import Problem
from adequa.goals.trial import Trial
from adequa.goals.weighing import weighed
from adequa.records.guide import Map
from adequa.stats.arrays import Floats, Ints

STEPS, STEPS_OF_A_CURVE = 51, 201


@np.errstate(all="ignore")
def map_of(goal: str, problem: Problem, point: Floats, shown: Objective = None) -> Map | None:
    """It shows `shown`, or else the first response. None where no number is free."""
    space, blend = problem.space, problem.space.blend
    if not space.size:
        return None
    response, corners = space.responses[0].name, None
    if blend:
        span = blend.high - blend.low
        excess = point[: space.shares] * span
        axes = np.sort(np.argsort(-excess.round(7), kind="stable")[:3])
        grid = _lattice(len(axes))
        points = np.tile(point, (grid.shape[1], 1))
        points[:, axes] = grid.T * excess[axes].sum() / np.where(span > 0, span, 1)[axes]
        names, place = [blend.names[index] for index in axes], excess[axes] / excess[axes].sum()
        corners = blend.low[axes] + excess[axes].sum()
        if len(axes) == 2:
            names, corners = names[:1], None
            grid, place = (space.natural(own)[:, :1].T for own in (points, point[None]))
    else:
        axes = _strongest_axes(problem, point, response)
        steps = np.linspace(0, 1, STEPS if len(axes) == 2 else STEPS_OF_A_CURVE)
        unit = np.array([own.ravel() for own in np.meshgrid(*[steps] * len(axes))])
        points = np.tile(point, (unit.shape[1], 1))
        points[:, axes] = unit.T
        names = [list(space.ranges)[index] for index in axes]
        grid, place = (space.natural(own)[:, axes].T for own in (points, point[None]))
    trial = Trial.at(space, points)
    margins = problem.demanded(trial)[0]
    varied = {
        *names,
        *(blend.components if blend else []),
        *space.followers,
        *space.recipe.derived,
        *space.idle,
    }
    held = {
        name: own
        for name, own in setting_of(weighed(problem, exact(space, point))).items()
        if name not in varied
    }
    if blend:
        shares = space.natural(point[None])[0].round(8) + 0.0
        held = {
            name: float(shares[index]) for index, name in enumerate(blend.names) if index not in axes
        } | held
    return Map(
        goal,
        names,
        grid,
        "" if shown else response,
        shown(trial) if shown else trial.value(response),
        trial.is_outside(),
        np.min(margins, axis=0) if margins else None,
        place.ravel(),
        corners,
        held,
        is_share=bool(blend and not blend.is_pseudo),
    )


def _lattice(q: int) -> Floats:
    if q == 2:
        return np.array([line := np.linspace(0, 1, STEPS_OF_A_CURVE), 1 - line])
    return np.array([(i, j, STEPS - 1 - i - j) for i in range(STEPS) for j in range(STEPS - i)]).T / (
        STEPS - 1
    )


def _strongest_axes(problem: Problem, point: Floats, response: str) -> Ints:
    size, steps = problem.space.size, np.linspace(0, 1, 5)
    points = np.tile(point, (size, len(steps), 1))
    points[np.arange(size), :, np.arange(size)] = steps
    values = Trial.at(problem.space, points.reshape(-1, len(point))).value(response).reshape(size, -1)
    return np.sort(np.argsort(-np.ptp(values, axis=1).astype(np.float32), kind="stable")[:2])

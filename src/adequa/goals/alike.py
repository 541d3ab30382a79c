"""The settings that the data cannot tell from an optimum."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from adequa.goals.descent import Descent
from adequa.goals.mixes import decimals
from adequa.goals.problem import Problem
from adequa.goals.search import ROUGH
from adequa.goals.trial import Trial, signed
from adequa.stats.arrays import Floats, Mask

RAYS, HALVINGS = 100, 9
MOST_NUMBERS = 12  # each costs two descents, and a longer list of ranges tells a reader nothing


def alike(problem: Problem, point: Floats, responses: Sequence[str]) -> dict[str, list[float]]:
    """The range of the allowed settings at which no response differs significantly from the optimum's."""
    space, best = problem.space, Trial.at(problem.space, point)
    models = [best.responses[name].model for name in responses]
    if space.size > MOST_NUMBERS or not (models and all(own.spread or own.from_controls for own in models)):
        return {}
    nearness = [_nearness(name, best) for name in responses]
    around = replace(problem, cost=lambda trial: np.zeros(trial.columns.size), wishes={}, further=nearness)
    points = _along_rays(around, point)
    # Rays soon leave a region whose rim is curved, so the farthest are pushed on along it.
    for name in space.varied if space.size - bool(space.blend) > 1 else []:
        for sign, end in zip((1, -1), space.tested_range(name), strict=True):
            values = sign * space.columns(points).numbers[name]
            if space.blend or values.min() > sign * end:
                outwards = replace(around, cost=signed(name, sign))
                reached = Descent(outwards, points[values.round(9).argmin()]).nearest_optimum()[None]
                points = np.vstack([points, reached[_holds(around, reached)]])
    numbers = space.columns(points).numbers
    return {
        name: [round(float(end(numbers[name])), decimals(space, name) + 1) + 0.0 for end in (np.min, np.max)]
        for name in (*space.varied, *(own for own in space.choices if own in numbers))
    }


def _holds(around: Problem, points: Floats) -> Mask:
    return around.scores(Trial.at(around.space, points), points).violation <= ROUGH


def _along_rays(around: Problem, point: Floats) -> Floats:
    """The points of the sample that are alike, and the last that is on each of many rays from the optimum."""
    space, survey = around.space, around.survey
    passing = survey.points[around.scores(survey.trial, survey.points).violation <= ROUGH]
    places = np.arange(len(point))
    along_axes = [np.where(places == index, end, point) for index in range(space.size) for end in (0, 1)]
    rays = (
        space.on_simplex(np.vstack([*along_axes, survey.points[:: 1 + len(survey.points) // RAYS]])) - point
    )
    rays[:, space.size :] = 0
    reached = np.zeros((len(rays), 1))
    for halving in range(HALVINGS + 1 if space.size else 0):
        further = np.minimum(reached + 0.5**halving, 1)
        reached = np.where(_holds(around, point + further * rays)[:, None], further, reached)
    return np.vstack([point, point + reached * rays, passing])


def _nearness(name: str, best: Trial) -> Callable[[Trial], Floats]:
    """Not negative where the t test finds no difference between a prediction and the optimum's."""
    response = best.responses[name]
    model, measured = response.model, response.dataset.fitted.response
    size = np.std(model.spec.scale.forward(measured) if model.spread else measured)

    def terms(trial: Trial) -> Floats:
        return np.hstack([block for *_, block in model.form.blocks(trial.columns, model.coded)])

    at_best = terms(best)

    def margin(trial: Trial) -> Floats:
        values, change = trial.fitted(name)[0], terms(trial) - at_best
        if model.spread:
            reach = model.spread.half_widths(change, values, None, model.spec.scale, np.zeros(len(values)))
            return (np.nan_to_num(reach) - np.abs(values - best.fitted(name)[0])) / size
        assert model.from_controls
        reach = model.from_controls.reach * np.linalg.norm(model.region.root.T @ change, axis=0)
        return (reach - np.abs(trial.value(name) - best.value(name))) / size

    return margin

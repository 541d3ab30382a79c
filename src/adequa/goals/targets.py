"""What a target adds to its best setting: others that hit it too, and the inverse prediction."""

from dataclasses import replace

import numpy as np

from adequa.goals.mixes import decimals
from adequa.goals.problem import Problem
from adequa.goals.search import nearest_optimum
from adequa.goals.trial import Trial
from adequa.stats.arrays import Floats

ALTERNATIVES, ATTEMPTS = 3, 6
DIFFERENT = 0.15  # of some number's range
GRID = 200


def alternatives(problem: Problem, best: Floats) -> list[Floats]:
    """Points that meet the same demands, each as far as may be from those before it."""
    survey, space = problem.survey, problem.space
    scores = problem.scores(survey.trial, survey.points)
    allowed = np.flatnonzero(scores.shortfall <= 1e-7)
    near = allowed[np.argsort(np.abs(scores.gaps[:, allowed]).sum(axis=0).round(7), kind="stable")]
    starts, tried, found = survey.points[near[: max(len(near) // 12, ATTEMPTS)]], [best], [best]
    for _ in range(ATTEMPTS if len(starts) else 0):
        distances = np.linalg.norm(starts[:, None] - np.array(tried), axis=2).min(axis=1)
        tried.append(start := starts[distances.round(7).argmax()])
        wanted = Trial.at(space, start).columns.numbers

        def distance(trial: Trial, wanted: dict[str, Floats] = wanted) -> Floats:
            moves = (((trial.value(name) - wanted[name]) / space.span(name)) ** 2 for name in space.varied)
            return sum(moves, np.zeros(trial.columns.size))

        point = nearest_optimum(replace(problem, cost=distance), start)
        if point is not None and np.abs(point - np.array(found)).max(axis=1, initial=0).min() > DIFFERENT:
            found.append(point)
        if len(found) > ALTERNATIVES:
            break
    return found[1:]


def inverse_interval(
    problem: Problem, best: Floats, response: str, target: float
) -> list[float | None] | None:
    """The stretch of the one free number over which the prediction interval holds the target.

    An end is None where the data end first.
    """
    space = problem.space
    if space.blend or space.size != 1 or not np.isfinite(Trial.at(space, best).predictions(response).low[0]):
        return None
    (name,) = space.ranges

    def along(places: Floats) -> Trial:
        return Trial.at(space, np.column_stack([places, np.tile(best[1:], (len(places), 1))]))

    ends: list[float | None] = []
    for end in (0.0, 1.0):
        places = np.linspace(best[0], end, GRID)
        for _ in range(4):
            trial = along(places)
            found, outside = trial.predictions(response), trial.is_outside()
            leaves = (target < found.low) | (target > found.high) | outside
            first = max(int(leaves.argmax()), 1)
            is_open = not leaves.any() or outside[first]
            if is_open:
                break
            places = np.linspace(places[first - 1], places[first], GRID)
        ends.append(None if is_open else round(float(trial.value(name)[first]), decimals(space, name) + 7))
    return ends

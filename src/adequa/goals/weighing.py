"""A mix as a laboratory would weigh it, which is still within the data and the limits."""

from collections.abc import Iterator

import numpy as np

from adequa.expressions.syntax import columns_in
from adequa.goals.mixes import decimals, with_numbers
from adequa.goals.problem import TOLERANCE, Problem
from adequa.goals.sampling import corners
from adequa.goals.trial import Trial
from adequa.stats.arrays import Floats

NEAR_A_TARGET = 0.03  # of the response's spread
SLIGHT, BEARABLE = 0.02, 0.025  # what rounding may cost, as shares of the objective's spread
MOST_FINER = 3
MOST_NEIGHBOURS = 1300
RETREATS = (0.005, 0.015, 0.04)  # of the way to the middle of what is allowed


def weighed(problem: Problem, at: Trial) -> Trial:
    """The best round mix near this one. It gets more decimals only if all the others are much worse."""
    space = problem.space
    exact, least = (
        np.array([at.columns.numbers[name][0] for name in space.varied]),
        problem.scores(at).cost[0],
    )
    for finer in range(MOST_FINER + 1):
        places = np.array([decimals(space, name) + finer for name in space.varied])
        for steps, loss in zip(_round_mixes(problem, exact, 10.0**places), (SLIGHT, BEARABLE), strict=False):
            numbers = {
                name: (own / 10.0**count).round(count) + 0.0
                for name, own, count in zip(space.varied, steps.T, places, strict=True)
            }
            trial = with_numbers(space, at.columns, numbers, len(steps), finer)
            miss, cost = _miss(problem, trial), problem.scores(trial).cost
            best = np.lexsort((cost.round(7), miss.round(7)))[:1]
            if np.isfinite(miss[best]) and cost[best] <= least + loss:
                return Trial(space, trial.columns.take(best))
    return at


def _round_mixes(problem: Problem, exact: Floats, steps_a_unit: Floats) -> Iterator[Floats]:
    """In whole steps: those next to the mix, and then more, for where limits meet at a sharp angle."""
    size, ups = len(exact), corners(len(exact))

    def around(mix: Floats) -> Floats:
        steps = (mix * steps_a_unit).round(4)
        return np.where(ups, np.ceil(steps), np.floor(steps))

    yield around(exact)
    survey = problem.survey
    more = [around(exact)]
    if (width := min(int(MOST_NEIGHBOURS ** (1 / max(size, 1))), 7)) > 2 and size:
        offsets = np.indices([width] * size).reshape(size, -1).T - (width - 1) // 2
        more.append(np.floor((exact * steps_a_unit).round(4)) + offsets)
    allowed = survey.inside & np.all([own >= 0 for own in problem.demanded(survey.trial)[0]], axis=0)
    if allowed.any():
        middle = np.array(
            [survey.trial.columns.numbers[name][allowed].mean() for name in problem.space.varied]
        )
        more += [around(exact + share * (middle - exact)) for share in RETREATS]
    yield np.vstack(more)


def _miss(problem: Problem, trial: Trial) -> Floats:
    """How far each mix is from its targets; infinite if it breaks a limit or leaves the data."""
    space, blend = problem.space, problem.space.blend
    margins, gaps = problem.demanded(trial)
    is_sound = ~trial.is_outside() & np.all([own >= -TOLERANCE for own in margins], axis=0)
    for name in [*space.ranges, *space.followers]:
        low, high = space.tested_range(name)
        is_sound &= np.abs(trial.columns.numbers[name] - (low + high) / 2) <= (high - low) * (0.5 + 1e-9)
    if blend:
        amounts = np.array([trial.columns.numbers[name] for name in blend.components]).T
        is_sound &= (amounts.min(axis=1) >= 0) & (blend.shares(amounts).min(axis=1) >= -1e-9)
        if blend.is_fixed and len(set(blend.weights) - {0}) == 1:
            is_sound &= np.isclose(amounts @ blend.weights, blend.level, rtol=1e-9)
    miss = np.zeros(trial.columns.size)
    for demand, gap in zip((own for own in problem.demands if own.is_equation), gaps, strict=True):
        is_target = set(columns_in(demand.limit.text)[0]) & set(trial.responses)
        is_sound &= np.abs(gap) <= (NEAR_A_TARGET if is_target else 1e-3)
        miss += np.abs(gap)
    return np.where(is_sound, miss, np.inf)

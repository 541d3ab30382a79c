"""For a goal that no setting meets: which limit is to blame, and how near a mix can come to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from adequa.expressions.syntax import columns_in
from adequa.goals.problem import Problem, Survey
from adequa.goals.search import optimum
from adequa.goals.trial import Demand, Trial
from adequa.stats.arrays import Floats

MET = 1e-5  # of a demand's size


class Shortfall(NamedTuple):
    """Without a demand there is no setting at all; or, with a point, one that meets them all."""

    demand: Demand | None
    nearing: Problem | None  # of coming near it, under the demands that it cannot be met together with
    point: Floats | None


def shortfall(survey: Survey, demands: Sequence[Demand]) -> Shortfall:
    """Limits on the mix come first. Then each on a response is tried alone, and then beside the others."""
    responses = set(survey.trial.responses)
    on_mix = [own for own in demands if not responses & set(columns_in(own.limit.text)[0])]
    others = [own for own in demands if own not in on_mix]
    attempts = [(own, on_mix[:index]) for index, own in enumerate(on_mix)]
    attempts += [(own, on_mix) for own in others]
    attempts += [(own, on_mix + others[:index]) for index, own in enumerate(others) if index]
    point: Floats | None = None
    for demand, given in attempts:

        def miss(trial: Trial, demand: Demand = demand) -> Floats:
            margin = trial.standing(demand).margin
            return margin**2 if demand.is_equation else -margin

        known = [] if point is None else [point]
        point = optimum(nearing := Problem(Survey(survey.space, known), miss, given))
        if point is None:
            return Shortfall(None, None, None)
        margin = Trial.at(survey.space, point).standing(demand).margin[0]
        size = survey.size_of(survey.trial.standing(demand).margin)
        if not (np.abs(margin) <= MET * size if demand.is_equation else margin >= -1e-9 * size):
            return Shortfall(demand, nearing, point)
    return Shortfall(None, None, point)

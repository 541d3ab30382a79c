"""A mix for each grade of strength, as a design chart would give it."""

import math

import numpy as np

from adequa.goals.mixes import exact, mix_of
from adequa.goals.problem import Problem, Survey
from adequa.goals.responses import Modelled
from adequa.goals.trial import Demand, Trial
from adequa.goals.weighing import weighed
from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.records.goals import Grade
from adequa.stats.arrays import Floats

ASSURANCE = 0.95  # which defines a characteristic strength
MOST_GRADES, STEPS = 7, 200


def is_strength(response: Modelled) -> bool:
    """By its name or its unit."""
    meaning = meaning_of(response.results.response.name, response.results.response.unit or "")
    if meaning.unit and not meaning.is_stress:
        return False
    known = meaning.words(Kind.RESULT)
    return not meaning.has(Kind.AMOUNT) and ("strength" in known or (meaning.is_stress and not known))


def grades(survey: Survey, weakest: Floats, strongest: Floats) -> list[Grade]:
    """The first mix to reach each grade, going from the weakest through the middle to the strongest."""
    space, name = survey.space, survey.space.responses[0].name
    model = space.responses[0].model
    if not (model.spread or model.from_controls) or not survey.inside.any():
        return []
    middle = survey.points[survey.inside, : space.size].mean(axis=0)
    low_middle, high_middle = (np.append(middle, own[space.size :]) for own in (weakest, strongest))
    path = np.vstack([np.linspace(weakest, low_middle, STEPS), np.linspace(high_middle, strongest, STEPS)])
    path[:, space.size :] = path[:, space.size :].round()
    trial = Trial.at(space, path)
    assured = np.where(trial.is_outside(), np.nan, trial.predictions(name, ASSURANCE).low)
    if not np.fmax.reduce(assured) > 0:
        return []
    step, found = _step(max(np.fmin.reduce(assured), 0), np.fmax.reduce(assured)), []
    for count in np.unique(np.floor(assured[assured >= step] / step)).tolist():
        demand = Demand.on(name, ">=", grade := round(count * step, 9), ASSURANCE)
        first = path[np.argmax((assured >= grade) & (assured < grade + step))]
        rounded = weighed(Problem(survey, lambda own: own.value(name), [demand]), exact(space, first))
        found.append(Grade(grade, float(rounded.standing(demand).value[0]), mix_of(rounded)))
    return found


def _step(low: float, high: float) -> float:
    """5 MPa for ordinary concrete, and likewise a round step for other strengths and units."""
    power = 10.0 ** math.floor(math.log10(high / 12))
    steps = (factor * power for factor in (1, 2, 5, 10, 20, 50) if factor * power >= min(high / 5, 5 * power))
    return next(step for step in steps if high // step - low // step < MOST_GRADES)

"""What every recommended model is asked: where it is highest and lowest, at each age that was tested."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from adequa.goals.alike import alike
from adequa.goals.answers import Drawing, described
from adequa.goals.edges import ways_out
from adequa.goals.grades import grades, is_strength
from adequa.goals.maps import map_of
from adequa.goals.problem import Problem, Survey
from adequa.goals.recipe import recipe_for
from adequa.goals.responses import Modelled
from adequa.goals.search import STARTS, optimum
from adequa.goals.space import Space, is_at, space_for
from adequa.goals.stationary import stationary
from adequa.goals.trial import signed
from adequa.headings.meaning import meaning_of, time_unit
from adequa.headings.words import NUMBER
from adequa.records.findings import Finding
from adequa.records.goals import Answer, Extremes, Optimum, Setting, Tested
from adequa.stats.arrays import Floats

MOST_AGES = 16  # more than this were measured, and not set
MOST_NUMBERS, MOST_TERMS = 40, 600  # a larger search takes many seconds, and needs a goal to ask for it
USUAL_AGE = {"weeks": 4, "months": 1}
STARTS_AT_OTHER_AGES = 2  # the optima at the age before are known there


@np.errstate(all="ignore")
def unasked(response: Modelled, draws_lowest: bool = False) -> tuple[Optimum | None, Drawing]:
    """With findings in place of sentences."""
    if not response.has_equation:
        return None, lambda: None
    whole = space_for(recipe_for([response], [response]), [response])
    if whole.size > MOST_NUMBERS or len(response.model.coded) > MOST_TERMS:
        return None, lambda: None
    ages = _ages(whole)
    main = _main_age(whole, ages)
    searched: dict[int, list[tuple[Problem, Floats]]] = {}
    known: list[Floats] = []
    for index in sorted(range(len(ages)), key=lambda own: abs(own - main)):
        survey = Survey(whole.holding(ages[index]), list(known))
        problems = [Problem(survey, signed(response.name, sign)) for sign in (-1, 1)]
        points = [optimum(own, STARTS if index == main else STARTS_AT_OTHER_AGES) for own in problems]
        if points[0] is not None and points[1] is not None:
            searched[index] = [(problems[0], points[0]), (problems[1], points[1])]
            known += [points[0], points[1]]
    if main not in searched:
        return None, lambda: None
    extremes = [
        _extremes(response, ages[index], searched[index], index == main) for index in sorted(searched)
    ]
    (problem, highest), (_, lowest) = searched[main]
    found = Optimum(
        extremes,
        sorted(searched).index(main),
        stationary(problem.space, highest),
        grades(problem.survey, lowest, highest) if is_strength(response) else [],
    )
    return found, partial(map_of, "", *searched[main][draws_lowest])


def _ages(space: Space) -> list[Setting]:
    for name in (*space.ranges, *space.choices):
        if name in space.ages:
            tested = space.choices.get(name) or np.unique(space.recipe.values(name)[0]).tolist()
            if len(tested) <= MOST_AGES and len(space.ranges) + len(space.choices) + space.shares > 1:
                return [{name: age} for age in sorted(tested, key=_as_number)]
    return [{}]


def _as_number(age: float | str) -> float:
    """A factor's level such as '28 days' or 'Day 28' too."""
    if not isinstance(age, str):
        return age
    return float(found[0].replace(",", ".")) if (found := NUMBER.search(age)) else 0.0


def _main_age(space: Space, ages: list[Setting]) -> int:
    for index, at in enumerate(ages):
        for name, age in at.items():
            stated = meaning_of(str(age)).age
            unit = stated.unit if stated else time_unit(meaning_of(name, space.recipe.unit(name)).unit)
            if _as_number(age) == USUAL_AGE.get(unit, 28):
                return index
    return len(ages) - 1


def _extremes(
    response: Modelled, at: Setting, searched: list[tuple[Problem, Floats]], in_full: bool
) -> Extremes:
    answers: list[Answer] = []
    for problem, point in searched:
        found = described(problem, point, signed(response.name, 1))
        if in_full:
            notes = [Finding("goal.idle", names=problem.space.idle)] * bool(problem.space.idle)
            is_absurd = (found.objective or 0) < 0 <= response.results.response.min
            found = replace(
                found,
                alike={} if answers else alike(problem, point, [response.name]),  # of the highest
                test_next=ways_out(problem.space, point),
                notes=notes + [Finding("goal.negative")] * is_absurd,
            )
        answers.append(found)
    # The observations may hold only what is derived from the age, such as its logarithm.
    recipe, setting = searched[0][0].space.recipe, answers[0].setting
    of_age = {name: own for name, own in setting.items() if at and recipe.inputs_of([name]) == set(at)}
    tested = list(_tested_extremes(response, of_age))
    highest, lowest = (pick(tested, key=lambda own: round(own.measured, 9)) for pick in (max, min))
    return Extremes(at, answers[0], answers[1], highest, lowest)


def _tested_extremes(response: Modelled, at: Setting) -> Iterator[Tested]:
    """Of the fitted mixes, and of the control mixes. Repeats of a setting count by their mean."""
    for rows in filter(None, (response.dataset.fitted, response.dataset.control)):
        columns = rows.columns
        there = is_at(columns, at)
        means = np.bincount(rows.settings, rows.response) / np.bincount(rows.settings)
        candidates = np.flatnonzero(there)
        each = means[rows.settings[candidates]].round(9)
        for index in candidates[[each.argmax(), each.argmin()]] if len(candidates) else ():
            setting: Setting = {
                name: float(own[index]) for name, own in columns.numbers.items() if np.isfinite(own[index])
            }
            setting |= {name: own.levels[own.codes[index]] for name, own in columns.labels.items()}
            yield Tested(rows.label(index), setting, float(means[rows.settings[index]]))

"""The global optimum: a descent from each promising hollow of a dense sample, and then the best of them."""

from collections.abc import Iterator

import numpy as np

from adequa.goals.descent import Descent
from adequa.goals.problem import TOLERANCE, Problem, Scores
from adequa.goals.trial import Trial
from adequa.stats.arrays import Floats, Ints

STARTS = 10
UNANIMOUS, SAME_POINT = 4, 1e-3  # if so many starts all lead to one point, no more are tried
SHORTLIST = 250
APART = 0.17  # times the root of the number of free numbers: nearer points are taken to share a hollow
TIE = 1e-7  # costs that are this near are equal, and the order of the points decides
ROUGH = 1e-6  # what a descent may leave of a violation, for the polish to remove
MOST_SWITCHES = 20


def optimum(problem: Problem, starts: int = STARTS) -> Floats | None:
    """The point of least cost that meets the demands within the data, or None if none was found."""
    survey = problem.survey
    chosen = _starts(problem, survey.points, problem.scores(survey.trial, survey.points), starts)
    found = [Descent(problem, start).nearest_optimum() for start in chosen[:UNANIMOUS]]
    if np.ptp(found, axis=0).max(initial=0) > SAME_POINT:
        found += [Descent(problem, start).nearest_optimum() for start in chosen[UNANIMOUS:]]
    best = _best(problem, np.array([*found, *chosen]))
    for _ in range(MOST_SWITCHES if problem.space.choices else 0):
        if best is None:
            break
        others = np.array(list(_other_choices(problem, best)))
        others = others[_ranked(_scores(problem, others))[:3]]
        better = _best(
            problem, np.array([best, *(Descent(problem, own).nearest_optimum() for own in others)])
        )
        if better is None or _scores(problem, better[None]).cost > _scores(problem, best[None]).cost - TIE:
            break
        best = better
    return best


def seems_possible(problem: Problem) -> bool:
    """Whether the sample keeps all margins somewhere, and passes through each equation there."""
    scores = problem.scores(problem.survey.trial)
    gaps = scores.gaps[:, allowed := scores.shortfall <= TOLERANCE]
    return bool(allowed.any() and np.all((gaps.min(axis=1) <= TOLERANCE) & (gaps.max(axis=1) >= -TOLERANCE)))


def nearest_optimum(problem: Problem, start: Floats) -> Floats | None:
    return _best(problem, Descent(problem, start).nearest_optimum()[None])


def _scores(problem: Problem, points: Floats) -> Scores:
    return problem.scores(Trial.at(problem.space, points), points)


def _ranked(scores: Scores) -> Ints:
    """Points within the margins first. No sample meets an equation, so its gap only adds to the cost."""
    cost = scores.cost + 3 * np.abs(scores.gaps).sum(axis=0)
    return np.lexsort((cost.round(7), scores.shortfall.round(7)))


def _starts(problem: Problem, points: Floats, scores: Scores, most: int) -> Floats:
    """The best points that have no better one nearby."""
    size = problem.space.size
    order = _ranked(scores)
    # Just outside the margins lie the ways into corners of the region that are too thin for the sample.
    daring = np.argsort((scores.cost + 10 * scores.violation).round(7), kind="stable")
    found = []
    for ranking in (order, daring):
        best = points[ranking[:SHORTLIST]]
        spread = np.hstack([best[:, :size], 10 * size * best[:, size:]])
        squares = np.sum(spread**2, axis=1)
        near = (squares[:, None] + squares - 2 * spread @ spread.T).round(9) <= APART**2 * size
        found.append(ranking[:SHORTLIST][~np.tril(near, -1).any(axis=1)][:most].tolist())
    in_turn = sorted((place, index) for own in found for place, index in enumerate(own))
    return points[list(dict.fromkeys(index for _, index in in_turn))[:most]]


def _best(problem: Problem, points: Floats) -> Floats | None:
    scores = _scores(problem, points)
    left = np.flatnonzero(scores.violation <= ROUGH).tolist()
    while left:
        tied = [index for index in left if scores.cost[index] <= scores.cost[left].min() + TIE]
        index = min(tied, key=lambda own: points[own].round(3).tolist())
        tried = np.array([Descent(problem, points[index]).polished(), points[index]])
        trial = Trial.at(problem.space, tried)
        again = problem.scores(trial, tried)
        is_sound = (
            (again.violation <= TOLERANCE) & ~trial.is_outside() & (again.cost <= again.cost[1] + 100 * ROUGH)
        )
        if is_sound.any():
            return tried[is_sound.argmax()]
        left.remove(index)
    return None


def _other_choices(problem: Problem, point: Floats) -> Iterator[Floats]:
    for index, options in enumerate(problem.space.choices.values(), problem.space.size):
        for place in range(len(options)):
            if place != point[index]:
                yield np.concatenate([point[:index], [place], point[index + 1 :]])

"""Which way the data would have to reach, where it is they that stop a search."""

from typing import Literal

import numpy as np

from adequa.goals.blend import Blend
from adequa.goals.space import Space
from adequa.goals.trial import Trial
from adequa.stats.arrays import Floats

ON_THE_EDGE = 1e-6
LEADING = 0.6  # of the largest move: smaller ones go unmentioned
Ways = dict[str, Literal["higher", "lower"]]


def ways_out(space: Space, point: Floats) -> Ways:
    """Empty for an optimum inside the data, or at an edge such as 0% that nothing lies beyond."""
    trial = Trial.at(space, point)
    numbers = {name: float(own[0]) for name, own in trial.columns.numbers.items()}
    free = [*space.ranges, *(own for own in space.choices if own in numbers), *space.followers]
    ways = _at_their_ends(space, numbers, free)
    if space.blend and (
        outwards := _through_a_face(space.blend, space.natural(point[None])[0, : space.shares])
    ):
        return _leading(space, outwards) | ways
    derived = [
        name
        for name in space.recipe.shown
        if name in space.recipe.derived and space.recipe.inputs_of([name]) & set(space.ranges)
    ]
    reach = max(trial.fitted(own.name)[1][0] / own.model.region.most_leverage for own in space.responses)
    is_pure = space.blend and any(numbers[name] == 0 for name in space.blend.components)
    if ways or is_pure or reach < 1 - ON_THE_EDGE:
        return ways or _at_their_ends(space, numbers, derived)
    middle = {name: float(np.mean(space.recipe.values(name, space.responses)[0])) for name in space.varied}
    return _leading(space, {name: numbers[name] - own for name, own in middle.items() if numbers[name]})


def _at_their_ends(space: Space, numbers: dict[str, float], names: list[str]) -> Ways:
    ways: Ways = {}
    for name in names:
        low, high = space.tested_range(name)
        if numbers[name] >= high - ON_THE_EDGE * (high - low):
            ways[name] = "higher"
        elif numbers[name] <= low + ON_THE_EDGE * (high - low) and low != 0:
            ways[name] = "lower"
    return ways


def _through_a_face(blend: Blend, shares: Floats) -> dict[str, float]:
    """How the amounts change as the shares that are at an end of their range pass it."""
    amounts = blend.amounts(shares[None])[0]
    beyond = (shares > blend.high - ON_THE_EDGE) * 1.0 - (shares < blend.low + ON_THE_EDGE)
    if not blend.is_pseudo:
        beyond *= (shares > ON_THE_EDGE) & (shares < 1 - ON_THE_EDGE)
    moved = blend.amounts((shares + 1e-3 * (beyond - beyond.sum() * shares))[None])[0]
    moves = dict(zip(blend.components, (moved - amounts).tolist(), strict=True))
    return moves if beyond.any() and moved.min() >= 0 else {}


def _leading(space: Space, moves: dict[str, float]) -> Ways:
    sizes = {name: round(own / space.span(name), 9) for name, own in moves.items() if name in space.varied}
    most = max(map(abs, sizes.values()), default=0)
    return {
        name: "higher" if own > 0 else "lower" for name, own in sizes.items() if abs(own) > LEADING * most
    }

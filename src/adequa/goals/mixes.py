"""From a point to a mix in the user's own columns."""

import math
from collections.abc import Callable

import numpy as np

from adequa.goals.space import Space
from adequa.goals.trial import Trial
from adequa.records.goals import Mix, Predicted, Setting
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, finite

STEPS_IN_A_RANGE = 20  # at least
EXACT_DECIMALS = 9  # beyond those that are weighed: the rest differs between machines
Objective = Callable[[Trial], Floats] | None


def decimals(space: Space, name: str) -> int:
    """Those that a number is weighed to."""
    blend = space.blend
    if not (blend and name in blend.components):
        return _decimals(space.span(name))
    each = {own: _decimals(space.span(own)) for own in blend.components if space.span(own)}
    in_total = [
        each[own]
        for own, weight in zip(blend.components, blend.weights, strict=True)
        if weight and own in each
    ]
    if blend.is_fixed and blend.weights[blend.components.index(name)]:
        return max(in_total, default=0)  # else the parts could not keep their total
    return max(each.get(name, 0), min(max(each.values()), 2))  # a ratio is written alike in all its parts


def _decimals(span: float) -> int:
    places = -math.floor(math.log10((span or 1) / STEPS_IN_A_RANGE) + 1e-9)
    return 0 if places == -1 else places  # a batch is weighed to the kilogram, however wide the range


def exact(space: Space, point: Floats) -> Trial:
    columns = space.columns(point[None])
    numbers = {
        name: columns.numbers[name].round(decimals(space, name) + EXACT_DECIMALS) for name in space.varied
    }
    if space.blend:
        numbers |= {
            name: columns.numbers[name].round(12) for name in space.blend.components if name not in numbers
        }
    return with_numbers(space, columns, numbers, 1, EXACT_DECIMALS)


def mix_of(trial: Trial, objective: Objective = None) -> Mix:
    """The one setting of a trial, with every response that has an equation."""
    predicted, blend = {}, trial.space.blend
    for name, response in trial.responses.items():
        if response.has_equation:
            found = trial.predictions(name)
            value, low, high = (finite(own[0]) for own in (found.predicted, found.low, found.high))
            predicted[name] = Predicted(value, low, high, bool(trial.is_flagged(response)[0]))
    pseudo = {}
    if blend and blend.is_pseudo:
        shares = blend.shares(np.array([trial.columns.numbers[name] for name in blend.components]).T)[0]
        pseudo = dict(zip(blend.names, (shares.round(8) + 0.0).tolist(), strict=True))
    return Mix(setting_of(trial), predicted, pseudo, finite(objective(trial)[0]) if objective else None)


def setting_of(trial: Trial) -> Setting:
    recipe, columns = trial.space.recipe, trial.columns
    setting: Setting = {name: float(f"{columns.numbers[name][0]:z.13g}") for name in recipe.shown}
    return setting | {name: columns.labels[name].texts()[0] for name in recipe.labels}


def with_numbers(space: Space, one: Columns, numbers: dict[str, Floats], size: int, finer: int) -> Trial:
    """One setting, `size` times over, with these numbers in place of its own."""
    same = one.take(np.zeros(size, np.int64))
    places = {name: decimals(space, name) + finer for name in space.companions}
    return Trial(space, space.completed(Columns(size, same.numbers | numbers, same.labels), places))

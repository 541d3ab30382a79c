"""A goal as a solver takes it: one number to make least, with margins to keep and gaps to close."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from adequa.goals.sampling import sample
from adequa.goals.space import Space
from adequa.goals.trial import Demand, Trial
from adequa.stats.arrays import Floats, Mask
from adequa.study.goal_keys import Wish

TOLERANCE = 1e-8  # of a margin or a gap, all of which are of order 1
LEAST_DESIRABLE = 1e-6  # at 0 the geometric mean has no slope to follow


class Scores(NamedTuple):
    """Each has a column for each point."""

    cost: Floats
    margins: Floats
    gaps: Floats

    @property
    def shortfall(self) -> Floats:
        return np.maximum(-self.margins, 0).max(axis=0, initial=0)

    @property
    def violation(self) -> Floats:
        return np.maximum(self.shortfall, np.abs(self.gaps).max(axis=0, initial=0))


@dataclass(frozen=True, eq=False)
class Survey:
    """A space's sample, tried once for all the problems that are set in that space."""

    space: Space
    known: Sequence[Floats] = ()  # points worth trying besides

    @cached_property
    def points(self) -> Floats:
        return np.vstack([*self.known, sample(self.space)])

    @cached_property
    def trial(self) -> Trial:
        return Trial.at(self.space, self.points)

    @cached_property
    def inside(self) -> Mask:
        return ~self.trial.is_outside()

    def size_of(self, values: Floats) -> float:
        """How much a quantity varies within the data."""
        for own in (values[self.inside], values):
            finite = own[np.isfinite(own)]
            if len(finite) and np.std(finite) > 1e-9 * np.abs(finite).max():
                return float(np.std(finite))
        return float(np.abs(finite).max(initial=0)) or 1.0


@dataclass(frozen=True, eq=False)
class Problem:
    """With `wishes`, the cost is their overall desirability, negated."""

    survey: Survey
    cost: Callable[[Trial], Floats]
    demands: Sequence[Demand] = ()
    wishes: Mapping[str, Wish] = field(default_factory=dict)
    further: Sequence[Callable[[Trial], Floats]] = ()  # margins, of order 1

    @property
    def space(self) -> Space:
        return self.survey.space

    @cached_property
    def cost_size(self) -> float:
        return self.survey.size_of(self.cost(self.survey.trial))

    @cached_property
    def sizes(self) -> list[float]:
        return [self.survey.size_of(self.survey.trial.standing(own).margin) for own in self.demands]

    def demanded(self, trial: Trial) -> tuple[list[Floats], list[Floats]]:
        """The margins and the gaps of the demands alone."""
        margins, gaps = [], []
        for demand, size in zip(self.demands, self.sizes, strict=True):
            scaled = trial.standing(demand).margin / size
            if demand.is_equation:
                gaps.append(scaled)
            else:  # rounding must not leave a bound a hair short of its limit
                margins.append(scaled - TOLERANCE * bool(trial.uncertain_in(demand)))
        return margins, gaps

    def scores(self, trial: Trial, points: Floats | None = None, levels: Floats | None = None) -> Scores:
        """`levels` stand in for the desirabilities, which have corners: each must stay under its ramps."""
        margins, gaps = (a + b for a, b in zip(trial.region(), self.demanded(trial), strict=True))
        margins += [own(trial) for own in self.further]
        if self.space.blend and points is not None:
            gaps.append(self.space.natural(points)[:, : self.space.shares].sum(axis=1) - 1)
        if self.wishes:
            levels = self.levels(trial) if levels is None else levels
            for level, (name, wish) in zip(levels, self.wishes.items(), strict=True):
                margins += [ramp - level for ramp in ramps(wish, trial.value(name))]
            cost = -(np.prod(levels, axis=0) ** (1 / len(levels)))
        else:
            cost = self.cost(trial) / self.cost_size
        n = trial.columns.size
        return Scores(
            _defined(cost, 1e6),
            _defined(np.reshape(margins, (-1, n)), -1e6),
            _defined(np.reshape(gaps, (-1, n)), 1e6),
        )

    def levels(self, trial: Trial) -> Floats:
        return np.maximum(desirabilities(self.wishes, trial), LEAST_DESIRABLE)


def ramps(wish: Wish, values: Floats) -> list[Floats]:
    """Derringer and Suich's straight lines, not yet cut off at 0 and 1."""
    rising, falling = wish.maximise, wish.minimise
    if wish.target:
        rising, falling = wish.target[:2], wish.target[1:]
    ends = filter(None, [rising, falling and falling[::-1]])
    return [(values - worst) / (best - worst) for worst, best in ends]


def desirabilities(wishes: Mapping[str, Wish], trial: Trial) -> Floats:
    """A row for each response."""
    return np.clip([np.min(ramps(wish, trial.value(name)), axis=0) for name, wish in wishes.items()], 0, 1)


def overall_desirability(wishes: Mapping[str, Wish], trial: Trial) -> Floats:
    return np.prod(desirabilities(wishes, trial), axis=0) ** (1 / len(wishes))


def _defined(values: Floats, otherwise: float) -> Floats:
    return np.where(np.isfinite(values), values, otherwise)

"""The mixes that may be cast. A point holds a mixture's shares, if any, and then the other settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.goals.sampling import even_points
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats, Mask, decimals_of

SAMPLE, WALKS = 20_000, 60
TARGETS, INNER_POINTS = 1000, 150
HALVINGS = 8
SLACK = 1e-9


@dataclass(frozen=True)
class Region:
    limits: dict[str, list[float]]  # the lowest, the highest and the step of each coordinate
    parts: list[str] = field(default_factory=list)  # of a mixture
    total: float = 1  # of its shares
    vertices: list[list[float]] = field(default_factory=list)  # if the shares are of these mixes
    where: list[str] = field(default_factory=list)
    levels: dict[str, list[str]] = field(default_factory=dict)  # of coordinates that number a factor's levels
    followers: dict[str, tuple[str, int]] = field(default_factory=dict)  # an expression, and its decimals
    accepts: Callable[[Columns], Mask] | None = None

    @cached_property
    def bounds(self) -> Floats:
        """Three lines: low, high and step."""
        return np.array(list(self.limits.values()), float).T

    @property
    def settings(self) -> list[str]:
        """What is weighed out or set."""
        return [*self.parts, *list(self.limits)[len(self.parts) :]]

    def columns(self, points: Floats) -> Columns:
        numbers, labels = dict(zip(self.limits, points.T, strict=True)), {}
        for name, amounts in zip(self.parts, np.array(self.vertices).T, strict=False):
            numbers[name] = (points[:, : len(self.parts)] @ amounts).round(decimals_of(amounts) + 2)
        for name, own in self.levels.items():
            codes = np.minimum(numbers.pop(name) * len(own) / (len(own) - 1), len(own) - 1)
            labels[name] = Labels(own, codes.astype(np.int64))
        columns = Columns(len(points), numbers, labels)
        for name, (text, decimals) in self.followers.items():
            numbers[name] = values_of(text, columns).round(decimals) + 0.0
        return columns

    def allows(self, points: Floats) -> Mask:
        (low, high, step), q = self.bounds, len(self.parts)
        allowed = np.all((points >= low - SLACK * step) & (points <= high + SLACK * step), axis=1)
        if q:
            allowed &= np.isclose(points[:, :q].sum(1), self.total, rtol=SLACK, atol=0)
        if self.where or self.accepts:
            columns = self.columns(points)
            for text in self.where:
                allowed &= values_of(text, columns) == 1
            allowed &= self.accepts(columns) if self.accepts else True
        return allowed

    def snapped(self, points: Floats, fineness: float = 1) -> Floats:
        """To whole steps within the limits. A mixture's parts take turns to make up its total."""
        low, high, step = self.bounds

        def on_grid(values: Floats) -> Floats:
            return np.clip(low + np.round((values - low) / step * fineness) * step / fineness, low, high)

        points, q, rows = on_grid(points), len(self.parts), np.arange(len(points))
        for turn in range(2 * q):
            points[rows, (rows + turn) % q] += self.total - points[:, :q].sum(1)
            points = on_grid(points)
        return points.round(12) + 0.0

    def from_unit(self, unit: Floats) -> Floats:
        """The points for settings from 0 to 1, and for shares of what the lower limits leave."""
        (low, high, _), q = self.bounds, len(self.parts)
        spans = high - low
        spans[:q] = self.total - low[:q].sum()
        return low + unit * spans

    @cached_property
    def sample(self) -> Floats:
        """Points spread evenly, and not rounded. There are none if the limits leave no room."""
        (low, high, _), q, random = self.bounds, len(self.parts), np.random.default_rng(0)
        box = even_points(SAMPLE, len(low))
        unit = box.copy()
        if q:
            unit[:, :q] = np.diff(np.sort(box[:, : q - 1]), prepend=0, append=1)
        points = self.from_unit(unit)
        if (allowed := self.allows(points)).mean() > 0.25:
            return points[allowed]
        # A narrow region is filled by a random walk, whose steps are the gaps between other walkers.
        points = np.vstack([points, self.snapped(low + (high - low) * (1.5 * box - 0.25), fineness=1e6)])
        points = points[self.allows(points)]
        points = np.resize(random.permutation(points), (SAMPLE * bool(len(points)), len(low)))
        for walk in range(WALKS):
            moved = points + (random.permutation(points) - random.permutation(points)) / (1 + walk % 4)
            points = np.where(self.allows(moved)[:, None], moved, points)
        return points

    @cached_property
    def inner(self) -> Floats:
        """The sample, as far as it can be weighed."""
        points = self.snapped(self.sample)
        return points[self.allows(points)]

    @cached_property
    def centre(self) -> Floats:
        """The middle, or the nearest to it that can be cast."""
        is_box = not (self.where or self.parts)
        middle = self.snapped((self.bounds[:2] if is_box else self.sample).mean(0, keepdims=True))
        options = np.vstack([middle[self.allows(middle)], self.inner])
        return options[np.argmin(np.sum(((options - middle) / np.ptp(options, axis=0)) ** 2, axis=1))]

    def candidates(self, random: np.random.Generator) -> Floats:
        """Corners and middles, where optimal runs lie, or what the limits allow of them; and some others."""
        low, high, _ = self.bounds
        if 3 ** len(low) <= TARGETS and not self.parts:
            places = np.indices([3] * len(low)).reshape(len(low), -1).T
        else:
            places = random.choice(3, (TARGETS, len(low)), p=[0.4, 0.2, 0.4])
        targets = low + (high - low) * places / 2
        if not self.allows(self.snapped(targets)).all():
            targets = np.resize(targets, (TARGETS, len(low)))
        reached = self._towards(random.choice(self.inner, len(targets)), targets)
        return np.unique(np.vstack([reached, random.choice(self.inner, INNER_POINTS)]), axis=0)

    def around(self, points: Floats, random: np.random.Generator) -> Floats:
        """These points with one setting changed, or one part traded for another, or a little of each."""
        (low, high, step), q = self.bounds, len(self.parts)
        axes = np.diag(step)
        moves = [*axes[q:], *-axes[q:]]
        moves += [
            (axes[i] / step[i] - axes[j] / step[j]) * step[[i, j]].max() for i, j in permutations(range(q), 2)
        ]
        sizes = [size for size in (1, 3, 9, 27, 81, 243) if size < ((high - low) / step).max()] or [1]
        starts = np.repeat(points, 4 * len(low) + 8, axis=0)
        targets = starts + random.choice(moves, len(starts)) * random.choice(sizes, (len(starts), 1))
        if self.where or self.accepts:  # a slanting limit is followed by no one setting
            targets[::2] += random.normal(0, 0.05, targets[::2].shape) * (high - low)
        return np.unique(self._towards(starts, targets), axis=0)

    def _towards(self, starts: Floats, targets: Floats) -> Floats:
        """As far from each start to its target as the limits allow."""
        reached, gone = starts, np.zeros((len(starts), 1))
        targets = self.snapped(targets)
        for halving in range(HALVINGS):
            further = np.minimum(gone + 0.5**halving, 1)
            tried = self.snapped(starts + further * (targets - starts))
            allowed = self.allows(tried)[:, None]
            reached, gone = np.where(allowed, tried, reached), np.where(allowed, further, gone)
            if gone.min() == 1:
                break
        return reached


def values_of(text: str, columns: Columns) -> Floats:
    return evaluate(text, columns.size, columns.numbers.__getitem__, columns.has_text)

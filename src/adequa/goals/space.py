"""The settings that a search may try, as points: each free number from 0 to 1, then each choice's index."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from adequa.expressions.syntax import columns_in
from adequa.families.forms import columns_read
from adequa.goals.blend import Blend
from adequa.goals.recipe import Recipe, with_derived
from adequa.goals.relations import Relations
from adequa.goals.responses import Modelled
from adequa.records.goals import Setting
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Space:
    recipe: Recipe
    responses: Sequence[Modelled]  # whose data bound it
    blend: Blend | None
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # the free numbers outside a blend
    choices: dict[str, Sequence[float | str]] = field(default_factory=dict)  # factors, and two-level numbers
    held: Setting = field(default_factory=dict)
    idle: list[str] = field(default_factory=list)  # held at a usual value, since they change nothing
    followers: dict[str, str] = field(default_factory=dict)  # as the last part of a fixed total follows
    companions: dict[str, str] = field(
        default_factory=dict
    )  # idle ones whose usual value depends on the rest
    _tested_ranges: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def shares(self) -> int:
        return len(self.blend.names) if self.blend else 0

    @property
    def ages(self) -> set[str]:
        return {name for response in self.responses for name in response.dataset.sampling.ages}

    @property
    def size(self) -> int:
        """How many coordinates of a point are free numbers."""
        return self.shares + len(self.ranges)

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        blended = list(zip(self.blend.low, self.blend.high, strict=True)) if self.blend else []
        low, high = np.array([*blended, *self.ranges.values()]).reshape(-1, 2).T
        return low, high

    @cached_property
    def varied(self) -> list[str]:
        """The numbers that are weighed out."""
        components = self.blend.components if self.blend else []
        return [*(name for name in components if self.span(name)), *self.ranges]

    def span(self, name: str) -> float:
        low, high = self.tested_range(name)
        return high - low

    def tested_range(self, name: str) -> tuple[float, float]:
        if name not in self._tested_ranges:
            self._tested_ranges[name] = _common_range(self.recipe.values(name, self.responses))
        return self._tested_ranges[name]

    def holding(self, setting: Mapping[str, float | str]) -> "Space":
        """With these free numbers, choices or idle columns fixed."""
        return replace(
            self,
            ranges={name: own for name, own in self.ranges.items() if name not in setting},
            choices={name: own for name, own in self.choices.items() if name not in setting},
            held={**self.held, **setting},
            companions={name: own for name, own in self.companions.items() if name not in setting},
            idle=[name for name in self.idle if name not in setting],
        )

    def can_hold(self, name: str) -> bool:
        return any(name in own for own in (self.ranges, self.choices, self.held, self.companions))

    def natural(self, points: Floats) -> Floats:
        """The shares and the free numbers in their own units."""
        (low, high), unit = self.ends, points[:, : self.size]
        return low * (1 - unit) + high * unit

    def columns(self, points: Floats) -> Columns:
        n, natural = len(points), self.natural(points)
        numbers = dict(zip(self.ranges, natural.T[self.shares :], strict=True))
        if self.blend:
            amounts = self.blend.amounts(natural[:, : self.shares])
            numbers |= dict(zip(self.blend.components, amounts.T, strict=True))
        labels = {}
        options = self.choices | {name: [value] for name, value in self.held.items()}
        places = [*points[:, self.size :].T.astype(np.int64), *[np.zeros(n, np.int64)] * len(self.held)]
        for (name, own), codes in zip(options.items(), places, strict=True):
            if name in self.recipe.labels:
                labels[name] = Labels(list(map(str, own)), codes)
            else:
                numbers[name] = np.array(own, float)[codes]
        return self.completed(Columns(n, numbers, labels))

    def completed(self, columns: Columns, decimals: Mapping[str, int] = {}) -> Columns:
        """With all that follows from the numbers that were chosen. `decimals` rounds the companions."""
        columns = with_derived(columns, self.companions)
        for name in self.companions:
            values = columns.numbers[name]
            columns.numbers[name] = np.clip(values.round(decimals.get(name, 15)), *self.tested_range(name))
        return with_derived(columns, self.followers | self.recipe.derived)

    def points_of(self, columns: Columns) -> Floats:
        """The nearest points to these rows. What they lack is taken at the middle, or the first choice."""
        (low, high), n = self.ends, columns.size
        natural = np.tile((low + high) / 2, (n, 1))
        if self.blend and set(self.blend.components) <= set(columns.numbers):
            amounts = np.array([columns.numbers[name] for name in self.blend.components]).T
            natural[:, : self.shares] = self.blend.shares(amounts)
        for index, name in enumerate(self.ranges, self.shares):
            natural[:, index] = columns.numbers.get(name, natural[:, index])
        unit = np.clip(np.nan_to_num((natural - low) / np.where(high > low, high - low, 1)), 0, 1).round(13)
        places = np.zeros((n, len(self.choices)))
        for index, (name, options) in enumerate(self.choices.items()):
            for place, option in enumerate(options):
                places[is_at(columns, {name: option}), index] = place
        return self.on_simplex(np.hstack([unit, places]))

    def on_simplex(self, points: Floats) -> Floats:
        if not self.blend:
            return points
        return np.hstack([self.blend.summing_to_one(points[:, : self.shares]), points[:, self.shares :]])


def is_at(columns: Columns, setting: Mapping[str, float | str]) -> Mask:
    """The rows that have these values, as far as they have the columns."""
    rows = np.ones(columns.size, bool)
    for name, value in setting.items():
        if name in columns.labels:
            rows &= columns.has_text(name, str(value))
        elif name in columns.numbers:
            rows &= np.isclose(columns.numbers[name], float(value), rtol=1e-11, atol=0)
    return rows


def space_for(recipe: Recipe, responses: Sequence[Modelled], names: Iterable[str] = ()) -> Space:
    """All that these responses' models read is free, and so are these further names."""
    blend = Blend.of(responses, recipe.numbers)
    read = recipe.inputs_of(
        name for own in responses for kind in columns_read(own.model.form) for name in kind
    )
    components = blend.components if blend else []
    others = [name for name in recipe.numbers if name not in read and name not in components]
    base, relations = (
        [name for name in recipe.numbers if name not in others],
        Relations(recipe.tested[responses[0]]),
    )
    followers = relations.exact(base, others)
    free = (
        read | recipe.inputs_of(names) | {name for text in followers.values() for name in columns_in(text)[0]}
    )
    space = Space(recipe, responses, blend, followers=followers)
    for name in recipe.numbers:
        if name in components or name in followers:
            continue
        values = recipe.values(name, responses)
        low, high = _common_range(values)
        pairs = [own for own in values if np.all((own == own.min()) | (own == own.max()))]
        if low >= high:
            space.held[name] = low
        elif name not in free:
            if not pairs and (usual := relations.usual(base, name)):
                space.companions[name] = usual
            else:
                space.held[name] = float(np.clip(np.quantile(values[0], 0.5, method="lower"), low, high))
            space.idle.append(name)
        elif pairs:
            space.choices[name] = [float(pairs[0].min()), float(pairs[0].max())]
        else:
            space.ranges[name] = low, high
    for name in recipe.labels:
        levels = recipe.levels(name, responses) or [""]
        if name in free and len(levels) > 1:
            space.choices[name] = levels
        else:
            space.held[name] = levels[0]
            space.idle.extend([name] * (len(levels) > 1))
    return space


def _common_range(values: list[Floats]) -> tuple[float, float]:
    return float(max(own.min() for own in values)), float(min(own.max() for own in values))

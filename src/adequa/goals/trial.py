"""What the models say of some settings, and how far those are within the data and the limits."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.expressions.syntax import columns_in, parse, quoted, text_comparison
from adequa.families.forms import coordinates
from adequa.goals.responses import Modelled
from adequa.goals.space import Space
from adequa.records.details import Predictions
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Mask
from adequa.study.goal_rules import Limit


@dataclass(frozen=True)
class Demand:
    """A limit, and the chance with which a new result must meet it."""

    limit: Limit
    assurance: float = 0.5
    caution: float = 0.0  # as `predict` takes it

    @classmethod
    def on(cls, name: str, sign: str, value: float, assurance: float = 0.5) -> "Demand":
        return cls(Limit(quoted(name), sign, repr(value).removesuffix(".0")), assurance)

    @property
    def is_about_levels(self) -> bool:
        return text_comparison(parse(self.limit.text)) is not None

    @property
    def is_equation(self) -> bool:
        return self.limit.sign == "==" and not self.is_about_levels


class Standing(NamedTuple):
    margin: Floats  # not negative where the demand is met; 0 where an equation is
    value: Floats  # of its left side, at the least favourable bound


class Trial:
    """Each answer is worked out when it is first asked for."""

    def __init__(self, space: Space, columns: Columns) -> None:
        self.space, self.columns = space, columns
        self.responses = {own.name: own for own in space.recipe.responses}
        self._fitted: dict[str, tuple[Floats, Floats]] = {}
        self._predictions: dict[tuple[str, float | None, float], Predictions] = {}

    @classmethod
    def at(cls, space: Space, points: Floats) -> "Trial":
        return cls(space, space.columns(np.atleast_2d(points)))

    def fitted(self, name: str) -> tuple[Floats, Floats]:
        """A response on the scale of its fit, and the leverage."""
        if name not in self._fitted:
            self._fitted[name] = self.responses[name].model.fitted(self.columns)
        return self._fitted[name]

    def value(self, name: str) -> Floats:
        """A response's prediction, or a column."""
        if name not in self.responses:
            return self.columns.numbers[name]
        return self.responses[name].model.spec.scale.back(self.fitted(name)[0])

    def predictions(self, name: str, assurance: float | None = None, caution: float = 0) -> Predictions:
        """As `predict` gives them, or with one-sided bounds."""
        if (name, assurance, caution) not in self._predictions:
            model = self.responses[name].model
            chosen = model.one_sided(assurance) if assurance else model
            self._predictions[name, assurance, caution] = chosen.predict(self.columns, caution=caution)
        return self._predictions[name, assurance, caution]

    def evaluate(self, text: str, instead: Mapping[str, Floats] = {}) -> Floats:
        def number(name: str) -> Floats:
            return instead[name] if name in instead else self.value(name)

        return evaluate(text, self.columns.size, number, self.columns.has_text)

    def doubt(self, name: str) -> Floats:
        """What rises with the width of a response's interval. That from control mixes is flat in places."""
        if self.responses[name].model.spread is None:
            return self.fitted(name)[1]
        found = self.predictions(name)
        return (found.high - found.low) / np.std(self.responses[name].dataset.fitted.response)

    def uncertain_in(self, demand: Demand) -> list[str]:
        """The responses whose bounds, and not their predictions, must meet a demand."""
        if demand.assurance == 0.5 or demand.is_equation:
            return []
        models = {
            name: self.responses[name].model
            for name in columns_in(demand.limit.text)[0]
            if name in self.responses
        }
        return [name for name, model in models.items() if model.spread or model.from_controls]

    def standing(self, demand: Demand) -> Standing:
        limit = demand.limit
        if demand.is_about_levels:
            return Standing(2 * self.evaluate(limit.text) - 1, np.full(self.columns.size, np.nan))
        names, sign = self.uncertain_in(demand), -1 if limit.sign[0] == "<" else 1
        bounds = [self.predictions(name, demand.assurance, demand.caution) for name in names]
        each = []
        for ends in product(*((own.low, own.high) for own in bounds)):
            left, right = (
                self.evaluate(side, dict(zip(names, ends, strict=True))) for side in (limit.left, limit.right)
            )
            each.append([sign * (left - right), left])
        margins, values = np.array(each).transpose(1, 0, 2)
        worst = margins.argmin(axis=0)[None]
        return Standing(*(np.take_along_axis(own, worst, 0)[0] for own in (margins, values)))

    def region(self) -> tuple[list[Floats], list[Floats]]:
        """What must not be negative, and what must be 0, for a point of the space to lie within the data."""
        space, margins, gaps = self.space, [], []
        for own in space.responses:
            margins.append(1 + 1e-9 - np.sqrt(self.fitted(own.name)[1] / own.model.region.most_leverage))
            for name, values in self._unbounded_coordinates(own):
                tested = own.model.region.ranges[name]
                place = (values - tested.low) / ((tested.high - tested.low) or abs(tested.low) or 1)
                if tested.low == tested.high or tested.ends_only:
                    gaps.append(place * (1 - place * (tested.low < tested.high)))
                else:
                    margins += [place, 1 - place]
            margins += self._conditions(own)
        for name in space.followers:
            low, high = space.tested_range(name)
            place = (self.columns.numbers[name] - low) / (high - low)
            margins += [place, 1 - place]
        return margins, gaps

    def is_flagged(self, response: Modelled) -> Mask:
        """As by `predict`."""
        model, (values, leverage) = response.model, self.fitted(response.name)
        outside = model.region.excludes(coordinates(model.form, model.spec, self.columns), leverage)
        for text in self.space.recipe.conditions(response):
            outside |= self.evaluate(text) == 0
        return outside | ~np.isfinite(model.spec.scale.back(values))

    def is_outside(self) -> Mask:
        return np.any([self.is_flagged(own) for own in self.space.responses], axis=0)

    def _unbounded_coordinates(self, response: Modelled) -> Iterator[tuple[str, Floats]]:
        """Those whose range the space's own ends do not keep."""
        model, space = response.model, self.space
        q = len(model.spec.components) * model.spec.is_mixture
        is_lead = bool(space.blend and response is space.blend.lead)
        # With several responses, what suits one's data may not suit another's.
        kept = [
            *space.ranges,
            *([*space.choices, *space.held, *space.companions] if len(space.responses) == 1 else []),
        ]
        wanted = [
            name
            for index, name in enumerate(model.region.ranges)
            if (not is_lead if index < q else name not in kept)
        ]
        found = coordinates(model.form, model.spec, self.columns) if wanted else {}
        return ((name, found[name]) for name in wanted if name in found)

    def _conditions(self, response: Modelled) -> Iterator[Floats]:
        for text in self.space.recipe.conditions(response):
            limit = Limit.of(parse(text))
            if limit and limit.sign[0] in "<>":
                size = np.abs(self.evaluate(limit.right))
                yield self.standing(Demand(limit)).margin / np.where(size > 0, size, 1) - 1e-7 * (
                    len(limit.sign) == 1
                )
            else:
                yield 2 * self.evaluate(text) - 1


def signed(name: str, sign: int) -> Callable[[Trial], Floats]:
    """A response or a column as a cost: with -1, its highest value costs least."""
    return lambda trial: sign * trial.value(name)

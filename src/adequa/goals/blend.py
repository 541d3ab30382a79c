"""A mixture's shares, turned into amounts on the scale that the user's own table has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from adequa.goals.responses import Modelled
from adequa.stats.arrays import Floats
from adequa.study.schema import ModelSpec

EXACT, TYPED = 1e-9, 0.02  # how far a fixed total may vary: not at all, or by the rounding of its parts


@dataclass(frozen=True)
class Blend:
    lead: Modelled | None  # whose model is written in these very shares
    components: list[str]
    names: list[str]  # of the shares
    vertices: Floats  # a column for each share
    is_pseudo: bool
    low: Floats
    high: Floats
    weights: Floats  # every mix times these is `level`: cement is 1, say, or the total is 100
    level: float
    is_fixed: bool  # the data keep to that, and do not just average it

    @classmethod
    def of(cls, responses: Sequence[Modelled], inputs: list[str]) -> "Blend | None":
        """The lattice that the mixes were planned on, or else the first mixture. The rest only limit it."""
        lattices = [(own, spec) for own in responses for spec in _lattices(own, inputs)]
        mixtures = [(own, own.model.spec) for own in responses if own.model.spec.is_mixture]
        if not (lattices or mixtures):
            return None
        response, spec = [*lattices, *mixtures][0]
        q, mixes = len(spec.components), _mixes(response, spec)
        vertices = np.array(spec.vertices, float).T if spec.vertices else np.eye(q)
        shares = _shares(vertices, mixes).clip(0, 1).round(12)
        options = list(_fixed_sums(mixes, vertices))
        spreads = [np.ptp(mixes @ own) / (abs(np.mean(mixes @ own)) or np.nan) for own in options]
        kept = [
            own
            for most in (EXACT, TYPED)
            for own, spread in zip(options, spreads, strict=True)
            if spread <= most
        ]
        weights = kept[0] if kept else np.ones(q)
        level = float(np.median(mixes @ weights))
        if kept and min(spreads) > EXACT and abs(float(f"{level:.2g}") - level) <= np.ptp(mixes @ weights):
            level = float(f"{level:.2g}")  # thirds that were typed as 33.3 are still thirds of 100
        return cls(
            response if spec == response.model.spec else None,
            spec.components,
            [f"X{index + 1}" for index in range(q)] if spec.vertices else spec.components,
            vertices,
            bool(spec.vertices),
            shares.min(axis=0) + 0.0,
            shares.max(axis=0),
            weights,
            level,
            bool(kept),
        )

    def amounts(self, shares: Floats) -> Floats:
        """A row for each mix."""
        return self.scaled(shares @ self.vertices.T)

    def scaled(self, real: Floats) -> Floats:
        return real * (self.level / (real @ self.weights))[:, None]

    def shares(self, amounts: Floats) -> Floats:
        return _shares(self.vertices, amounts)

    def summing_to_one(self, unit: Floats) -> Floats:
        """Moves points of the unit box, in which 0 and 1 are each share's ends, onto the simplex."""
        span, room = self.high - self.low, 1 - self.low.sum()
        taken = (unit @ span)[:, None]
        grown = np.minimum(unit * room / np.where(taken > 0, taken, 1), 1)
        lacking = (room - grown @ span) / np.maximum((1 - grown) @ span, 1e-300)
        return np.clip(grown + (1 - grown) * lacking[:, None], 0, 1)


def _lattices(response: Modelled, inputs: list[str]) -> Iterator[ModelSpec]:
    """The recommended model if it has vertices, and any other candidate whose vertices hold all the mixes."""
    if response.model.spec.vertices:
        yield response.model.spec
    for model in response.results.models.values():
        spec = model.spec
        if spec.vertices and model.formula and spec.components and set(spec.components) <= set(inputs):
            lowest = _shares(np.array(spec.vertices, float).T, _mixes(response, spec)).min()
            yield from [spec] * bool(lowest >= -TYPED)


def _mixes(response: Modelled, spec: ModelSpec) -> Floats:
    return np.array([response.dataset.fitted.columns.numbers[name] for name in spec.components]).T


def _shares(vertices: Floats, amounts: Floats) -> Floats:
    parts = np.linalg.solve(vertices, amounts.T).T
    return parts / parts.sum(axis=1, keepdims=True)


def _fixed_sums(mixes: Floats, vertices: Floats) -> Iterator[Floats]:
    """One part, the total, a sum that all vertices share, and any other that the mixes do."""
    q = mixes.shape[1]
    yield from (np.eye(q)[index] for index in np.flatnonzero(np.ptp(mixes, axis=0) == 0))
    yield np.ones(q)
    yield np.linalg.inv(vertices).sum(axis=0).round(12)
    if len(mixes) > q + 1:
        yield np.linalg.lstsq(mixes, np.ones(len(mixes)))[0].round(12)

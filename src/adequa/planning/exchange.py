"""Finds the runs with the lowest mean prediction variance over a region, by exchanging one at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from adequa.planning.region import Region
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Ints

RIDGE = 1e-5  # lets a search start from runs that do not yet carry the model
WORK, MOST_STARTS, FEWEST_STARTS = 4e9, 80, 4  # a count of steps and no clock, so that a seed repeats
REFINED, REFINEMENTS = 3, 12


class Terms:
    """A model's terms, orthonormal over a region: the mean variance is then the trace of (XᵀX)⁻¹."""

    def __init__(
        self,
        raw: Callable[[Columns], Floats],
        region: Region,
        made: Columns | None = None,
        weights: Callable[[Columns], Floats] = lambda columns: np.ones(columns.size),
    ) -> None:
        self.raw, self.region, self.weights = raw, region, weights
        sample = np.nan_to_num(raw(columns := region.columns(region.sample)), posinf=0, neginf=0)
        self.usual_weight = 1 / np.nanmean(1 / weights(columns))
        lengths = np.linalg.norm(sample, axis=0).clip(1e-300)
        _, singular, axes = np.linalg.svd(np.linalg.qr(sample / lengths, mode="r"))
        kept = singular > 1e-9 * singular[0]
        self.basis = axes[kept].T / singular[kept] / lengths[:, None] * len(sample) ** 0.5
        self.size = int(kept.sum())
        self.made = self.of(made) if made else np.empty((0, self.size))  # the runs that there are already

    def of(self, columns: Columns) -> Floats:
        rows = self.raw(columns) @ self.basis * np.sqrt(self.weights(columns) / self.usual_weight)[:, None]
        return np.nan_to_num(rows, posinf=0, neginf=0)  # a run where the model is undefined tells nothing

    def at(self, points: Floats) -> Floats:
        return self.of(self.region.columns(points))

    def inverse(self, rows: Floats, ridge: float = 0) -> Floats:
        return np.linalg.inv(self.made.T @ self.made + rows.T @ rows + ridge * np.eye(self.size))

    def rank(self, points: Floats) -> int:
        rows = np.vstack([self.made, self.at(points)])
        return int(np.linalg.matrix_rank(rows, rtol=1e-6)) if len(rows) else 0

    def mean_variance(self, points: Floats) -> float | None:
        """Over σ². None unless these runs, with those made, carry the model."""
        return float(np.trace(self.inverse(self.at(points)))) if self.rank(points) == self.size else None

    def leverage(self, points: Floats, runs: Floats) -> Floats:
        rows = self.at(points)
        return np.sum(rows @ self.inverse(self.at(runs)) * rows, axis=1)


def best_runs(models: Sequence[Terms], count: int, random: np.random.Generator, effort: float = 1) -> Floats:
    """Those that most lower the sum of these models' mean variances."""
    region = models[0].region
    pool = region.candidates(random)
    rows = [own.at(pool) for own in models]
    work = (count + 10) * count * len(pool) * sum(own.size + 30 for own in models)
    found: list[tuple[float, Ints]] = []
    for start in range(max(int(effort * min(WORK / work, MOST_STARTS)), FEWEST_STARTS)):
        chosen = random.integers(len(pool), size=count)
        if start % 2:  # the best so far with a third of its runs drawn anew
            chosen = np.where(random.random(count) < 1 / 3, chosen, min(found, key=lambda own: own[0])[1])
        found.append(_exchanged(models, rows, chosen))
    distinct = {round(value, 9): chosen for value, chosen in found}
    best = sorted(distinct)[: max(int(effort * REFINED), 1)]
    return min((_refined(models, pool[distinct[value]], random) for value in best), key=lambda own: own[0])[1]


def _refined(models: Sequence[Terms], runs: Floats, random: np.random.Generator) -> tuple[float, Floats]:
    """Coordinate exchange: the candidates are now the neighbours of the runs."""
    for _ in range(REFINEMENTS):
        pool = np.vstack([runs, models[0].region.around(random.permutation(runs)[:40], random)])
        value, chosen = _exchanged(models, [own.at(pool) for own in models], np.arange(len(runs)))
        runs = pool[chosen]
    return value, runs


def _exchanged(models: Sequence[Terms], rows: list[Floats], chosen: Ints) -> tuple[float, Ints]:
    """Swaps a run for a candidate, the best swap first, until none gains (Fedorov's exchange)."""
    best = np.inf, chosen
    while True:
        inverses = [own.inverse(pool[chosen], RIDGE) for own, pool in zip(models, rows, strict=True)]
        if (value := float(sum(map(np.trace, inverses)))) > best[0] * (1 - 1e-7):
            return best
        best, chosen = (value, chosen), chosen.copy()
        gains = sum(_gains(pool, chosen, inverse) for pool, inverse in zip(rows, inverses, strict=True))
        run, candidate = np.unravel_index(np.argmax(gains), np.shape(gains))
        chosen[run] = candidate


def _gains(pool: Floats, chosen: Ints, inverse: Floats) -> Floats:
    """How far the trace falls for each run and each candidate in its place, by Woodbury's identity."""
    solved = pool @ inverse
    variance, square = np.einsum("ij,ij->i", solved, pool), np.einsum("ij,ij->i", solved, solved)
    shared, rest = solved[chosen] @ pool.T, 1 - variance[chosen, None]
    fall = rest * square + 2 * shared * (solved[chosen] @ solved.T) - square[chosen, None] * (1 + variance)
    return fall / np.maximum(rest * (1 + variance) + shared**2, 1e-12)

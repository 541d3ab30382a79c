"""The candidates of a study that lists none. Which are tried follows from the design, never from a fit."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.families.forms import MOST_TERMS
from adequa.fitting.fitter import Fitter, starting_model
from adequa.fitting.records import Failure
from adequa.records.table import Dataset
from adequa.stats.arrays import Floats
from adequa.study.defaults import LOG_AGE, LOG_X, LOG_Y, NAMES, POLYNOMIALS, SHAPES
from adequa.study.schema import ModelSpec

AMPLE = 4  # separate mixes for each coefficient: with fewer, pruning a full quadratic is unsteady
MOST_SET_LEVELS = 12  # more values than this were measured, not set, and must span more to count
MOST_IN_A_VARIANT = 300  # terms: a larger quadratic is tried once, and grown on the other scales


def default_candidates(fitter: Fitter, dataset: Dataset) -> tuple[dict[str, ModelSpec], dict[str, Failure]]:
    """The candidates by name, and the polynomials that the data cannot carry."""
    design = _Design(fitter, dataset)
    specs, not_tried = {}, {}
    for name in design.names():
        spec = design.spec(name)
        if not (failure := design.failure(spec)):
            specs[name] = spec
        elif name in POLYNOMIALS and not spec.prune:
            not_tried[name] = failure
    # A model that the study names must appear, and so must one model, if only to say why it fails.
    for named in [fitter.study.primary, *fitter.study.detail] + ["linear"] * (not specs):
        if named and named not in specs:
            specs[named] = design.spec(named)
            not_tried.pop(named, None)
    return specs, not_tried


class _Design:
    def __init__(self, fitter: Fitter, dataset: Dataset) -> None:
        self.fitter, self.study, self.rows = fitter, fitter.study, dataset.fitted
        numbers = {name: self.rows.columns.numbers[name] for name in self.study.predictors}
        levels = {name: np.unique(values) for name, values in numbers.items() if values.min() > 0}
        levels = {name: own for name, own in levels.items() if len(own) > 2}
        ages = [name for name in levels if name in dataset.sampling.ages]
        spread = [
            name for name, own in levels.items() if name in ages or _is_spread_by_ratios(own, self.rows.n)
        ]
        self.logs = {"": [], LOG_AGE: ages, LOG_X: spread * (spread != ages)}
        self.dummies = sum(len(self.rows.columns.labels[name].present()) - 1 for name in self.study.factors)
        self.mixes = len(self.rows.groups.present()) if self.rows.groups else self.rows.n

    def names(self) -> Iterator[str]:
        yield from POLYNOMIALS
        y = self.rows.response
        scales = [x for x in (LOG_AGE, LOG_X) if self.logs[x]]
        # A polynomial in the age itself is wrong between the ages tested, so it gets no further variants.
        scales = scales if LOG_AGE in scales else ["", *scales]
        quadratic = self.size(SHAPES["quadratic"])
        is_large = quadratic - self.dummies > MOST_IN_A_VARIANT
        is_grown = self.study.predictors and (
            AMPLE * quadratic > self.mixes or self.failure(self.spec("quadratic"))
        )
        for response in ["", LOG_Y] if 0 < 2 * y.min() < y.max() else [""]:
            for x in scales:
                shapes = (
                    ["linear", *["quadratic", "quadratic-pruned"] * (not is_large)] if x or response else []
                )
                shapes += ["grown"] * bool(is_grown or (is_large and (x or response)))
                if self.dummies and self.study.predictors:
                    crossed = ("linear-by-factor", "quadratic-by-factor")
                    shapes += [shape for shape in crossed if self.size(SHAPES[shape]) <= MOST_IN_A_VARIANT]
                yield from (shape + x + response for shape in shapes)

    def spec(self, name: str) -> ModelSpec:
        shape, x, y = NAMES[name]
        if x and not self.logs[x]:
            raise InputError(
                f"there is no default model '{name}' for this table, since no predictor calls for that "
                "logarithm. List the model under `models`, or name another.",
                key="primary" if name == self.study.primary else "detail",
            )
        return replace(SHAPES[shape], log=self.logs[x] or None, transform="log" if y else None)

    def size(self, spec: ModelSpec) -> int:
        terms = spec.definition.size(spec, len(self.study.predictors))
        return terms * (1 + self.dummies) if spec.by_factor else terms + self.dummies

    def failure(self, spec: ModelSpec) -> Failure | None:
        """Why the data cannot carry the model that this candidate starts from."""
        first = starting_model(spec)
        if self.size(first) >= self.rows.n or self.size(spec) > MOST_TERMS:
            return Failure(first, "too_few_rows.default", {"p": self.size(first), "n": self.rows.n})
        outcome = self.fitter.fit(first)
        return outcome if isinstance(outcome, Failure) else None


def _is_spread_by_ratios(levels: Floats, n: int) -> bool:
    """As 1, 2, 4, 8 are: crowded at the low end, and even on a logarithmic scale."""
    if levels[-1] < (4 if len(levels) <= min(MOST_SET_LEVELS, n / 2) else 20) * levels[0]:
        return False
    plain, logged = (0.5 - (own.mean() - own[0]) / (own[-1] - own[0]) for own in (levels, np.log(levels)))
    return bool(plain > 0.05 and abs(logged) < plain / 2)

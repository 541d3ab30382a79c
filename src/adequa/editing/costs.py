"""What a significance level would cost a table. It follows from the design, never from a measured result."""

from collections.abc import Iterable
from typing import NamedTuple

from adequa.fitting.error_model import shared_groups
from adequa.records.table import Observations
from adequa.stats.power import beta
from adequa.study.columns import model_columns
from adequa.study.defaults import SHAPES
from adequa.study.schema import AlphaRule, ModelSpec, Study
from adequa.validation.significance import declared_r2


class Costs(NamedTuple):
    """The chance of a miss, for the smallest and the largest model that can be tested."""

    runs: int  # with a batch effect, the mixes: the cautious count
    r2: list[float]  # the true R² of a miss
    misses: dict[tuple[str, int], dict[float, list[float]]]  # by model and its size, by level, for each R²
    untestable: list[str]  # the models with a coefficient for each run, or more


def costs(study: Study, observations: Observations, levels: Iterable[float]) -> Costs:
    groups = shared_groups(observations)
    runs = observations.n if groups is None else int(groups.max()) + 1
    specs = study.models or {name: SHAPES[name] for name in ("linear", "quadratic")}
    sizes = {name: _coefficients(spec, study, observations) for name, spec in specs.items()}
    testable = sorted((name for name in sizes if 1 < sizes[name] < runs), key=sizes.__getitem__)
    ends = {sizes[name]: name for name in testable[-1:] + testable[:1]}
    r2 = sorted({AlphaRule("minimise").r2, declared_r2(study)})
    return Costs(
        runs,
        r2,
        {
            (name, p): {level: [beta(level, own, runs, p - 1, runs - p) for own in r2] for level in levels}
            for p, name in sorted(ends.items())
        },
        [name for name in study.models or ["linear"] if sizes[name] >= runs],
    )


def _coefficients(spec: ModelSpec, study: Study, observations: Observations) -> int:
    terms = spec.k + 1 if spec.k else spec.definition.size(spec, len(model_columns(spec, study)[0]))
    factors = study.factors if spec.definition.is_linear else []
    dummies = sum(len(observations.columns.labels[name].present()) - 1 for name in factors)
    return terms * (1 + dummies) if spec.by_factor else terms + dummies

"""The model's predictions along lines and over surfaces, for the report to draw."""

from itertools import combinations

import numpy as np

from adequa.expressions.syntax import columns_in
from adequa.families.forms import LinearForm, columns_read, coordinates
from adequa.prediction.model import FittedModel
from adequa.records.details import Picture, Surface, Trace
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats

STEPS = 61
MOST_TRACES = 9
MOST_SURFACES = 3


def picture(model: FittedModel, observed: Columns) -> Picture | None:
    """The curves or contours that show a model."""
    numbers = columns_read(model.form)[0]
    if model.spec.column or not numbers:
        return None
    needed, factors = model.needed_columns()
    levels = {name: observed.labels[name].present()[0] for name in factors}
    means = {name: _reference(model, name, observed.numbers[name]) for name in needed}
    if model.spec.is_mixture:
        return _mixture_picture(model, observed, means, levels)

    def trace(name: str) -> Trace:
        x = np.linspace(observed.numbers[name].min(), observed.numbers[name].max(), STEPS)
        return _trace(model, name, x, _grid({name: x}, means, levels))

    traces = sorted(map(trace, numbers), key=_effect, reverse=True)[:MOST_TRACES]

    def surface(first: Trace, second: Trace) -> Surface:
        grid = np.array([axis.ravel() for axis in np.meshgrid(first.x, second.x)])
        names = [first.column, second.column]
        values = model.predict(_grid(dict(zip(names, grid, strict=True)), means, levels))
        return Surface(names, False, grid, values, np.array([observed.numbers[name] for name in names]))

    in_order = {name: index for index, name in enumerate(observed.numbers)}
    surfaces = [
        surface(*sorted(pair, key=lambda own: in_order[own.column])) for pair in _pairs(model, traces)
    ]
    is_covered = {name for own in surfaces for name in own.columns} == set(numbers)
    held = {name: means[name] for name in numbers[:MOST_TRACES]} if len(numbers) > 2 else {}
    return Picture([] if is_covered else traces, surfaces, held, levels, mixture=False)


def _pairs(model: FittedModel, traces: list[Trace]) -> list[tuple[Trace, Trace]]:
    """The pairs that act together, strongest first. In a curved model without any, the strongest two."""
    pairs = sorted(combinations(traces, 2), key=lambda pair: -_effect(pair[0]) - _effect(pair[1]))
    form = model.form
    if len(traces) == 2 or not isinstance(form, LinearForm):
        return pairs if len(traces) == 2 else []
    products = [
        {name for v in own for name in columns_in(form.variables[v].expression)[0]} for own in form.monomials
    ]
    together = [pair for pair in pairs if any({pair[0].column, pair[1].column} <= own for own in products)]
    return together[:MOST_SURFACES] or pairs[: max(map(len, form.monomials)) > 1]


def _reference(model: FittedModel, name: str, values: Floats) -> float:
    """Where a column is held while another varies: at the tested value nearest to its mean."""
    tested = model.region.ranges.get(name)
    if tested and tested.ends_only:
        return tested.low
    levels = np.unique(values)
    return float(levels[np.abs(levels - values.mean()).argmin()])


def _effect(trace: Trace) -> float:
    return float(np.float32(np.ptp(np.nan_to_num(trace.predictions.predicted))))


def _grid(varied: dict[str, Floats], means: dict[str, float], levels: dict[str, str]) -> Columns:
    size = len(next(iter(varied.values())))
    numbers = {name: np.full(size, mean) for name, mean in means.items()} | varied
    return Columns(
        size, numbers, {name: Labels([level], np.zeros(size, np.int64)) for name, level in levels.items()}
    )


def _trace(model: FittedModel, name: str, x: Floats, columns: Columns) -> Trace:
    mean = model.predict(columns, of_mean=True)
    return Trace(name, x, model.predict(columns), mean.low, mean.high)


def _mixture_picture(
    model: FittedModel, observed: Columns, means: dict[str, float], levels: dict[str, str]
) -> Picture:
    spec, shares = model.spec, coordinates(model.form, model.spec, observed)
    names = list(shares)[: len(spec.components)]
    points, held = (
        np.array([shares[name] for name in names]),
        {name: means[name] for name in spec.process or [] if name in means},
    )

    def mixes(blends: Floats) -> Columns:
        real = np.array(spec.vertices).T @ blends if spec.vertices else blends
        return _grid(dict(zip(spec.components, real, strict=True)), means, levels)

    if len(names) == 3:
        # The smallest triangle that holds the data: real shares often fill only a corner of the simplex.
        floor = points.min(1, keepdims=True)
        lattice = np.array([(i, j, STEPS - 1 - i - j) for i in range(STEPS) for j in range(STEPS - i)]).T / (
            STEPS - 1
        )
        grid = floor + (1 - floor.sum()) * lattice
        return Picture(
            [], [Surface(names, True, grid, model.predict(mixes(grid)), points)], held, levels, mixture=True
        )
    centre, traces = points.mean(1), []
    for index, name in enumerate(names[: 1 if len(names) == 2 else MOST_TRACES]):
        # Cox's direction: one share changes, and the others keep their proportions.
        x = np.linspace(points[index].min(), points[index].max(), STEPS)
        blends = centre[:, None] * (1 - x) / (1 - centre[index])
        blends[index] = x
        traces.append(_trace(model, name, x, mixes(blends)))
    return Picture(traces, [], held, levels, mixture=True)

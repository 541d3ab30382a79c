"""The model's predictions along lines and over surfaces, for the report to draw."""

import numpy as np

from adequa.families.forms import LinearForm, columns_read, coordinates
from adequa.prediction.model import FittedModel
from adequa.records.details import Picture, Surface, Trace
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats

STEPS = 61
MOST_TRACES = 9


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
    surface = None
    if len(numbers) == 2 or (len(numbers) > 2 and _has_products(model)):
        first, second = sorted(traces[:2], key=lambda each: numbers.index(each.column))
        grid = np.array([axis.ravel() for axis in np.meshgrid(first.x, second.x)])
        names = [first.column, second.column]
        values = model.predict(_grid(dict(zip(names, grid, strict=True)), means, levels))
        surface = Surface(names, False, grid, values, np.array([observed.numbers[name] for name in names]))
    held = {name: means[name] for name in numbers[:MOST_TRACES]} if len(numbers) > 2 else {}
    return Picture([] if len(numbers) == 2 else traces, surface, held, levels, mixture=False)


def _reference(model: FittedModel, name: str, values: Floats) -> float:
    """Where a column is held while another varies: at its mean, unless nothing was tested there."""
    tested = model.region.ranges.get(name)
    return tested.low if tested and tested.ends_only else float(values.mean())


def _effect(trace: Trace) -> float:
    return float(np.float32(np.ptp(np.nan_to_num(trace.predictions.predicted))))


def _has_products(model: FittedModel) -> bool:
    form = model.form
    return isinstance(form, LinearForm) and any(len(monomial) > 1 for monomial in form.monomials)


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
            [], Surface(names, True, grid, model.predict(mixes(grid)), points), held, levels, mixture=True
        )
    centre, traces = points.mean(1), []
    for index, name in enumerate(names[: 1 if len(names) == 2 else MOST_TRACES]):
        # Cox's direction: one share changes, and the others keep their proportions.
        x = np.linspace(points[index].min(), points[index].max(), STEPS)
        blends = centre[:, None] * (1 - x) / (1 - centre[index])
        blends[index] = x
        traces.append(_trace(model, name, x, mixes(blends)))
    return Picture(traces, None, held, levels, mixture=True)

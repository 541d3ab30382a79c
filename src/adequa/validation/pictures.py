"""The model's predictions along lines and over surfaces, for the report to draw."""

import numpy as np

from adequa.fitting.forms import LinearForm, columns_read
from adequa.formatting import number
from adequa.records.details import Picture, Surface, Trace
from adequa.records.table import Columns, Labels
from adequa.stats.arrays import Floats
from adequa.validation.case import Case
from adequa.validation.prediction import coordinates, predictions

STEPS = 61
MOST_TRACES = 9


def picture(case: Case) -> Picture | None:
    numbers, labels = columns_read(case.fit.form)
    if case.is_given or not numbers:
        return None
    observed = case.observations.columns
    levels = {name: observed.labels[name].present()[0] for name in labels}
    held = [f"{name} = {level}" for name, level in levels.items()]
    if case.components:
        return _mixture_picture(case, levels, ", ".join(held))
    means = {name: float(observed.numbers[name].mean()) for name in numbers}

    def trace(name: str) -> Trace:
        x = np.linspace(observed.numbers[name].min(), observed.numbers[name].max(), STEPS)
        return _trace(case, name, x, _grid({name: x}, means, levels))

    traces = sorted(map(trace, numbers), key=_effect, reverse=True)[:MOST_TRACES]
    surface = None
    if len(numbers) == 2 or (len(numbers) > 2 and _has_products(case)):
        first, second = sorted(traces[:2], key=lambda each: numbers.index(each.column))
        grid = np.array([axis.ravel() for axis in np.meshgrid(first.x, second.x)])
        names = [first.column, second.column]
        values = predictions(case, _grid(dict(zip(names, grid, strict=True)), means, levels))
        surface = Surface(names, False, grid, values, np.array([observed.numbers[name] for name in names]))
    if len(numbers) > 2:
        held = [f"{name} = {number(mean)}" for name, mean in means.items()][:MOST_TRACES] + held
    return Picture([] if len(numbers) == 2 else traces, surface, ", ".join(held), mixture=False)


def _effect(trace: Trace) -> float:
    return float(np.float32(np.ptp(np.nan_to_num(trace.predictions.predicted))))


def _has_products(case: Case) -> bool:
    form = case.fit.form
    return isinstance(form, LinearForm) and any(len(monomial) > 1 for monomial in form.monomials)


def _grid(varied: dict[str, Floats], means: dict[str, float], levels: dict[str, str]) -> Columns:
    size = len(next(iter(varied.values())))
    numbers = {name: np.full(size, mean) for name, mean in means.items()} | varied
    return Columns(
        size, numbers, {name: Labels([level], np.zeros(size, np.int64)) for name, level in levels.items()}
    )


def _trace(case: Case, name: str, x: Floats, columns: Columns) -> Trace:
    mean = predictions(case, columns, of_mean=True)
    return Trace(name, x, predictions(case, columns), mean.low, mean.high)


def _mixture_picture(case: Case, levels: dict[str, str], held: str) -> Picture:
    spec, shares = case.fit.spec, coordinates(case, case.observations.columns)
    names, points = list(shares), np.array(list(shares.values()))

    def mixes(blends: Floats) -> Columns:
        real = np.array(spec.vertices).T @ blends if spec.vertices else blends
        return _grid(dict(zip(spec.predictors or [], real, strict=True)), {}, levels)

    if len(names) == 3:
        # The smallest triangle that holds the data: real shares often fill only a corner of the simplex.
        floor = points.min(1, keepdims=True)
        lattice = np.array([(i, j, STEPS - 1 - i - j) for i in range(STEPS) for j in range(STEPS - i)]).T / (
            STEPS - 1
        )
        grid = floor + (1 - floor.sum()) * lattice
        return Picture(
            [], Surface(names, True, grid, predictions(case, mixes(grid)), points), held, mixture=True
        )
    centre, traces = points.mean(1), []
    for index, name in enumerate(names[: 1 if len(names) == 2 else MOST_TRACES]):
        # Cox's direction: one share changes, and the others keep their proportions.
        x = np.linspace(points[index].min(), points[index].max(), STEPS)
        blends = centre[:, None] * (1 - x) / (1 - centre[index])
        blends[index] = x
        traces.append(_trace(case, name, x, mixes(blends)))
    return Picture(traces, None, held, mixture=True)

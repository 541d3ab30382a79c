"""Whether the limits of each predictor say all about where a model holds."""

import numpy as np

from adequa.families.forms import coordinates
from adequa.prediction.model import FittedModel
from adequa.records.table import Columns

TRIED = 2000
SEED = 0


def uncovered_setting(model: FittedModel, observed: Columns) -> dict[str, float | str] | None:
    """A setting within every limit that is still flagged as beyond the data, if one can be found."""
    random = np.random.default_rng(SEED)
    numbers = {}
    for name, values in observed.numbers.items():
        low, high = np.nanmin(values), np.nanmax(values)
        levels = np.array([low, high, float(f"{(low + high) / 2:.3g}")])
        numbers[name] = np.where(
            random.random(TRIED) < 0.5, random.choice(levels, TRIED), random.choice(values, TRIED)
        )
    if vertices := model.spec.vertices:
        # Blends in tenths, which make mixes that can be written down exactly.
        blends = random.multinomial(10, random.dirichlet(np.full(len(vertices), 0.5), TRIED)) / 10
        numbers |= dict(zip(model.spec.components, (blends @ np.array(vertices)).T, strict=True))
    labels = {
        name: own.take(random.integers(observed.size, size=TRIED)) for name, own in observed.labels.items()
    }
    tried = Columns(TRIED, numbers, labels)
    uncovered = model.predict(tried).extrapolated
    for name, values in coordinates(model.form, model.spec, tried).items():
        uncovered &= ~model.region.ranges[name].excludes(values)
    if not uncovered.any():
        return None
    at, (needed, factors) = int(uncovered.argmax()), model.needed_columns()
    setting: dict[str, float | str] = {name: float(numbers[name][at]) for name in numbers if name in needed}
    return setting | {name: labels[name].at(at) for name in factors}

"""Each mix against the plain one: as measured, by the model, and by the customary tests."""

import numpy as np

from adequa.prediction.model import FittedModel
from adequa.records.experiment import Comparison, Experiment
from adequa.records.table import Dataset
from adequa.stats.arrays import Ints, Mask
from adequa.validation.details.customary import dunnett, mix_and_age_anova
from adequa.validation.details.experiment import keys_of, ranks_by

MOST_CELLS_TESTED = 120  # the customary tests are for a table that can be printed


def against_baseline(found: Experiment, dataset: Dataset, model: FittedModel, alpha: float) -> Comparison:
    """`alpha` is the level of the customary tests."""
    marks = [own.baseline for own in (dataset.fitted, dataset.control) if own and own.baseline is not None]
    is_plain = np.bincount(found.cell_of, np.concatenate(marks)) > 0
    reference, mean = _references(found, is_plain), found.cells.mean
    plain = np.where(reference >= 0, mean[reference], np.nan)
    others = np.flatnonzero((reference >= 0) & ~is_plain)
    estimate, reach, t, p = np.full((4, len(mean)), np.nan)
    if len(others) and not model.spec.column:
        estimate[others], reach[others] = model.differences(
            found.settings.take(others), found.settings.take(reference[others])
        )
    is_small = len(mean) <= MOST_CELLS_TESTED
    cell_of_value = found.cell_of[found.owners]
    for cell in np.unique(reference[others]) if is_small else ():
        family = others[reference[others] == cell]
        samples = [found.values[cell_of_value == own] for own in (cell, *family)]
        t[family], p[family] = dunnett(samples[0], samples[1:])
    return Comparison(
        reference=reference,
        percent=100 * mean / np.where(plain, plain, np.nan),
        difference=mean - plain,
        model_difference=estimate,
        model_low=estimate - reach,
        model_high=estimate + reach,
        dunnett_t=t,
        dunnett_p=p,
        anova=mix_and_age_anova(found, alpha) if is_small else [],
        shares_batches=bool(found.batches.count.max() > 1 or dataset.fitted.groups),
    )


def _references(found: Experiment, is_plain: Mask) -> Ints:
    """The plain mix of the same age, and the same in all else in which plain mixes differ."""
    settings = found.settings
    conditions = [name for name in found.varied if len(np.unique(keys_of(settings, name)[is_plain])) > 1]
    alike = ranks_by(settings, [*conditions, *filter(None, [found.age])])
    plain_of = np.full(alike.max() + 1, -1)
    plain = np.flatnonzero(is_plain)[::-1]  # of a fitted and a control cell, the fitted one is written last
    plain_of[alike[plain]] = plain
    return plain_of[alike]

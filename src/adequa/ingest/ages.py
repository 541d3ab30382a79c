"""Finds the mixes of a table that has no column for them: rows that differ only in age are one mix."""

import numpy as np
from msgspec.structs import replace

from adequa.records.table import Labels, Observations
from adequa.stats.arrays import Floats, Ints, all_tied, row_ranks
from adequa.study.columns import follows_age, model_columns
from adequa.study.schema import Study


def grouped_by_mix(observations: Observations, study: Study, units: dict[str, str]) -> Observations:
    """With the inferred groups, unless the study settles the matter itself or no mix has two ages."""
    if study.group or study.replicates == "independent":
        return observations
    columns = observations.columns
    read = {
        name for spec in study.models.values() if not spec.column for name in model_columns(spec, study)[0]
    }
    settings: dict[str, Floats | Ints] = {
        name: own for name, own in columns.numbers.items() if name in read or name in study.predictors
    }
    settings |= {name: labels.codes for name, labels in columns.labels.items()}
    ages = [name for name in settings if follows_age(name, study, units)]
    if not ages:
        return observations
    mixes = row_ranks([own for name, own in settings.items() if name not in ages], all_tied(observations.n))
    count = int(mixes.max()) + 1
    # With one mix, the model is of that mix alone, and there is no other for it to hold for.
    if count == 1 or row_ranks([settings[name] for name in ages], mixes).max() < count:
        return observations
    names = np.strings.zfill(np.arange(1, count + 1).astype(str), len(str(count)))
    return replace(observations, groups=Labels(names.tolist(), mixes))

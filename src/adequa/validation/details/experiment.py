"""Sums up the measurements by batch, mix and age."""

import numpy as np

from adequa.records.experiment import Experiment, Summary
from adequa.records.table import Columns, Dataset, Observations
from adequa.stats.arrays import Floats, Ints, all_tied, row_ranks
from adequa.study.schema import Study

MOST_LEVELS = 5


def experiment(dataset: Dataset, study: Study) -> Experiment:
    """Without the comparison, which needs a model too."""
    parts = [own for own in (dataset.fitted, dataset.control) if own]
    columns = Columns.joined([own.columns for own in parts])
    given = {spec.column for spec in study.models.values()}
    varying = [
        name
        for name in [*columns.numbers, *columns.labels]
        if name not in given and np.any(keys_of(columns, name) != keys_of(columns, name)[0])
    ]
    ages = [name for name in varying if name in columns.numbers and name in dataset.sampling.aged]
    varied = [name for name in varying if name not in ages]
    is_control = np.arange(columns.size) >= dataset.fitted.n
    mixes = _as_they_appear(ranks_by(columns, varied))
    cell_of = row_ranks([*(columns.numbers[name] for name in ages), is_control], mixes)
    first = np.unique(cell_of, return_index=True)[1]
    values, owners = _specimens(parts)
    most_levels = min(MOST_LEVELS, (mixes.max() + 1) // 2)
    return Experiment(
        age=ages[0] if ages else None,
        varied=varied,
        values=values,
        owners=owners,
        batches=summary(values, owners),
        cell_of=cell_of,
        cells=summary(values, cell_of[owners]),
        settings=columns.take(first),
        mixes=mixes[first],
        is_control=is_control[first],
        level_means={
            name: summary(values, alike[owners]).mean[alike[first]]
            for name in varied
            if name in columns.numbers and len(np.unique(columns.numbers[name])) <= most_levels
            for alike in [ranks_by(columns, [name, *ages])]
        },
    )


def summary(values: Floats, sets: Ints) -> Summary:
    """`sets` numbers the set of each value, from 0 and without a gap."""
    count = np.bincount(sets)
    mean = np.bincount(sets, values) / count
    sd = np.sqrt(np.bincount(sets, (values - mean[sets]) ** 2) / np.where(count > 1, count - 1, np.nan))
    return Summary(count, mean, sd, 100 * sd / np.where(mean, np.abs(mean), np.nan))


def keys_of(columns: Columns, name: str) -> Floats | Ints:
    """Equal where a number column or a label column is."""
    return columns.numbers[name] if name in columns.numbers else columns.labels[name].codes


def ranks_by(columns: Columns, names: list[str]) -> Ints:
    """Equal for the rows that agree in these columns."""
    return row_ranks([keys_of(columns, name) for name in names], all_tied(columns.size))


def _as_they_appear(ranks: Ints) -> Ints:
    return np.argsort(np.argsort(np.unique(ranks, return_index=True)[1]))[ranks]


def _specimens(parts: list[Observations]) -> tuple[Floats, Ints]:
    values = [own.measured.values if own.measured else own.response for own in parts]
    owners = [own.measured.owners if own.measured else np.arange(own.n) for own in parts]
    return np.concatenate(values), np.concatenate([owners[0], *(own + parts[0].n for own in owners[1:])])

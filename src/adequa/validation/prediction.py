"""Predictions with intervals for any rows: new mixes, control mixes and the grids of the plots."""

import numpy as np

from adequa.errors import InputError, listing
from adequa.fitting.forms import LinearForm, columns_read
from adequa.records.details import Predictions
from adequa.records.table import Columns
from adequa.stats.arrays import Floats, Mask
from adequa.stats.distributions import t_critical
from adequa.stats.transforms import interval_back
from adequa.study.columns import folded
from adequa.validation.case import Case

SLACK = 1e-9  # a fitted row must not fall outside the data by rounding


@np.errstate(all="ignore")
def predictions(case: Case, columns: Columns, of_mean: bool = False) -> Predictions:
    """With a prediction interval, or `of_mean` a confidence interval, at 1 − diagnostic_alpha."""
    values, leverage = np.empty(columns.size), np.empty(columns.size)
    for rows, block_values, block in case.fit.form.blocks(columns, case.fit.coded):
        values[rows], leverage[rows] = block_values, np.sum((case.inverse.T @ block) ** 2, axis=0)
    values[~np.isfinite(values)] = np.nan
    for name in set(columns_read(case.fit.form)[1]) & set(case.study.factors):
        values[columns.has_text(name, "")] = np.nan
    spread = np.nan
    if not case.no_scatter:
        spread = t_critical(case.study.diagnostic_alpha / 2, case.df_residual) * case.variance**0.5
    low, high = interval_back(case.transform, values, spread * np.sqrt(leverage + (not of_mean)))
    outside = _beyond_ranges(case, columns) | (leverage > case.leverage.max() * (1 + 1e-6))
    return Predictions(case.transform.back(values), low, high, outside)


def refuse_unknown_levels(case: Case, columns: Columns) -> None:
    for name in (name for name in case.study.factors if name in columns_read(case.fit.form)[1]):
        known = case.observations.columns.labels[name].present()
        allowed = {"", *map(folded, known)}
        if unknown := [level for level in columns.labels[name].present() if folded(level) not in allowed]:
            raise InputError(
                f"column '{name}': the model was not fitted to "
                f"{listing([repr(level) for level in unknown])}, so it cannot predict that. It knows "
                f"{listing(known, 20)}."
            )


def coordinates(case: Case, columns: Columns) -> dict[str, Floats]:
    """What the data's range is measured in: a mixture's shares, or else the columns themselves."""
    form = case.fit.form
    if isinstance(form, LinearForm) and form.components:
        values = form.values(columns)
        return {form.variables[v].name: values[v] for v in range(form.components)}
    names = [*columns_read(form)[0], *(case.fit.spec.predictors or [])]
    return {name: columns.numbers[name] for name in names if name in columns.numbers}


def _beyond_ranges(case: Case, columns: Columns) -> Mask:
    outside = np.zeros(columns.size, bool)
    known = coordinates(case, case.observations.columns)
    for name, values in coordinates(case, columns).items():
        low, high = known[name].min(), known[name].max()
        outside |= (values < low - SLACK * (high - low)) | (values > high + SLACK * (high - low))
    return outside

"""Turns each validated fit into a model that predicts on its own."""

import numpy as np

from adequa.families.forms import columns_read, coordinates
from adequa.fitting.records import Fit, Fits
from adequa.prediction.model import FittedModel, FittedModels
from adequa.prediction.region import Range, Region
from adequa.records.results import Results
from adequa.records.table import Dataset
from adequa.stats.distributions import t_critical
from adequa.study.schema import Study
from adequa.validation.fit_under_test import FitUnderTest


def fitted_models(dataset: Dataset, fits: Fits, results: Results, study: Study) -> FittedModels:
    """`results` must be worded."""
    models = {
        name: fitted_model(name, FitUnderTest(fit, dataset.fitted, study), results)
        for name, fit in fits.candidates.items()
        if isinstance(fit, Fit)
    }
    failures = {name: own.reasons[0].text for name, own in results.models.items() if name not in models}
    return FittedModels(results.study, results.recommended, models, failures)


@np.errstate(all="ignore")
def fitted_model(name: str, tested: FitUnderTest, results: Results) -> FittedModel:
    reach = None
    if not tested.no_scatter:
        reach = t_critical(tested.study.diagnostic_alpha / 2, tested.df_residual) * tested.variance**0.5
    verdict = results.models[name].verdict
    return FittedModel(name, verdict, tested.spec, tested.form, tested.fit.coded, _region(tested), reach)


def _region(tested: FitUnderTest) -> Region:
    columns = tested.observations.columns
    known = coordinates(tested.form, tested.spec.predictors or [], columns)
    factors = [name for name in tested.study.factors if name in columns_read(tested.form)[1]]
    return Region(
        {name: Range(float(values.min()), float(values.max())) for name, values in known.items()},
        {name: columns.labels[name].present() for name in factors},
        tested.inverse,
        float(tested.leverage.max()),
    )

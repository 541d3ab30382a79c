"""Turns each validated fit into a model that predicts on its own."""

import numpy as np

from adequa.families.forms import columns_read, coordinates
from adequa.families.mixtures import rounding_slack
from adequa.fitting.error_model import declared_weights
from adequa.fitting.records import Fit, Fits
from adequa.prediction.intervals import ControlSpread, GrowingScatter, Spread, relative_sd
from adequa.prediction.model import FittedModel, FittedModels, Rival
from adequa.prediction.region import Range, Region
from adequa.records.results import Model, Results
from adequa.records.table import Dataset
from adequa.stats.arrays import row_blocks
from adequa.study.schema import Study
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.recommend import lacks_a_logarithm
from adequa.validation.uneven import Uneven

RIVAL_WITHIN = 1.5  # times the model's own cross-validated error
TYPED_DECIMALS = 3


def fitted_models(dataset: Dataset, fits: Fits, results: Results, study: Study) -> FittedModels:
    """`results` must be worded."""
    models = {
        name: fitted_model(name, FitUnderTest(fit, dataset.fitted, study), fits, results)
        for name, fit in fits.candidates.items()
        if isinstance(fit, Fit)
    }
    failures = {name: own.reasons[0].text for name, own in results.models.items() if name not in models}
    return FittedModels(results.study, results.recommended, models, failures)


def recommended_model(dataset: Dataset, fits: Fits, results: Results, study: Study) -> FittedModel | None:
    name = results.recommended or ""
    if not isinstance(fit := fits.candidates.get(name), Fit):
        return None
    return fitted_model(name, FitUnderTest(fit, dataset.fitted, study), fits, results)


@np.errstate(all="ignore")
def fitted_model(name: str, tested: FitUnderTest, fits: Fits, results: Results) -> FittedModel:
    model, is_classical = results.models[name], tested.study.intervals == "classical"
    tail, control = tested.study.diagnostic_alpha / 2, model.control
    spread = from_controls = None
    if control and control.rmse and (tested.no_scatter or tested.is_given) and not is_classical:
        from_controls = ControlSpread(tail, control.units or control.n, control.rmse, control.leverage or 0)
    elif not tested.no_scatter:
        spread = _spread(tested, model, tail, is_classical)
    rivals = [] if is_classical or spread is None else _rivals(tested, model, fits, results)
    return FittedModel(
        name,
        model.verdict,
        tested.spec,
        tested.form,
        tested.fit.coded,
        _region(tested),
        spread,
        rivals,
        from_controls,
    )


def _spread(tested: FitUnderTest, model: Model, tail: float, is_classical: bool) -> Spread:
    weights, unit, selection = tested.spec.weights, 1.0, 1.0
    if weights:
        unit = float(1 / np.mean(1 / declared_weights(weights, tested.observations.columns)))
    if model.cv_rmse and model.cv_rmse_fixed and not is_classical:
        selection = max(1.0, model.cv_rmse / model.cv_rmse_fixed)
    return Spread(
        tail=tail,
        variance=tested.variance,
        ratio=tested.errors.ratio,
        root=tested.inverse,
        residual_df=tested.df_residual,
        drift=tested.freedom.drift,
        vagueness=tested.freedom.vagueness,
        slopes=tested.slopes,
        weights=weights,
        weight_unit=unit,
        growing=None if is_classical else _growing(tested),
        selection=selection,
    )


def _growing(tested: FitUnderTest) -> GrowingScatter | None:
    if not (uneven := Uneven.of(tested)):
        return None
    power, basis = uneven.growth.power, tested.basis
    sizes, covariance = (
        relative_sd(tested.transform, tested.fit.fitted, uneven.floor, power),
        np.zeros((basis.shape[1],) * 2),
    )
    for rows in row_blocks(*basis.shape):
        scaled = basis[rows] * sizes[rows, None]
        covariance += scaled.T @ scaled
    return GrowingScatter(power, uneven.floor, uneven.growth.variance, covariance)


def _rivals(tested: FitUnderTest, model: Model, fits: Fits, results: Results) -> list[Rival]:
    """The candidates that these data can hardly tell from this one, itself among them."""
    rivals = []
    for name, other in results.models.items():
        fit = fits.candidates[name]
        is_close = model.cv_rmse and other.cv_rmse and other.cv_rmse < RIVAL_WITHIN * model.cv_rmse
        if isinstance(fit, Fit) and is_close and not lacks_a_logarithm(other, model.spec.log or []):
            gaps = tested.transform.forward(fit.spec.scale.back(fit.fitted)) - tested.fit.fitted
            usual = float(np.mean(gaps[np.isfinite(gaps)] ** 2))
            rivals.append(Rival(fit.spec, fit.form, fit.coded, usual))
    return rivals


def _region(tested: FitUnderTest) -> Region:
    spec, columns = tested.spec, tested.observations.columns
    slack = rounding_slack(spec.vertices, TYPED_DECIMALS) if spec.vertices else np.empty(0)
    ranges = {}
    for index, (name, values) in enumerate(coordinates(tested.form, spec, columns).items()):
        low, high = float(values.min()), float(values.max())
        ends_only = index >= tested.components and bool(np.all((values == low) | (values == high)))
        ranges[name] = Range(low, high, ends_only, float(slack[index]) if index < len(slack) else 0.0)
    factors = [name for name in tested.study.factors if name in columns_read(tested.form)[1]]
    levels = {name: columns.labels[name].present() for name in factors}
    return Region(ranges, levels, tested.plain_inverse, float(tested.plain_leverage.max()))

"""Computes the row tables and curves of the models that the report prints in full."""

import numpy as np
from msgspec.structs import replace

from adequa.fitting.records import Fit, Fits
from adequa.prediction.model import FittedModel
from adequa.records.details import ControlTable, Curve, Deviations, ModelDetail, RowTable
from adequa.records.experiment import Experiment
from adequa.records.results import Model, Results
from adequa.records.table import Dataset, Observations
from adequa.stats.arrays import Floats, finite
from adequa.stats.distributions import f_critical, log_f_density, normal_quantiles
from adequa.study.schema import Study
from adequa.validation.checks.influence import COOK_LIMIT
from adequa.validation.details import mixtures
from adequa.validation.details.baseline import against_baseline
from adequa.validation.details.coded import coded
from adequa.validation.details.experiment import experiment
from adequa.validation.details.pictures import picture
from adequa.validation.details.reach import uncovered_setting
from adequa.validation.equation import rounded
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.fitted_models import fitted_model
from adequa.validation.model import power_profile
from adequa.validation.significance import LADDER, beta


@np.errstate(all="ignore")
def model_details(dataset: Dataset, fits: Fits, results: Results, study: Study) -> dict[str, ModelDetail]:
    return {
        name: _detail(name, FitUnderTest(fit, dataset.fitted, study), fits, results, dataset)
        for name in results.selection.in_full
        if isinstance(fit := fits.candidates[name], Fit)
    }


def _detail(name: str, tested: FitUnderTest, fits: Fits, results: Results, dataset: Dataset) -> ModelDetail:
    model, fitted = results.models[name], fitted_model(name, tested, fits, results)
    has_f = model.tests["overall_f"].statistic is not None
    control = dataset.control
    shares = mixtures.shares(tested, control) if tested.components else None
    return ModelDetail(
        rows=_rows(tested, model),
        control=_control(fitted, control) if control else None,
        picture=picture(fitted, tested.observations.columns),
        f_density=_f_density(model) if has_f else None,
        beta_by_alpha=_beta_by_alpha(tested, model) if has_f else None,
        shares=shares,
        box_cox=Curve(profile.powers, profile.deviance) if (profile := power_profile(tested)) else None,
        digits=rounded(tested)[0],
        coded=coded(tested),
        lattice=mixtures.lattice(tested, shares.fitted) if shares else None,
        uncovered=None if tested.is_given else uncovered_setting(fitted, dataset.fitted.columns),
        experiment=_experiment(dataset, fitted, tested.study) if name == results.selection.lead else None,
    )


def _experiment(dataset: Dataset, fitted: FittedModel, study: Study) -> Experiment:
    found = experiment(dataset, study)
    if not study.baseline or dataset.fitted.group_kind.is_pooled:
        return found
    return replace(found, comparison=against_baseline(found, dataset, fitted, study.term_level))


def _rows(tested: FitUnderTest, model: Model) -> RowTable:
    has_influence = not (tested.no_scatter or tested.is_given)
    studentised = tested.influence.studentised if has_influence and tested.df_residual > 1 else None
    flagged = np.zeros(tested.n, bool)
    if has_influence:
        flagged = ~(tested.influence.cook < COOK_LIMIT)
    if studentised is not None and (critical := model.tests["outlier"].critical):
        flagged |= np.abs(studentised) > critical
    return RowTable(
        total=float(tested.y.sum()),
        mean=float(tested.y.mean()),
        measured=tested.y,
        fitted=tested.fit.fitted,
        residuals=tested.fit.residuals,
        deviations=tested.y - tested.y.mean(),
        whitened=tested.residuals,
        predicted=tested.transform.back(tested.fit.fitted),
        leverage=None if tested.is_given else tested.influence.leverage,
        studentised=studentised,
        cook=tested.influence.cook if has_influence else None,
        flagged=flagged,
        normal_quantiles=normal_quantiles(tested.n),
    )


def _control(fitted: FittedModel, control: Observations) -> ControlTable:
    found = fitted.predict(control.columns)
    difference = control.response - found.predicted
    deviations = [_deviations(own) for own in (difference, control.response, found.predicted)]
    return ControlTable(found, difference, 100 * difference / control.response, deviations)


def _deviations(values: Floats) -> Deviations:
    each = values - values.mean()
    return Deviations(float(values.mean()), each, float(each @ each), finite(each @ each / (len(each) - 1)))


def _f_density(model: Model) -> Curve:
    df1, df2 = int(model.tests["overall_f"].df[0]), model.tests["overall_f"].df[1]
    observed = model.tests["overall_f"].statistic or 0.0
    low, high = f_critical(0.99, df1, df2), f_critical(min(model.alpha or 1, LADDER[-1]), df1, df2)
    body = np.append(np.geomspace(low, high, 200), model.tests["overall_f"].critical or high)
    f = np.union1d(body, np.geomspace(min(low, max(observed / 1.5, low / 100)), 2 * max(high, observed), 100))
    return Curve(f, log_f_density(f, df1, df2))


def _beta_by_alpha(tested: FitUnderTest, model: Model) -> Curve:
    alphas = np.geomspace(min(LADDER[-1], model.alpha or 1) / 2, 0.5, 80)
    return Curve(alphas, np.array([beta(tested, model.tests["overall_f"].df, alpha) for alpha in alphas]))

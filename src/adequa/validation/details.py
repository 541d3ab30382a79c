"""Computes the row tables and curves of the models that the report prints in full."""

import numpy as np

from adequa.fitting.records import Fit, Fits
from adequa.records.details import ControlTable, Curve, ModelDetail, RowTable, Shares
from adequa.records.results import Model, Results
from adequa.records.table import Dataset, Observations
from adequa.stats.arrays import Floats
from adequa.stats.distributions import f_critical, log_f_density, normal_quantiles
from adequa.study.schema import Study
from adequa.validation.case import Case
from adequa.validation.checks.influence import COOK_LIMIT
from adequa.validation.pictures import picture
from adequa.validation.prediction import coordinates, predictions
from adequa.validation.significance import LADDER, beta


@np.errstate(all="ignore")
def model_details(dataset: Dataset, fits: Fits, results: Results, study: Study) -> dict[str, ModelDetail]:
    return {
        name: _detail(Case(fit, dataset.fitted, study), results.models[name], dataset.control)
        for name in results.selection.in_full
        if isinstance(fit := fits.candidates[name], Fit)
    }


def _detail(case: Case, model: Model, control: Observations | None) -> ModelDetail:
    has_f = model.tests["overall_f"].statistic is not None
    return ModelDetail(
        rows=_rows(case, model),
        control=_control(case, control) if control else None,
        picture=picture(case),
        f_density=_f_density(case, model) if has_f else None,
        beta_by_alpha=_beta_by_alpha(case, model) if has_f else None,
        shares=_shares(case, control) if case.components else None,
    )


def _rows(case: Case, model: Model) -> RowTable:
    has_influence = not (case.no_scatter or case.is_given)
    studentised = case.studentised if has_influence and case.df_residual > 1 else None
    flagged = np.zeros(case.n, bool)
    if has_influence:
        flagged = ~(case.cook < COOK_LIMIT)
    if studentised is not None and (critical := model.tests["outlier"].critical):
        flagged |= np.abs(studentised) > critical
    return RowTable(
        total=float(case.y.sum()),
        mean=float(case.y.mean()),
        measured=case.y,
        fitted=case.fit.fitted,
        residuals=case.fit.residuals,
        deviations=case.y - case.y.mean(),
        predicted=case.transform.back(case.fit.fitted),
        leverage=None if case.is_given else case.leverage,
        studentised=studentised,
        cook=case.cook if has_influence else None,
        flagged=flagged,
        normal_quantiles=normal_quantiles(case.n),
    )


def _control(case: Case, control: Observations) -> ControlTable:
    found = predictions(case, control.columns)
    difference = control.response - found.predicted
    return ControlTable(found, difference, 100 * difference / control.response)


def _f_density(case: Case, model: Model) -> Curve:
    df1, df2 = case.df_model, case.df_residual
    observed = model.tests["overall_f"].statistic or 0.0
    low, high = f_critical(0.99, df1, df2), f_critical(min(model.alpha or 1, LADDER[-1]), df1, df2)
    body = np.append(np.geomspace(low, high, 200), model.tests["overall_f"].critical or high)
    f = np.union1d(body, np.geomspace(min(low, max(observed / 1.5, low / 100)), 2 * max(high, observed), 100))
    return Curve(f, log_f_density(f, df1, df2))


def _beta_by_alpha(case: Case, model: Model) -> Curve:
    alphas = np.geomspace(min(LADDER[-1], model.alpha or 1) / 2, 0.5, 80)
    return Curve(alphas, np.array([beta(case, alpha) for alpha in alphas]))


def _shares(case: Case, control: Observations | None) -> Shares:
    def table(rows: Observations) -> Floats:
        return np.array(list(coordinates(case, rows.columns).values()))

    return Shares(
        case.fit.form.names[: case.components], table(case.observations), table(control) if control else None
    )

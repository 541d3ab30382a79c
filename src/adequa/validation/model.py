"""Gathers all the evidence on one candidate, and has it judged."""

import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from adequa.fitting.candidates import Fitter
from adequa.fitting.records import Fit
from adequa.records.results import LackOfFit, Model, Pruning, PruningStep, Refit
from adequa.records.table import Columns, Labels, Observations
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical
from adequa.study.schema import AlphaRule
from adequa.validation.case import Case, finite
from adequa.validation.checks import overall, run_checks
from adequa.validation.claims import audit_claims
from adequa.validation.coefficients import coefficients, factor_tests
from adequa.validation.control import control_evidence
from adequa.validation.equation import equation, formula
from adequa.validation.notes import notes
from adequa.validation.significance import chosen_alpha, significance
from adequa.validation.verdict import Standard, judge


def validate_model(
    case: Case, unpruned: Case, held_out: Floats | None, control: Observations | None, ser_limit: float | None
) -> Model:
    study, alpha = case.study, chosen_alpha(unpruned)
    f = overall.overall_f(case, alpha)
    tests = {"overall_f": f, "multiple_r": overall.multiple_r(case, f), **run_checks(case)}
    written, (claims, claims_findings) = formula(case), audit_claims(case, f)
    model = Model(
        spec=case.fit.spec,
        verdict="untestable",
        reasons=[],
        equation=equation(case, written.printed),
        formula=written,
        terms=case.fit.form.names,
        coefficients=coefficients(case),
        df_model=case.df_model,
        df_residual=case.df_residual,
        alpha=alpha,
        significance=significance(case, alpha, f),
        tests=tests,
        factor_tests=factor_tests(case),
        lack_of_fit=_lack_of_fit(case) if tests["lack_of_fit"].p is not None else None,
        pruning=_pruning(case, unpruned, alpha) if case.fit.spec.prune else None,
        control=control_evidence(case, control, alpha) if control else None,
        refit=_refit(case, control, alpha) if control and case.no_scatter and not case.is_given else None,
        claims=claims,
        claims_findings=claims_findings,
        notes=list(notes(case, unpruned, control, held_out is not None)),
        **_measures(case, held_out),
    )
    return _judged(model, Standard(alpha, study.term_level, study.criteria, ser_limit), case)


def _measures(case: Case, held_out: Floats | None) -> dict[str, Any]:
    n, df, response = case.n, case.df_residual or math.nan, case.observations.response
    ss_regression, r2 = case.ss_total - case.ss_residual, 1 - case.ss_residual / case.ss_about_mean
    press = math.nan if case.is_given else float(case.deleted_residuals @ case.deleted_residuals)
    ss_response = case.ss_residual
    if case.fit.spec.transform and case.ss_residual:
        ss_response = float(np.sum((response - case.transform.back(case.fit.fitted)) ** 2))
    measures = {
        "ss_regression": ss_regression,
        "ss_residual": case.ss_residual,
        "ss_total": case.ss_total,
        "ss_about_mean": case.ss_about_mean,
        "ms_regression": ss_regression / case.df_model if case.df_model else None,
        "ms_residual": case.variance,
        "ms_total": case.ss_total / (n - case.fit.spec.intercept),
        "r2": r2,
        "r2_adjusted": 1 - (1 - r2) * (n - 1) / df,
        "r2_uncentred": None if case.fit.spec.intercept else 1 - case.ss_residual / case.ss_total,
        "multiple_r": math.sqrt(max(r2, 0)) if r2 > -1e-12 else None,
        "ser": math.sqrt(case.variance),
        "ser_response": math.sqrt(ss_response / df),
        "press": press,
        "r2_predicted": 1 - press / case.ss_about_mean,
        "aicc": _aicc(case),
        "max_leverage": None if case.is_given else case.leverage.max(),
        "t_critical": None if case.no_scatter else t_critical(case.study.term_level / 2, case.df_residual),
    }
    if case.trials:
        measures["ss_trials"] = case.trials[0] * case.trials[1]
        measures["sd_trials"] = math.sqrt(case.trials[0])
        measures["t_critical_trials"] = t_critical(case.study.term_level / 2, case.trials[1])
    if held_out is not None:
        measures["r2_cv"] = 1 - np.sum((case.y - held_out) ** 2) / case.ss_about_mean
        measures["cv_rmse"] = math.sqrt(np.mean((response - case.transform.back(held_out)) ** 2))
    return {name: finite(value) for name, value in measures.items()}


def _aicc(case: Case) -> float | None:
    n, count = case.n, case.fit.p + 1
    if case.no_scatter or n <= count + 1:
        return None
    jacobian = float(case.transform.log_slope(case.observations.response).sum())
    return (
        n * (math.log(2 * math.pi * case.ss_residual / n) + 1)
        - 2 * jacobian
        + 2 * count * n / (n - count - 1)
    )


def _lack_of_fit(case: Case) -> LackOfFit:
    ss_pure, df_pure = case.pure_error
    ss_lack = max(case.ss_residual - ss_pure, 0.0)
    return LackOfFit(ss_lack, ss_pure, ss_lack / (case.df_residual - df_pure), ss_pure / df_pure)


def _pruning(case: Case, unpruned: Case, alpha: float) -> Pruning:
    steps = [
        PruningStep(
            step.term,
            step.p,
            1 - step.ss_residual / case.ss_about_mean,
            math.sqrt(step.ss_residual / step.df_residual),
        )
        for step in case.fit.dropped
    ]
    return Pruning(steps, overall.overall_f(unpruned, alpha))


def _refit(case: Case, control: Observations, alpha: float) -> Refit | None:
    both = _joined(case.observations, control)
    fit = Fitter(case.study, both).fit(case.fit.spec)
    if not isinstance(fit, Fit):
        return None
    refit = Case(fit, both, case.study)
    measures = _measures(refit, None)
    printed = formula(refit).printed
    return Refit(
        both.n,
        printed,
        measures["r2"],
        measures["r2_adjusted"],
        measures["ser"],
        overall.overall_f(refit, alpha),
    )


def _joined(first: Observations, second: Observations) -> Observations:
    one, other = first.columns, second.columns
    columns = Columns(
        one.size + other.size,
        {name: np.append(values, other.numbers[name]) for name, values in one.numbers.items()},
        {name: Labels.of(labels.texts() + other.labels[name].texts()) for name, labels in one.labels.items()},
    )
    response, rows = np.append(first.response, second.response), np.append(first.rows, second.rows)
    return Observations(response, columns, rows, None, None, np.arange(columns.size))


def _judged(model: Model, standard: Standard, case: Case) -> Model:
    assert model.significance
    # Had a rung been declared as `alpha`, the terms would have followed it too.
    terms_follow = case.study.term_alpha is None and not isinstance(case.study.alpha, AlphaRule)
    ladder = {}
    for level, rung in model.significance.ladder.items():
        term_alpha = float(level) if terms_follow else standard.term_alpha
        at_rung = Standard(float(level), term_alpha, standard.criteria, standard.ser_limit)
        ladder[level] = replace(rung, verdict=judge(model, at_rung).verdict)
    found = judge(model, standard)
    return replace(
        model,
        adequacy=found.adequacy,
        verdict=found.verdict,
        checklist=found.checklist,
        reasons=found.reasons,
        significance=replace(model.significance, ladder=ladder),
    )

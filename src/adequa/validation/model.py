"""Gathers all the evidence on one candidate, and has it judged."""

import dataclasses
import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from adequa.fitting.candidates import Fitter
from adequa.fitting.records import Fit
from adequa.records.results import LackOfFit, Model, Pruning, PruningStep, Reason, Refit
from adequa.records.table import Columns, Labels, Observations
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical
from adequa.study.schema import AlphaRule, Study
from adequa.validation.checks import overall, run_checks
from adequa.validation.claims import audit_claims
from adequa.validation.coefficients import coefficients, factor_tests, term_tests
from adequa.validation.control import control_evidence
from adequa.validation.equation import equation, formula
from adequa.validation.fit_under_test import FitUnderTest, finite
from adequa.validation.notes import notes
from adequa.validation.significance import chosen_alpha, significance
from adequa.validation.verdict import Evidence, judge


def validate_model(
    tested: FitUnderTest,
    unpruned: FitUnderTest,
    held_out: Floats | None,
    control: Observations | None,
    ser_limit: float | None,
) -> Model:
    study, alpha = tested.study, chosen_alpha(unpruned)
    f = overall.overall_f(tested, alpha)
    tests = {"overall_f": f, "multiple_r": overall.multiple_r(tested, f), **run_checks(tested)}
    written, (claims, claims_findings) = formula(tested), audit_claims(tested, f)
    model = Model(
        spec=tested.spec,
        verdict="untestable",
        reasons=[],
        equation=equation(tested, written.printed),
        formula=written,
        terms=tested.form.names,
        coefficients=coefficients(tested),
        df_model=tested.df_model,
        df_residual=tested.df_residual,
        alpha=alpha,
        significance=significance(tested, alpha, f),
        tests=tests,
        factor_tests=factor_tests(tested),
        lack_of_fit=_lack_of_fit(tested) if tests["lack_of_fit"].p is not None else None,
        pruning=_pruning(tested, unpruned, alpha) if tested.spec.prune else None,
        control=control_evidence(tested, control, alpha) if control else None,
        refit=_refit(tested, control, alpha)
        if control and tested.no_scatter and not tested.is_given
        else None,
        claims=claims,
        claims_findings=claims_findings,
        notes=[Reason(note.topic, note) for note in notes(tested, unpruned, control, held_out is not None)],
        **_measures(tested, held_out),
    )
    evidence = Evidence(model, term_tests(model), alpha, study.term_level, study.criteria, ser_limit)
    return _judged(evidence, study)


def _measures(tested: FitUnderTest, held_out: Floats | None) -> dict[str, Any]:
    n, df, response = tested.n, tested.df_residual or math.nan, tested.observations.response
    ss_regression, r2 = tested.ss_total - tested.ss_residual, 1 - tested.ss_residual / tested.ss_about_mean
    press = math.nan if tested.is_given else float(tested.deleted_residuals @ tested.deleted_residuals)
    ss_response = tested.ss_residual
    if tested.spec.transform and tested.ss_residual:
        ss_response = float(np.sum((response - tested.transform.back(tested.fit.fitted)) ** 2))
    measures = {
        "ss_regression": ss_regression,
        "ss_residual": tested.ss_residual,
        "ss_total": tested.ss_total,
        "ss_about_mean": tested.ss_about_mean,
        "ms_regression": ss_regression / tested.df_model if tested.df_model else None,
        "ms_residual": tested.variance,
        "ms_total": tested.ss_total / (n - tested.spec.intercept),
        "r2": r2,
        "r2_adjusted": 1 - (1 - r2) * (n - 1) / df,
        "r2_uncentred": None if tested.spec.intercept else 1 - tested.ss_residual / tested.ss_total,
        "multiple_r": math.sqrt(max(r2, 0)) if r2 > -1e-12 else None,
        "ser": math.sqrt(tested.variance),
        "ser_response": math.sqrt(ss_response / df),
        "press": press,
        "r2_predicted": 1 - press / tested.ss_about_mean,
        "aicc": _aicc(tested),
        "max_leverage": None if tested.is_given else tested.leverage.max(),
        "t_critical": None
        if tested.no_scatter
        else t_critical(tested.study.term_level / 2, tested.df_residual),
    }
    if tested.trials:
        measures["ss_trials"] = tested.trials[0] * tested.trials[1]
        measures["sd_trials"] = math.sqrt(tested.trials[0])
        measures["t_critical_trials"] = t_critical(tested.study.term_level / 2, tested.trials[1])
    if held_out is not None:
        measures["r2_cv"] = 1 - np.sum((tested.y - held_out) ** 2) / tested.ss_about_mean
        measures["cv_rmse"] = math.sqrt(np.mean((response - tested.transform.back(held_out)) ** 2))
    return {name: finite(value) for name, value in measures.items()}


def _aicc(tested: FitUnderTest) -> float | None:
    n, count = tested.n, tested.fit.p + 1
    if tested.no_scatter or n <= count + 1:
        return None
    jacobian = float(np.log(tested.transform.slope_at(tested.observations.response)).sum())
    return (
        n * (math.log(2 * math.pi * tested.ss_residual / n) + 1)
        - 2 * jacobian
        + 2 * count * n / (n - count - 1)
    )


def _lack_of_fit(tested: FitUnderTest) -> LackOfFit:
    ss_pure, df_pure = tested.pure_error
    ss_lack = max(tested.ss_residual - ss_pure, 0.0)
    return LackOfFit(ss_lack, ss_pure, ss_lack / (tested.df_residual - df_pure), ss_pure / df_pure)


def _pruning(tested: FitUnderTest, unpruned: FitUnderTest, alpha: float) -> Pruning:
    steps = [
        PruningStep(
            step.term,
            step.p,
            1 - step.ss_residual / tested.ss_about_mean,
            math.sqrt(step.ss_residual / step.df_residual),
        )
        for step in tested.fit.dropped
    ]
    return Pruning(steps, overall.overall_f(unpruned, alpha))


def _refit(tested: FitUnderTest, control: Observations, alpha: float) -> Refit | None:
    both = _joined(tested.observations, control)
    fit = Fitter(tested.study, both).fit(tested.spec)
    if not isinstance(fit, Fit):
        return None
    refit = FitUnderTest(fit, both, tested.study)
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


def _judged(evidence: Evidence, study: Study) -> Model:
    model = evidence.model
    assert model.significance
    # Had a rung been declared as `alpha`, the terms would have followed it too.
    terms_follow = study.term_alpha is None and not isinstance(study.alpha, AlphaRule)
    ladder = {}
    for level, rung in model.significance.ladder.items():
        term_alpha = float(level) if terms_follow else evidence.term_alpha
        at_rung = dataclasses.replace(evidence, alpha=float(level), term_alpha=term_alpha)
        ladder[level] = replace(rung, verdict=judge(at_rung).verdict)
    found = judge(evidence)
    return replace(
        model,
        adequacy=found.adequacy,
        verdict=found.verdict,
        checklist=found.checklist,
        reasons=found.reasons,
        significance=replace(model.significance, ladder=ladder),
    )

"""Gathers all the evidence on one candidate, and has it judged."""

import dataclasses
import math
from typing import Any

import numpy as np
from msgspec.structs import replace

from adequa.fitting.fitter import Fitter
from adequa.fitting.records import Fit
from adequa.records.results import Batch, BoxCox, LackOfFit, Model, Pruning, PruningStep, Reason, Refit, Test
from adequa.records.table import Columns, Observations
from adequa.stats.arrays import finite
from adequa.stats.box_cox import Profile, box_cox
from adequa.stats.distributions import t_critical
from adequa.study.schema import AlphaRule, Study
from adequa.validation.checks import overall, run_checks
from adequa.validation.checks.replication import against_pure_error, pure_error
from adequa.validation.checks.robust import RobustErrors
from adequa.validation.claims import audit_claims
from adequa.validation.coefficients import coefficients, factor_tests, term_tests
from adequa.validation.control import control_evidence, tracking
from adequa.validation.equation import equation, formula
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.notes import notes
from adequa.validation.out_of_sample import HeldOut
from adequa.validation.significance import chosen_alpha, significance
from adequa.validation.verdict import Evidence, judge


def validate_model(
    tested: FitUnderTest,
    start: FitUnderTest,
    held_out: HeldOut,
    control: Observations | None,
    ser_limit: float | None,
    unit: str | None,
) -> Model:
    """`start` is the fit that this one was pruned or grown from, or else itself."""
    study, alpha = tested.study, chosen_alpha(start)
    f, robust = overall.overall_f(tested, alpha), RobustErrors(tested)
    tests = {
        "overall_f": f,
        "multiple_r": overall.multiple_r(tested, f),
        **run_checks(tested),
        "robust_errors": robust.test(),
    }
    if tested.about_zero:  # any positive response passes such an F
        tests["tracking"] = tracking(tested.y, tested.fit.fitted, alpha)
    written, (claims, claims_findings) = (
        formula(tested),
        audit_claims(tested, overall.textbook_f(tested, alpha)),
    )
    evidence = control_evidence(tested, control, alpha) if control else None
    lack_of_fit, textbook = _textbook(tested, alpha)
    found = notes(tested, start, control, tests, evidence, held_out.predicted is not None)
    model = Model(
        spec=tested.spec,
        verdict="untestable",
        reasons=[],
        equation=equation(tested, written.printed),
        formula=written,
        terms=tested.form.names,
        coefficients=coefficients(tested, robust.errors),
        df_model=tested.df_model,
        df_residual=tested.df_residual,
        alpha=alpha,
        significance=significance(tested, alpha, f),
        tests=tests,
        factor_tests=factor_tests(tested),
        lack_of_fit=lack_of_fit,
        pruning=_pruning(tested, start, alpha),
        control=evidence,
        refit=_refit(tested, control, alpha)
        if control and tested.no_scatter and not tested.is_given
        else None,
        claims=claims,
        claims_findings=claims_findings,
        notes=[Reason(note.topic, note) for note in found],
        batch=_batch(tested),
        textbook={} if tested.is_textbook else textbook,
        box_cox=BoxCox(own.power, own.low, own.high) if (own := power_profile(tested)) else None,
        **_measures(tested, held_out),
    )
    return _judged(
        Evidence(model, term_tests(tested, model), alpha, study.term_level, study.criteria, ser_limit, unit),
        study,
    )


def power_profile(tested: FitUnderTest) -> Profile | None:
    """Box and Cox's likelihood, for a positive response and a model that holds a constant."""
    response = tested.observations.response
    if not tested.spans_constant or tested.no_scatter or tested.df_residual < 2 or response.min() <= 0:
        return None
    return box_cox(response, tested.basis, tested.errors)


def _batch(tested: FitUnderTest) -> Batch | None:
    if not (batch := tested.fit.batch):
        return None
    return Batch(
        math.sqrt(batch.ratio * batch.variance) if batch.separable else None, math.sqrt(batch.variance)
    )


def _measures(tested: FitUnderTest, held_out: HeldOut) -> dict[str, Any]:
    n, df, response = tested.n, tested.df_residual or math.nan, tested.observations.response
    ss_regression, r2 = tested.ss_total - tested.ss_residual, 1 - tested.ss_residual / tested.ss_about_mean
    press = (
        math.nan
        if tested.is_given
        else float(tested.influence.deleted_residuals @ tested.influence.deleted_residuals)
    )
    ss_response = tested.ss_residual
    if tested.spec.transform and tested.ss_residual:
        ss_response = float(np.sum((response - tested.transform.back(tested.fit.fitted)) ** 2))
    measures = {
        "ss_regression": ss_regression,
        "ss_residual": tested.ss_residual,
        "ss_total": tested.ss_total,
        "ss_about_mean": tested.ss_about_mean,
        "ms_regression": ss_regression / tested.df_model if tested.df_model else None,
        "ms_residual": tested.ms_residual,
        "ms_total": tested.ss_total / (n - (not tested.about_zero)),
        "r2": r2,
        "r2_adjusted": 1 - (1 - r2) * (n - 1) / df,
        "r2_uncentred": 1 - tested.ss_residual / tested.ss_total if tested.about_zero else None,
        "multiple_r": math.sqrt(max(r2, 0)) if r2 > -1e-12 else None,
        "ser": math.sqrt(tested.ms_residual),
        "ser_response": math.sqrt(ss_response / df),
        "press": press,
        "r2_predicted": 1 - press / tested.ss_about_mean,
        "aicc": _aicc(tested),
        "max_leverage": None if tested.is_given else tested.plain_leverage.max(),
        "t_critical": None
        if tested.no_scatter
        else t_critical(tested.study.term_level / 2, tested.df_residual),
    }
    if tested.trials:
        measures["ss_trials"] = tested.trials[0] * tested.trials[1]
        measures["sd_trials"] = math.sqrt(tested.trials[0])
        measures["t_critical_trials"] = t_critical(tested.study.term_level / 2, tested.trials[1])
    if held_out.predicted is not None:
        measures["r2_cv"] = 1 - np.sum((tested.y - held_out.predicted) ** 2) / tested.ss_about_mean
    for name, values in (("cv_rmse", held_out.predicted), ("cv_rmse_fixed", held_out.with_fixed_terms)):
        if values is not None:
            measures[name] = math.sqrt(np.mean((response - tested.transform.back(values)) ** 2))
    return {name: finite(value) for name, value in measures.items()}


def _aicc(tested: FitUnderTest) -> float | None:
    n, count, errors = tested.n, tested.fit.p + 1 + bool(tested.fit.batch), tested.errors
    if tested.no_scatter or n <= count + 1:
        return None
    # The transform and the whitening each stretch the response, and the likelihood is of it as measured.
    stretch = float(np.log(tested.transform.slope_at(tested.observations.response)).sum())
    stretch += 0 if errors.weights is None else np.log(errors.weights).sum() / 2
    stretch += 0 if errors.groups is None else np.log(errors.trust).sum() / 2
    deviance = n * (math.log(2 * math.pi * tested.variance * tested.df_residual / n) + 1) - 2 * stretch
    return deviance + 2 * count * n / (n - count - 1)


def _textbook(tested: FitUnderTest, alpha: float) -> tuple[LackOfFit | None, dict[str, Test]]:
    """The split of the plain residuals, and the two tests of the analysis of variance."""
    ss_pure, df_pure = pure_error(tested.y, tested.observations.settings)
    test = against_pure_error(tested, tested.ss_residual, ss_pure, df_pure)
    tests = {"overall_f": overall.textbook_f(tested, alpha), "lack_of_fit": test}
    if test.p is None or tested.no_scatter:
        return None, tests
    ss_lack = max(tested.ss_residual - ss_pure, 0.0)
    return LackOfFit(ss_lack, ss_pure, ss_lack / (tested.df_residual - df_pure), ss_pure / df_pure), tests


def _pruning(tested: FitUnderTest, start: FitUnderTest, alpha: float) -> Pruning | None:
    if not (choice := tested.fit.choice):
        return None
    dropped, added = (
        [
            PruningStep(
                own.term,
                own.p,
                1 - own.ss_residual / tested.ss_about_mean,
                math.sqrt(own.ss_residual / own.df_residual),
            )
            for own in steps
        ]
        for steps in (choice.dropped, choice.added)
    )
    return Pruning(dropped, overall.overall_f(start, alpha), added)


def _refit(tested: FitUnderTest, control: Observations, alpha: float) -> Refit | None:
    both = _joined(tested.observations, control)
    fit = Fitter(tested.study, both).fit(tested.spec)
    if not isinstance(fit, Fit):
        return None
    refit = FitUnderTest(fit, both, tested.study)
    measures = _measures(refit, HeldOut(None, None))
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
    columns = Columns.joined([first.columns, second.columns])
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

"""Validates every candidate of a study, and assembles its results."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from adequa.fitting.candidates import Progress
from adequa.fitting.fitter import starting_model
from adequa.fitting.records import Failure, Fit, Fits
from adequa.records.results import (
    FORMAT,
    RULES,
    Levels,
    Model,
    Quantity,
    Reason,
    Response,
    Results,
    WithExcluded,
)
from adequa.records.table import Dataset
from adequa.stats.arrays import Floats, Ints, finite
from adequa.study.schema import Study
from adequa.validation.advice import advice
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.model import validate_model
from adequa.validation.out_of_sample import HeldOut, make_folds, with_fixed_terms, with_terms_chosen_again
from adequa.validation.recommend import Candidate, Span, recommend
from adequa.validation.replicates import replicates
from adequa.validation.significance import separate_runs
from adequa.validation.unseen import unseen

DEFAULT_SER_SHARE = 0.1  # of the mean response


@np.errstate(all="ignore")  # what is undefined becomes None, with a reason
def validate_fits(
    name: str, dataset: Dataset, fits: Fits, study: Study, progress: Progress = lambda _: None
) -> Results:
    """The results with findings in place of sentences: pass them through `adequa.wording.worded`."""
    observations, response = dataset.fitted, dataset.fitted.response
    folds, ser_limit = make_folds(observations, study), _ser_limit(response, study)
    candidates = dict(_candidates(dataset, fits, study, folds, ser_limit, progress))
    not_tried = {key: failure.finding for key, failure in fits.not_tried.items()}
    models, recommended, selection = recommend(candidates, study, not_tried)
    runs, unit = observations.n, dataset.units.get(study.response)
    for key in selection.in_full:
        fit = fits.candidates[key]
        assert isinstance(fit, Fit)
        tested = FitUnderTest(fit, observations, study)
        models[key], runs = (
            replace(models[key], unseen=unseen(tested, models[key], unit)),
            separate_runs(tested),
        )
    with_excluded = None
    if dataset.with_excluded and fits.with_excluded:
        restored = validate_fits(name, dataset.with_excluded, fits.with_excluded, study, progress)
        with_excluded = WithExcluded(restored.n, restored.recommended)
        models = {
            key: replace(m, verdict_with_excluded=restored.models[key].verdict) for key, m in models.items()
        }
    return Results(
        format=FORMAT,
        study=name,
        response=Response(
            study.response, unit, float(response.mean()), float(response.min()), float(response.max())
        ),
        predictors={
            column: Quantity(
                dataset.units.get(column), finite(np.fmin.reduce(values)), finite(np.fmax.reduce(values))
            )
            for column, values in observations.columns.numbers.items()
        },
        factors={factor: observations.columns.labels[factor].present() for factor in study.factors},
        n=observations.n,
        settings=int(observations.settings.max()) + 1,
        folds=int(folds.max()) + 1,
        recommended=recommended,
        selection=replace(
            selection, advice=advice(models.get(recommended or selection.lead or ""), runs, name)
        ),
        levels=Levels(study.term_level, study.diagnostic_alpha, ser_limit),
        replicates=replicates(dataset, study.diagnostic_alpha),
        with_excluded=with_excluded,
        models=models,
        rules=RULES,
        groups=len(observations.groups.present()) if observations.groups else None,
    )


def _ser_limit(response: Floats, study: Study) -> float | None:
    changes_sign = response.min() < 0 < response.max()
    return study.criteria.ser or (None if changes_sign else DEFAULT_SER_SHARE * abs(float(response.mean())))


def _candidates(
    dataset: Dataset, fits: Fits, study: Study, folds: Ints, ser_limit: float | None, progress: Progress
) -> Iterator[tuple[str, Candidate]]:
    # A basis is as large as the table, so only the latest is kept. A pruned twin usually comes next.
    start: FitUnderTest | None = None
    from_start = None
    for name, fit in fits.candidates.items():
        progress(name)
        if isinstance(fit, Failure):
            yield name, Candidate(Model(fit.spec, "not_estimable", [Reason(fit.finding.topic, fit.finding)]))
            continue
        if not (start and fit.choice and starting_model(start.spec) == starting_model(fit.spec)):
            start = FitUnderTest(fit.choice.start if fit.choice else fit, dataset.fitted, study)
            from_start = with_fixed_terms(start, folds)
        tested, held_out = start, HeldOut(from_start, None)
        if fit.choice:
            tested = FitUnderTest(fit, dataset.fitted, study)
        if fit.choice and from_start is not None:
            fixed = with_fixed_terms(tested, folds) if fit.choice.added or fit.choice.dropped else from_start
            held_out = HeldOut(with_terms_chosen_again(tested, folds), fixed)
        model = validate_model(
            tested, start, held_out, dataset.control, ser_limit, dataset.units.get(study.response)
        )
        spans = (Span(fit.spec.transform, own.signature) for own in (tested, start))
        yield name, Candidate(model, *spans)
        del tested

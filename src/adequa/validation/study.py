"""Validates every candidate of a study, and assembles its results."""

from collections.abc import Iterator

import numpy as np
from msgspec.json import encode
from msgspec.structs import replace

from adequa.fitting.records import Failure, Fit, Fits
from adequa.records.results import FORMAT, Levels, Model, Quantity, Reason, Response, Results, WithExcluded
from adequa.records.table import Dataset
from adequa.stats.arrays import Floats, Ints
from adequa.study.schema import Study
from adequa.validation.advice import advice
from adequa.validation.fit_under_test import FitUnderTest, finite
from adequa.validation.model import validate_model
from adequa.validation.out_of_sample import held_out_predictions, make_folds
from adequa.validation.recommend import Candidate, Span, recommend
from adequa.validation.replicates import replicates

DEFAULT_SER_SHARE = 0.1  # of the mean response


@np.errstate(all="ignore")  # what is undefined becomes None, with a reason
def validate_fits(name: str, dataset: Dataset, fits: Fits, study: Study) -> Results:
    """The results with findings in place of sentences: pass them through `adequa.wording.worded`."""
    observations, response = dataset.fitted, dataset.fitted.response
    folds, ser_limit = make_folds(observations, study), _ser_limit(response, study)
    candidates = dict(_candidates(dataset, fits, study, folds, ser_limit))
    models, recommended, selection = recommend(
        candidates, study, {name: own.finding for name, own in fits.not_tried.items()}
    )
    with_excluded = None
    if dataset.with_excluded and fits.with_excluded:
        restored = validate_fits(name, dataset.with_excluded, fits.with_excluded, study)
        with_excluded = WithExcluded(restored.n, restored.recommended)
        models = {
            key: replace(m, verdict_with_excluded=restored.models[key].verdict) for key, m in models.items()
        }
    unit = dataset.units.get(study.response)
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
            selection, advice=advice(models.get(recommended or selection.lead or ""), observations.n)
        ),
        levels=Levels(study.term_level, study.diagnostic_alpha, ser_limit),
        replicates=replicates(dataset, study.diagnostic_alpha),
        with_excluded=with_excluded,
        models=models,
    )


def _ser_limit(response: Floats, study: Study) -> float | None:
    changes_sign = response.min() < 0 < response.max()
    return study.criteria.ser or (None if changes_sign else DEFAULT_SER_SHARE * abs(float(response.mean())))


def _candidates(
    dataset: Dataset, fits: Fits, study: Study, folds: Ints, ser_limit: float | None
) -> Iterator[tuple[str, Candidate]]:
    # A basis is as large as the table, so only the latest is kept. A pruned twin usually comes next.
    latest: FitUnderTest | None = None
    for name, fit in fits.candidates.items():
        if isinstance(fit, Failure):
            yield name, Candidate(Model(fit.spec, "not_estimable", [Reason(fit.finding.topic, fit.finding)]))
            continue
        if not (latest and fit.unpruned and _same_model(latest.fit, fit.unpruned)):
            latest = FitUnderTest(fit.unpruned or fit, dataset.fitted, study)
        yield name, _candidate(fit, latest, dataset, folds, ser_limit)


def _candidate(
    fit: Fit, unpruned: FitUnderTest, dataset: Dataset, folds: Ints, ser_limit: float | None
) -> Candidate:
    tested = FitUnderTest(fit, dataset.fitted, unpruned.study) if fit.unpruned else unpruned
    held_out = held_out_predictions(unpruned, folds, fit.spec.prune)
    model = validate_model(tested, unpruned, held_out, dataset.control, ser_limit)
    return Candidate(
        model, Span(fit.spec.transform, tested.signature), Span(fit.spec.transform, unpruned.signature)
    )


def _same_model(one: Fit, other: Fit) -> bool:
    return encode(replace(one.spec, claims=None)) == encode(replace(other.spec, claims=None))

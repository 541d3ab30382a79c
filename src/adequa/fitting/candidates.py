"""Fits every candidate of a study to the same observations."""

from contextlib import suppress

import numpy as np
from msgspec.json import encode
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.fitting.families import CURVE_FAMILIES
from adequa.fitting.families.mixtures import refuse_negative_components
from adequa.fitting.forms import GivenForm
from adequa.fitting.guards import require_defined, require_enough_rows, settled
from adequa.fitting.linear import fit_linear, pruned
from adequa.fitting.records import Failure, Fit, Fits, NotEstimable
from adequa.records.table import Dataset, Observations
from adequa.stats.arrays import Floats
from adequa.stats.curve_fit import fit_curve
from adequa.stats.transforms import TRANSFORMS
from adequa.study.columns import model_columns
from adequa.study.rules import DEFAULT_FAMILIES, MOST_TERMS, term_count
from adequa.study.schema import ModelSpec, Study


def fit_candidates(dataset: Dataset, study: Study) -> Fits:
    fitter = Fitter(study, dataset.fitted, dataset.control)
    not_tried: dict[str, str] = {}
    specs = study.models
    if not specs:
        specs, not_tried = _defaults(fitter)
    candidates = {}
    for name, spec in specs.items():
        try:
            candidates[name] = fitter.fit(spec)
        except InputError as error:
            raise error.under(f"models.{name}") from None
    restored = None
    if dataset.with_excluded:
        with suppress(InputError):  # an excluded row may be one that no model can take
            restored = fit_candidates(dataset.with_excluded, replace(study, models=specs))
    return Fits(candidates, not_tried, restored)


def trials_variance(study: Study, spec: ModelSpec) -> tuple[float, int] | None:
    """The variance of the extra trials on the scale of the fit, and its degrees of freedom."""
    if not study.extra_trials:
        return None
    trials = TRANSFORMS[spec.transform].forward(np.array(study.extra_trials))
    return float(trials.var(ddof=1)), len(trials) - 1


class Fitter:
    """Fits each unpruned model once, however many candidates start from it."""

    def __init__(self, study: Study, observations: Observations, control: Observations | None = None) -> None:
        self.study, self.observations, self.control = study, observations, control
        self.unpruned: dict[bytes, Fit | Failure] = {}

    @np.errstate(all="ignore")
    def fit(self, spec: ModelSpec) -> Fit | Failure:
        if not spec.column:
            spec = replace(spec, predictors=model_columns(spec, self.study)[0])
        y = TRANSFORMS[spec.transform].forward(self.observations.response)
        plain = replace(spec, prune=False, claims=None)
        key = encode(plain)
        try:
            if key not in self.unpruned:
                self.unpruned[key] = self._fit(plain, y)
            full = self.unpruned[key]
            if spec.prune and isinstance(full, Fit):
                trials = trials_variance(self.study, spec)
                return pruned(spec, full, self.observations, y, self.study.term_level, trials)
        except NotEstimable as reason:
            self.unpruned.setdefault(key, Failure(plain, reason.code, reason.text))
            return Failure(spec, reason.code, reason.text)
        return replace(full, spec=spec)

    def _fit(self, spec: ModelSpec, y: Floats) -> Fit:
        observations, numbers = self.observations, model_columns(spec, self.study)[0]
        if spec.is_mixture:
            for rows in filter(None, (observations, self.control)):
                refuse_negative_components(numbers, rows)
        require_defined(f"The {spec.transform_in_words} of the response", y, observations)
        trials = trials_variance(self.study, spec)
        if trials and not np.isfinite(trials[0]):
            raise NotEstimable(
                "undefined", f"The {spec.transform_in_words} of one of the extra trials is undefined."
            )
        for name in numbers:
            require_defined(f"The column {name}", observations.columns.numbers[name], observations)
        if spec.column:
            return self._given(spec, spec.column, y)
        if spec.family in CURVE_FAMILIES:
            return self._curve(spec, numbers, y)
        return fit_linear(spec, self.study, observations, y)

    def _given(self, spec: ModelSpec, column: str, y: Floats) -> Fit:
        require_enough_rows((spec.k or 0) + 1, self.observations.n)
        fitted, nothing = self.observations.columns.numbers[column], np.empty((0, 0))
        form = GivenForm(column)
        return Fit(
            spec, form, np.empty(0), np.empty(0), nothing, nothing, nothing, fitted, settled(y - fitted, y)
        )

    def _curve(self, spec: ModelSpec, predictors: list[str], y: Floats) -> Fit:
        form, start = CURVE_FAMILIES[spec.family](spec, predictors, self.observations)
        require_enough_rows(len(start), self.observations.n)
        curve = form.curve(self.observations.columns)
        cure = (
            "Give other values under `start`, or exclude the row."
            if spec.start
            else "Check the predictor's unit."
        )
        require_defined("The curve, at its starting values,", curve(start), self.observations, cure)
        found = fit_curve(curve, y, start)
        if found is None:
            raise NotEstimable(
                "no_convergence",
                "The fit did not converge to a point where these data determine every parameter. "
                + (
                    "Try other values under `start`, or a curve with fewer parameters."
                    if spec.start
                    else "The data do not have this law's shape, or cover too narrow a range."
                ),
            )
        (parameters, triangle), fitted = found, curve(found[0])
        residuals = settled(y - fitted, y, saturated=len(start) == len(y))
        return Fit(
            spec, form, parameters, parameters, np.eye(len(start)), triangle, triangle, fitted, residuals
        )


def _defaults(fitter: Fitter) -> tuple[dict[str, ModelSpec], dict[str, str]]:
    study, n = fitter.study, fitter.observations.n
    specs: dict[str, ModelSpec] = {}
    not_tried: dict[str, str] = {}
    for family in DEFAULT_FAMILIES:
        spec = ModelSpec(family)
        p = term_count(spec, len(study.predictors))
        outcome = fitter.fit(spec) if p < min(n, MOST_TERMS) else None
        if isinstance(outcome, Fit) and outcome.p < n:
            specs |= {family: spec, f"{family}-pruned": ModelSpec(family, prune=True)}
        elif isinstance(outcome, Failure):
            not_tried[family] = outcome.text
        else:
            not_tried[family] = (
                f"Its {outcome.p if outcome else p:,} coefficients are too many for {n:,} observations."
            )
    # A model that the study names must appear, and so must one model, if only to say why it fails.
    for name in [study.primary, *study.detail] + ["linear"] * (not specs):
        if name and name not in specs:
            family = next(each for each in DEFAULT_FAMILIES if name.startswith(each))
            specs[name] = ModelSpec(family, prune=name != family)
            not_tried.pop(name, None)
    return specs, not_tried

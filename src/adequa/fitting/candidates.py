"""Fits every candidate of a study to the same observations."""

from contextlib import suppress

import numpy as np
from msgspec.json import encode
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.families.family import form_of
from adequa.families.forms import MOST_TERMS, CurveForm, GivenForm
from adequa.fitting.guards import refuse_negative_components, require_defined, require_enough_rows, settled
from adequa.fitting.linear import fit_linear, pruned
from adequa.fitting.records import Failure, Fit, Fits, NotEstimable
from adequa.records.table import Dataset, Observations
from adequa.stats.arrays import Floats
from adequa.stats.curve_fit import fit_curve
from adequa.study.columns import model_columns
from adequa.study.rules import DEFAULT_FAMILIES
from adequa.study.schema import ModelSpec, Study


def fit_candidates(dataset: Dataset, study: Study) -> Fits:
    fitter = Fitter(study, dataset.fitted, dataset.control)
    not_tried: dict[str, Failure] = {}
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
    trials = spec.scale.forward(np.array(study.extra_trials))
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
        y = spec.scale.forward(self.observations.response)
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
            self.unpruned.setdefault(key, Failure(plain, reason.code, reason.values))
            return Failure(spec, reason.code, reason.values)
        return replace(full, spec=spec)

    def _fit(self, spec: ModelSpec, y: Floats) -> Fit:
        observations, numbers = self.observations, model_columns(spec, self.study)[0]
        if spec.is_mixture:
            for rows in filter(None, (observations, self.control)):
                refuse_negative_components(numbers, rows)
        require_defined(y, observations, "undefined.response", scale=spec.scale.words)
        trials = trials_variance(self.study, spec)
        if trials and not np.isfinite(trials[0]):
            raise NotEstimable("undefined.trials", scale=spec.scale.words)
        for name in numbers:
            require_defined(observations.columns.numbers[name], observations, "undefined.column", name=name)
        factors = self.study.factors if spec.definition.is_linear else []
        form = form_of(spec, numbers, {name: observations.columns.labels[name].present() for name in factors})
        if isinstance(form, GivenForm):
            return self._given(spec, form, y)
        if isinstance(form, CurveForm):
            return self._curve(spec, form, y)
        return fit_linear(spec, form, observations, y)

    def _given(self, spec: ModelSpec, form: GivenForm, y: Floats) -> Fit:
        require_enough_rows((spec.k or 0) + 1, self.observations.n)
        fitted, nothing = self.observations.columns.numbers[form.column], np.empty((0, 0))
        return Fit(
            spec, form, np.empty(0), np.empty(0), nothing, nothing, nothing, fitted, settled(y - fitted, y)
        )

    def _curve(self, spec: ModelSpec, form: CurveForm, y: Floats) -> Fit:
        columns, law = self.observations.columns, spec.definition.start
        start = np.array(
            law(columns.numbers[(spec.predictors or [])[0]], y) if law else [*(spec.start or {}).values()]
        )
        require_enough_rows(len(start), self.observations.n)
        curve = form.curve(columns)
        require_defined(curve(start), self.observations, "undefined.law" if law else "undefined.curve")
        found = fit_curve(curve, y, start)
        if found is None:
            raise NotEstimable("no_convergence.law" if law else "no_convergence.curve")
        (parameters, triangle), fitted = found, curve(found[0])
        residuals = settled(y - fitted, y, saturated=len(start) == len(y))
        return Fit(
            spec, form, parameters, parameters, np.eye(len(start)), triangle, triangle, fitted, residuals
        )


def _defaults(fitter: Fitter) -> tuple[dict[str, ModelSpec], dict[str, Failure]]:
    study, n = fitter.study, fitter.observations.n
    specs: dict[str, ModelSpec] = {}
    not_tried: dict[str, Failure] = {}
    for family in DEFAULT_FAMILIES:
        spec = ModelSpec(family)
        p = spec.definition.size(spec, len(study.predictors))
        outcome = fitter.fit(spec) if p < min(n, MOST_TERMS) else None
        if isinstance(outcome, Fit) and outcome.p < n:
            specs |= {family: spec, f"{family}-pruned": ModelSpec(family, prune=True)}
        elif isinstance(outcome, Failure):
            not_tried[family] = outcome
        else:
            not_tried[family] = Failure(
                spec, "too_few_rows.default", {"p": outcome.p if outcome else p, "n": n}
            )
    # A model that the study names must appear, and so must one model, if only to say why it fails.
    for name in [study.primary, *study.detail] + ["linear"] * (not specs):
        if name and name not in specs:
            family = next(each for each in DEFAULT_FAMILIES if name.startswith(each))
            specs[name] = ModelSpec(family, prune=name != family)
            not_tried.pop(name, None)
    return specs, not_tried

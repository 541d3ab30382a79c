"""Fits one candidate of any family."""

import numpy as np
from msgspec.json import encode
from msgspec.structs import replace

from adequa.families.family import form_of
from adequa.families.forms import CurveForm, Form, GivenForm, LinearForm
from adequa.fitting.curves import fit_curve_family, fit_given
from adequa.fitting.guards import refuse_negative_components, refuse_undeclared_process, require_defined
from adequa.fitting.linear import coded, fit_linear
from adequa.fitting.records import Failure, Fit, NotEstimable
from adequa.fitting.term_choice import fit_chosen, trials_variance
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.study.columns import model_columns
from adequa.study.schema import ModelSpec, Study


class Fitter:
    """Fits each starting model once, however many candidates are pruned or grown from it."""

    def __init__(self, study: Study, observations: Observations, control: Observations | None = None) -> None:
        self.study, self.observations, self.control = study, observations, control
        self.starts: dict[bytes, Fit | Failure] = {}

    @np.errstate(all="ignore")
    def fit(self, spec: ModelSpec) -> Fit | Failure:
        if not spec.column:
            spec = replace(spec, predictors=model_columns(spec, self.study)[0])
        y, first = spec.scale.forward(self.observations.response), starting_model(spec)
        key = encode(first)
        try:
            if key not in self.starts:
                self.starts[key] = self._fit(first, y)
            start = self.starts[key]
            if spec.chooses_terms and isinstance(start, Fit):
                pool = self._form(spec) if spec.grow else start.form
                assert isinstance(pool, LinearForm)
                pool = coded(spec, pool, self.observations) if spec.grow else pool
                return fit_chosen(spec, start, pool, self.observations, y, self.study)
        except NotEstimable as reason:
            self.starts.setdefault(key, Failure(first, reason.code, reason.values))
            return Failure(spec, reason.code, reason.values)
        return replace(start, spec=spec)

    def _fit(self, spec: ModelSpec, y: Floats) -> Fit:
        observations = self.observations
        if spec.is_mixture:
            for rows in filter(None, (observations, self.control)):
                refuse_negative_components(spec.components, rows)
            refuse_undeclared_process(spec, observations)
        require_defined(y, observations, "undefined.response", scale=spec.scale.words)
        trials = trials_variance(self.study, spec)
        if trials and not np.isfinite(trials[0]):
            raise NotEstimable("undefined.trials", scale=spec.scale.words)
        for name in model_columns(spec, self.study)[0]:
            require_defined(observations.columns.numbers[name], observations, "undefined.column", name=name)
        form = self._form(spec)
        if isinstance(form, GivenForm):
            return fit_given(spec, form, observations, y)
        if isinstance(form, CurveForm):
            return fit_curve_family(spec, form, observations, y)
        return fit_linear(spec, form, observations, y)

    def _form(self, spec: ModelSpec) -> Form:
        factors = self.study.factors if spec.definition.is_linear else []
        levels = {name: self.observations.columns.labels[name].present() for name in factors}
        return form_of(spec, model_columns(spec, self.study)[0], levels)


def starting_model(spec: ModelSpec) -> ModelSpec:
    """The model before any term is chosen: equal for candidates that share it."""
    batch_effect = None if spec.allows_batch_effect else False
    family = "linear" if spec.grow else spec.family
    return replace(spec, family=family, prune=False, grow=False, claims=None, batch_effect=batch_effect)

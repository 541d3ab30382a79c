"""Checks results from an earlier edition of the rules, as far as arithmetic alone can."""

from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from adequa.errors import InputError
from adequa.fitting.fitter import Fitter
from adequa.fitting.records import Fit
from adequa.fitting.term_choice import with_terms
from adequa.ingest.tidy import tidy
from adequa.records.results import Model, Results
from adequa.records.table import Extract
from adequa.study.schema import Study
from adequa.validation.fit_under_test import FitUnderTest
from adequa.validation.model import validate_model
from adequa.validation.out_of_sample import HeldOut
from adequa.verification.compare import differences
from adequa.verification.findings import Findings
from adequa.verification.recompute import jittered

SUMS = ("df_residual", "ss_residual", "ms_residual", "ss_about_mean", "r2", "r2_adjusted", "ser")
# The rules say whether these are about the mean or about zero.
REGRESSION_SUMS = ("df_model", "ss_regression", "ms_regression", "ss_total")


def check_fits(name: str, recorded: Results, extract: Extract, study: Study, findings: Findings) -> None:
    """Fits each recorded model again with its recorded terms, and compares its coefficients and sums."""
    models = {key: model for key, model in recorded.models.items() if model.verdict != "not_estimable"}
    try:
        again, moved = (_fitted_again(models, own, study) for own in (extract, jittered(extract, study)))
    except InputError as error:
        findings.unchecked.append(f"{name}: its models cannot be fitted again ({error})")
        return
    for key, model in models.items():
        if key in again:
            names = SUMS + REGRESSION_SUMS if model.about_zero == again[key].about_zero else SUMS
            ours, theirs, noise = (
                _arithmetic(own, names) for own in (model, again[key], moved.get(key, again[key]))
            )
            gaps = differences(ours, theirs, noise, f"models.{key}")
            findings.altered += [f"{name}: {gap}" for gap in gaps]
        else:
            findings.unchecked.append(f"{name}: the model {key} cannot be fitted again")


@np.errstate(all="ignore")
def _fitted_again(models: dict[str, Model], extract: Extract, study: Study) -> dict[str, Model]:
    observations, found = tidy(extract, study).fitted, {}
    fitter = Fitter(study, observations)
    for key, model in models.items():
        spec = replace(model.spec, prune=False, grow=False, claims=None, batch_effect=bool(model.batch))
        fit = fitter.fit(replace(spec, process=spec.process or []) if spec.is_mixture else spec)
        if isinstance(fit, Fit):
            fit = with_terms(fit, model.terms, observations) if model.spec.chooses_terms else fit
            tested = FitUnderTest(fit, observations, study)
            found[key] = validate_model(tested, tested, HeldOut(None, None), None, None, None)
    return found


def _arithmetic(model: Model, names: tuple[str, ...]) -> Any:
    sums = {name: getattr(model, name) for name in names}
    coefficients = {
        term: {"estimate": own.estimate, "se": own.se} for term, own in model.coefficients.items()
    }
    return msgspec.json.decode(
        msgspec.json.encode(sums | {"coefficients": coefficients}, enc_hook=lambda value: value.item())
    )
